find_package(CLI11 2 REQUIRED)

akin_add_program(akin_suite main.cpp harness.cpp bench.cpp variants.cpp heat/plate.cpp)
target_link_libraries(akin_suite PRIVATE CLI11::CLI11 akin_collector ${akin_optional_backends})
target_include_directories(akin_suite PRIVATE ${PROJECT_SOURCE_DIR}/tools/akin) # progress_line.hpp
target_compile_definitions(akin_suite PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin_suite PROPERTIES OUTPUT_NAME akin-suite INSTALL_RPATH_USE_LINK_PATH ON)

# Further arguments are the libraries that it needs.
function(add_variant name)
  string(TOUPPER ${name} upper)
  add_library(suite_${name} STATIC programs.cpp heat/${name}.cpp)
  target_link_libraries(suite_${name} PRIVATE akin::akin ${ARGN})
  target_compile_definitions(suite_${name} PRIVATE SUITE_${upper} INTERFACE SUITE_HAS_${upper})
  target_compile_options(suite_${name} PRIVATE ${akin_warnings})
  target_link_libraries(akin_suite PRIVATE suite_${name})
endfunction()

add_variant(serial)

find_package(OpenMP QUIET)
if(TARGET OpenMP::OpenMP_CXX)
  add_variant(openmp OpenMP::OpenMP_CXX)
endif()

if(TARGET akin::kokkos)
  add_variant(kokkos akin::kokkos)
  if(TARGET Kokkos::kokkoscore)
    get_target_property(kokkos_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
  endif()
  if(kokkos_options MATCHES extended-lambda) # nvcc, and the kernels use std::array and std::min
    target_compile_options(suite_kokkos PRIVATE --expt-relaxed-constexpr)
  endif()
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  akin_add_cuda_library(suite_cuda heat/cuda.cu)
  target_compile_definitions(suite_cuda INTERFACE SUITE_HAS_CUDA)
  target_link_libraries(akin_suite PRIVATE suite_cuda)
endif()

# A benchmark, which isn't installed.
find_path(AKIN_VALGRIND_INCLUDE_DIR valgrind/callgrind.h)
if(AKIN_VALGRIND_INCLUDE_DIR AND PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  akin_add_program(suite_count count.cpp bench.cpp variants.cpp heat/plate.cpp)
  target_include_directories(suite_count PRIVATE ${AKIN_VALGRIND_INCLUDE_DIR})
  target_link_libraries(suite_count PRIVATE suite_serial)
endif()
