# The programs of the manual of akin 0.1.0 must keep working. verbatim/ holds that manual's C++ blocks
# and example programs: never change them. They are built as it says, with the header-only akin::akin.
if(NOT TARGET akin_command)
  akin_skip_test(released_tests "the command")
  return()
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # the linter would ask for changes
set(examples ${CMAKE_CURRENT_SOURCE_DIR}/verbatim/examples)
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
link_libraries(akin::akin)

# The one file that includes <akin/akin.hpp>, for the programs that don't. Unoptimised, the sampler
# would be too slow for `measure`.
add_library(released_collector OBJECT ${PROJECT_BINARY_DIR}/collector.cpp)
target_compile_options(released_collector PRIVATE -O1)

# Runs a program with any further arguments, and opens its profiles with the command.
function(add_released_test name program)
  add_test(NAME "Released: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_and_open
                                            $<TARGET_FILE:akin_command> $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties("Released: ${name}" PROPERTIES LABELS released TIMEOUT 120 SKIP_REGULAR_EXPRESSION
                                                      "x86-64 code only;built without Zydis")
endfunction()

include(blocks.cmake)

add_executable(released_page_faults ${examples}/page_faults.cpp)
add_executable(released_unit_test ${examples}/unit_test.cpp)
add_executable(released_transport ${examples}/transport/main.cpp ${examples}/transport/solver.cpp)
target_link_libraries(released_page_faults PRIVATE released_collector)
target_link_libraries(released_unit_test PRIVATE released_collector test_main)
set_source_files_properties(${examples}/unit_test.cpp ${examples}/transport/solver.cpp
                            PROPERTIES COMPILE_OPTIONS -O3) # they have the kernels
foreach(example page_faults unit_test transport)
  add_released_test(examples/${example} released_${example})
endforeach()
set_tests_properties("Released: examples/unit_test" "Released: examples/transport"
                     PROPERTIES ENVIRONMENT AKIN_BACKEND=sampler)

# These need a GPU, so they are only built.
if(CMAKE_CUDA_COMPILER_LOADED)
  file(READ verbatim/blocks/gpu_1.txt block)
  file(CONFIGURE OUTPUT gpu_1.cu @ONLY CONTENT "#include <akin/scope.hpp>
__global__ void triad(double* x, const double* y) { x[threadIdx.x] += 3 * y[threadIdx.x]; }
void launch(unsigned blocks, double* x, const double* y) {\n@block@}\n")
  akin_add_cuda_library(released_cuda_kernels ${examples}/cuda/kernels.cu ${CMAKE_CURRENT_BINARY_DIR}/gpu_1.cu)
  set_target_properties(released_cuda_kernels PROPERTIES CUDA_ARCHITECTURES 75-virtual)
  add_executable(released_cuda_twins ${examples}/cuda/main.cpp)
  target_link_libraries(released_cuda_twins PRIVATE released_collector released_cuda_kernels akin::cupti)
else()
  akin_skip_test(released_cuda "the CUDA toolkit")
endif()

add_test(NAME "Released: a profile of format 1 opens"
         COMMAND akin_command show ${PROJECT_SOURCE_DIR}/tests/formats/version1.akin.json --where variant=serial)
set_tests_properties("Released: a profile of format 1 opens" PROPERTIES LABELS released
                                                                        PASS_REGULAR_EXPRESSION "\ntriad .* 400 ")

set(folders "$<FILTER:$<TARGET_PROPERTY:released_collector,INCLUDE_DIRECTORIES>,EXCLUDE,^(/usr/include)?$>")
add_test(NAME "Released: each header declares what the manual says"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_headers -I${PROJECT_SOURCE_DIR}/include
                 "-I$<JOIN:${folders},$<SEMICOLON>-I>" "$<$<NOT:$<TARGET_EXISTS:Zydis::Zydis>>:-DAKIN_NO_ZYDIS>"
         COMMAND_EXPAND_LISTS)
set_tests_properties("Released: each header declares what the manual says"
                     PROPERTIES LABELS released ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
