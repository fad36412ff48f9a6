# What akin's own programs have in common. None of it reaches a user's targets.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(akin_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast)

function(akin_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE akin_static)
  target_compile_options(${name} PRIVATE ${akin_warnings})
endfunction()
