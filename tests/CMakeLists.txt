find_package(Catch2 REQUIRED)
include(Catch)

set(AKIN_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data
    CACHE PATH "The public profiles that some tests read")

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC akin::catch2)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC AKIN_TEST_DATA="${AKIN_TEST_DATA}")
target_compile_options(test_main PRIVATE -O0)

# Each test case runs in a process of its own, and carries the program's name as a label.
function(akin_add_tests name)
  akin_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_main)
  catch_discover_tests(${name} PROPERTIES LABELS ${name} SKIP_REGULAR_EXPRESSION "SKIPPED:"
                                          TIMEOUT 120)
endfunction()

add_subdirectory(offline)
add_subdirectory(live)
