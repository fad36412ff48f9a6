function(add_script_test name script)
  add_test(NAME "${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties("${name}" PROPERTIES LABELS package ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endfunction()

set(ways add_subdirectory FetchContent BUILD_TESTING=OFF)
if(AKIN_INSTALL AND AKIN_BUILD_COMMAND)
  list(APPEND ways find_package)
endif()
foreach(way ${ways})
  add_script_test("Package: ${way}" check ${way} ${PROJECT_BINARY_DIR})
endforeach()

add_script_test("scope.hpp is small, compiles out, and can't be a temporary" check_marking)

# Never built: this tells the linter how to read the file.
akin_add_program(consumer EXCLUDE_FROM_ALL consumer/consumer.cpp)
