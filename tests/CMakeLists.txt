find_package(Catch2 REQUIRED)
include(Catch)

set(AKIN_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data
    CACHE PATH "The public profiles that some tests read")

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC akin::catch2)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC AKIN_TEST_DATA="${AKIN_TEST_DATA}")
target_compile_options(test_main PRIVATE -O0)

function(akin_add_test_program name)
  akin_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_main)
  # Nothing here is timed, and optimising would take far longer than the tests do.
  target_compile_options(${name} PRIVATE -O0)
  # Most of a test file's time in the compiler and the linter goes to the headers.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Each test case with the tags runs in a process of its own. Further arguments are its properties.
function(akin_discover_tests program label tags suffix)
  catch_discover_tests(
    ${program}
    TEST_SPEC "${tags}"
    TEST_SUFFIX "${suffix}"
    PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 120 ${ARGN})
endfunction()

# The cases with these tags run once for each sample source. Catch2 needs the two lists of tags
# to differ.
function(discover_for_both_sources program tags)
  foreach(source ring signal)
    akin_discover_tests(${program} ${program}_${source} "${tags},[${source}]" " (${source})"
                        ENVIRONMENT AKIN_SAMPLER=${source} ${ARGN})
  endforeach()
endfunction()

# Stands for tests that can't be built. CTest shows it as skipped; in CI it is an error.
function(akin_skip_test name missing)
  if(DEFINED ENV{CI})
    message(FATAL_ERROR "CI needs ${missing}")
  endif()
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: needs ${missing}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

add_subdirectory(offline)
add_subdirectory(live)
add_subdirectory(program)
add_subdirectory(counters)
add_subdirectory(gpu)
add_subdirectory(kokkos)
add_subdirectory(mpi)
add_subdirectory(oracle)
add_subdirectory(package)
add_subdirectory(released)
