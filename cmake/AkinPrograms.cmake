# What akin's own programs have in common. None of it reaches a user's targets.

set(CMAKE_CXX_EXTENSIONS OFF)
set(akin_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast)

function(akin_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE akin::akin)
  target_compile_options(${name} PRIVATE ${akin_warnings})
endfunction()

# akin.hpp is slow to compile, so the tests and benchmarks share one object file of it.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/collector.cpp CONTENT "#include <akin/akin.hpp>\n")
add_library(akin_collector OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/collector.cpp)
target_link_libraries(akin_collector PUBLIC akin::akin)
target_compile_options(akin_collector PRIVATE ${akin_warnings})
set_target_properties(akin_collector PROPERTIES POSITION_INDEPENDENT_CODE ON)
