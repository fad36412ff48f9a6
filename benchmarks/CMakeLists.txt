add_library(twin_kinds STATIC twins/arithmetic_kinds.cpp twins/integer_kinds.cpp
                              twins/memory_kinds.cpp)
target_compile_features(twin_kinds PUBLIC cxx_std_17)
target_compile_options(twin_kinds PRIVATE ${akin_warnings})

akin_add_program(twins twins/study.cpp)
target_link_libraries(twins PRIVATE twin_kinds akin_collector)

akin_add_program(stability stability.cpp)
target_link_libraries(stability PRIVATE twin_kinds akin_collector)

find_package(OpenMP QUIET)
if(TARGET OpenMP::OpenMP_CXX)
  akin_add_program(limits limits/study.cpp limits/core_kernels.cpp limits/memory_kernels.cpp)
  target_link_libraries(limits PRIVATE akin_collector OpenMP::OpenMP_CXX)
endif()

foreach(name scope_cost single_thread endings)
  akin_add_program(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE akin_collector)
endforeach()

akin_add_program(slowdown slowdown.cpp)
target_link_libraries(slowdown PRIVATE twin_kinds akin_collector)

akin_add_program(one_kernel one_kernel.cpp)
target_link_libraries(one_kernel PRIVATE twin_kinds akin_collector)
add_executable(one_plain_kernel one_kernel.cpp)
target_include_directories(one_plain_kernel PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(one_plain_kernel PRIVATE AKIN_DISABLE)
target_link_libraries(one_plain_kernel PRIVATE twin_kinds)
akin_add_program(steady_load steady_load.cpp)

if(TARGET akin::papi)
  akin_add_program(counter_cost counter_cost.cpp)
  target_link_libraries(counter_cost PRIVATE akin_collector akin_papi_backend)
  target_include_directories(counter_cost PRIVATE ${AKIN_PAPI_INCLUDE_DIR})
endif()

if(TARGET cuda_kernels)
  akin_add_program(gpu_load gpu_load.cpp)
  target_link_libraries(gpu_load PRIVATE cuda_kernels akin_collector akin_cupti_backend)
endif()

akin_add_program(analysis_job analysis_job.cpp)

akin_add_program(planted planted.cpp)
target_link_libraries(planted PRIVATE akin_collector)
