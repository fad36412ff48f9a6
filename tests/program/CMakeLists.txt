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
