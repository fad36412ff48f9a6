if(NOT TARGET akin_preload)
  akin_skip_test(program_tests "the command, on x86-64")
  return()
endif()

# These stand for programs that know nothing of akin, so they are the same in every kind of build.
add_executable(unmodified_host unmodified_host.cpp)
add_executable(unmodified_static_host print_environment.cpp)
add_library(first_plugin MODULE spinning_plugin.cpp)
add_library(second_plugin MODULE spinning_plugin.cpp)
add_executable(sampling_host sampling_host.cpp)
set(hosts unmodified_host unmodified_static_host first_plugin second_plugin sampling_host)
foreach(host ${hosts})
  target_compile_features(${host} PRIVATE cxx_std_17)
  target_compile_options(${host} PRIVATE ${akin_warnings} -O1 -fno-sanitize=all)
  target_link_options(${host} PRIVATE -fno-sanitize=all LINKER:-z,now)
endforeach()
target_link_libraries(unmodified_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(unmodified_static_host PRIVATE -static)
target_link_libraries(sampling_host PRIVATE Threads::Threads)
target_include_directories(sampling_host PRIVATE ${PROJECT_SOURCE_DIR}/include)

akin_add_test_program(program_tests signal_feed_test.cpp)
add_dependencies(program_tests akin_preload ${hosts})
target_compile_definitions(
  program_tests
  PRIVATE AKIN_PRELOAD="$<TARGET_FILE:akin_preload>"
          AKIN_UNMODIFIED_HOST="$<TARGET_FILE:unmodified_host>"
          AKIN_UNMODIFIED_STATIC_HOST="$<TARGET_FILE:unmodified_static_host>"
          AKIN_FIRST_PLUGIN="$<TARGET_FILE:first_plugin>"
          AKIN_SECOND_PLUGIN="$<TARGET_FILE:second_plugin>"
          AKIN_SAMPLING_HOST="$<TARGET_FILE:sampling_host>")
akin_discover_tests(program_tests program "*" "")

if(NOT AKIN_HAS_LIBDW OR NOT TARGET Zydis::Zydis)
  akin_skip_test(unmodified_tests "Zydis and libdw")
  return()
endif()

foreach(host kernels_host static_kernels_host plugin_host)
  add_executable(${host} kernels_host.cpp)
  target_link_libraries(${host} PRIVATE Threads::Threads)
  target_compile_options(${host} PRIVATE -Wno-unknown-pragmas)
endforeach()
add_executable(counted_host counted_host.cpp)
add_executable(uneven_host uneven_host.cpp)
add_executable(patterned_host patterned_host.cpp)
foreach(name alpha beta)
  add_library(${name}_plugin MODULE kernel_plugin.cpp)
  target_compile_definitions(${name}_plugin PRIVATE NAME=${name})
endforeach()
set(kernel_hosts kernels_host static_kernels_host plugin_host counted_host uneven_host
                 patterned_host alpha_plugin beta_plugin)
foreach(host ${kernel_hosts})
  target_compile_features(${host} PRIVATE cxx_std_17)
  target_compile_options(${host} PRIVATE ${akin_warnings} -O2 -g -fno-sanitize=all)
  target_link_options(${host} PRIVATE -fno-sanitize=all)
endforeach()
target_link_options(static_kernels_host PRIVATE -static)
target_compile_definitions(plugin_host PRIVATE LOADS_PLUGINS)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
find_package(OpenMP QUIET)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(kernels_host PRIVATE OpenMP::OpenMP_CXX)
endif()

akin_add_program(scopes_host scopes_host.cpp)
target_link_libraries(scopes_host PRIVATE akin_collector)

akin_add_test_program(unmodified_tests allowance_test.cpp child_usage_test.cpp names_test.cpp
                      unmodified_test.cpp)
add_dependencies(unmodified_tests akin_command scopes_host ${kernel_hosts})
target_compile_definitions(
  unmodified_tests
  PRIVATE AKIN_COMMAND="$<TARGET_FILE:akin_command>"
          AKIN_KERNELS_HOST="$<TARGET_FILE:kernels_host>"
          AKIN_STATIC_KERNELS_HOST="$<TARGET_FILE:static_kernels_host>"
          AKIN_PLUGIN_HOST="$<TARGET_FILE:plugin_host>"
          AKIN_COUNTED_HOST="$<TARGET_FILE:counted_host>"
          AKIN_UNEVEN_HOST="$<TARGET_FILE:uneven_host>"
          AKIN_PATTERNED_HOST="$<TARGET_FILE:patterned_host>"
          AKIN_SCOPES_HOST="$<TARGET_FILE:scopes_host>"
          AKIN_ALPHA="$<TARGET_FILE:alpha_plugin>"
          AKIN_BETA="$<TARGET_FILE:beta_plugin>"
          AKIN_KERNELS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/kernels_host.cpp"
          AKIN_FORTRAN_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/fortran_host.f90"
          AKIN_HOST_HAS_OPENMP=$<TARGET_EXISTS:OpenMP::OpenMP_CXX>)
akin_discover_tests(unmodified_tests unmodified_tests "[names],[times]" "")
discover_for_both_sources(unmodified_tests "[unmodified]" PROCESSORS 2)
