function(add_script_test name script)
  add_test(NAME "${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties("${name}" PROPERTIES LABELS package ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endfunction()

set(ways add_subdirectory FetchContent BUILD_TESTING=OFF)
if(AKIN_INSTALL AND AKIN_BUILD_COMMAND AND AKIN_BUILD_SUITE AND AKIN_BUILD_KOKKOS_TOOL)
  list(APPEND ways find_package)
endif()
foreach(way ${ways})
  add_script_test("Package: ${way}" check ${way} ${PROJECT_BINARY_DIR})
endforeach()

# A program with each optional package, against a shared libakin.
akin_add_libakin(shared_libakin SHARED)
add_executable(shared_state shared_state.cpp)
foreach(objects akin_collector ${akin_optional_backends} kokkos_header)
  if(TARGET ${objects})
    target_sources(shared_state PRIVATE $<TARGET_OBJECTS:${objects}>)
  endif()
endforeach()
target_link_libraries(shared_state PRIVATE shared_libakin test_main $<TARGET_NAME_IF_EXISTS:akin::mpi>
                                           $<$<TARGET_EXISTS:kokkos_header>:Kokkos::kokkos>)
foreach(package papi cupti mpi)
  string(TOUPPER ${package} upper)
  if(TARGET akin::${package})
    target_compile_definitions(shared_state PRIVATE HAS_${upper})
    target_link_libraries(shared_state PRIVATE ${AKIN_${upper}_LIBRARY})
  endif()
endforeach()
target_compile_options(shared_state PRIVATE ${akin_warnings} -O0)
set_target_properties(shared_state PROPERTIES CXX_VISIBILITY_PRESET hidden)
akin_discover_tests(shared_state package "*" "")
add_script_test("No variable exists both in libakin.so and in the program" check_shared_state
                $<TARGET_FILE:shared_libakin> $<TARGET_FILE:shared_state>)

add_script_test("scope.hpp is small, compiles out, and can't be a temporary" check_marking)
add_script_test("A pure function stays inside its scope" check_motion)
add_script_test("A scope leaves its loop vectorised" check_vectorisation)
add_script_test("The kernels' compilers are named" check_compilers)
set_tests_properties("A scope leaves its loop vectorised" "The kernels' compilers are named"
                     PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")

# Never built: this gathers the flags for every optional package that is here.
add_library(with_all_packages OBJECT EXCLUDE_FROM_ALL consumer/consumer.cpp)
set_target_properties(with_all_packages PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(package akin catch2 papi cupti kokkos mpi)
  target_link_libraries(with_all_packages PRIVATE $<TARGET_NAME_IF_EXISTS:akin::${package}>)
endforeach()
set(folders $<REMOVE_DUPLICATES:$<TARGET_PROPERTY:with_all_packages,INCLUDE_DIRECTORIES>>)
set(folders "$<FILTER:${folders},EXCLUDE,^(/usr/include|${PROJECT_SOURCE_DIR}/include)?$>")
set(flags -I${PROJECT_SOURCE_DIR}/include "-isystem$<JOIN:${folders},$<SEMICOLON>-isystem>")

add_test(NAME "The manual's code compiles" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_docs ${flags} COMMAND_EXPAND_LISTS)
set_tests_properties("The manual's code compiles" PROPERTIES LABELS package ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
add_custom_target(header_matrix COMMAND ${PROJECT_SOURCE_DIR}/tests/release/header_matrix ${flags}
                  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

add_test(NAME "Includes run only down the layers" COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py)

add_script_test("The manual's links lead somewhere" check_links.py)

set(name "The API reference is complete and up to date")
find_program(AKIN_DOXYGEN doxygen)
if(AKIN_DOXYGEN)
  add_script_test("${name}" ../../tools/api_reference.py --check)
else()
  akin_skip_test("${name}" doxygen)
endif()

find_program(AKIN_ARM_COMPILER aarch64-linux-gnu-g++)
if(AKIN_ARM_COMPILER)
  # The host's folder comes last, and only for the header-only packages.
  add_test(NAME "The library compiles for Arm"
           COMMAND ${AKIN_ARM_COMPILER} -std=c++17 ${akin_warnings} -Werror
                   -I${PROJECT_SOURCE_DIR}/include -isystem ${EIGEN3_INCLUDE_DIR} -idirafter /usr/include
                   -c ${CMAKE_CURRENT_SOURCE_DIR}/consumer/consumer.cpp -o consumer_for_arm.o)
  set_tests_properties("The library compiles for Arm" PROPERTIES LABELS package)
else()
  akin_skip_test("The library compiles for Arm" "g++-aarch64-linux-gnu")
endif()

# Never built: this tells the linter how to read the files.
akin_add_program(motion EXCLUDE_FROM_ALL motion.cpp loops.cpp)
akin_add_program(consumer EXCLUDE_FROM_ALL consumer/consumer.cpp)
akin_add_program(sampled_consumer EXCLUDE_FROM_ALL sampled_consumer/program.cpp sampled_consumer/plugin.cpp)
