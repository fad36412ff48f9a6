# A user's project. WAY says how it gets akin, and LIBRARY is akin::akin or akin::compiled.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
include(CTest)

if(WAY STREQUAL "find_package")
  find_package(akin 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${AKIN_SOURCE} akin)
else()
  include(FetchContent)
  FetchContent_Declare(akin GIT_REPOSITORY file://${AKIN_SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(akin)
endif()

foreach(unwanted akin_command akin_collector akin_suite live_tests transport twins)
  if(TARGET ${unwanted})
    message(FATAL_ERROR "akin's ${unwanted} has got into a user's build")
  endif()
endforeach()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE ${LIBRARY})
if(WAY STREQUAL "find_package")
  target_link_libraries(consumer PRIVATE $<TARGET_NAME_IF_EXISTS:akin::papi>
                                         $<TARGET_NAME_IF_EXISTS:akin::cupti>
                                         $<TARGET_NAME_IF_EXISTS:akin::kokkos>
                                         $<TARGET_NAME_IF_EXISTS:akin::mpi>)
  akin_add_diff_test(NAME gate BASELINE ${CMAKE_BINARY_DIR}/baselines/gate.json COMMAND consumer
                     FAIL_ON added removed BASELINE_RUNS 2 OPTIONS --markdown gate.md --junit=gate.xml)
endif()
