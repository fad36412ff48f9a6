# The project of docs/tutorial.md. It is built on its own, against an installed akin.
cmake_minimum_required(VERSION 3.22)
project(heat CXX)

find_package(akin REQUIRED)
add_executable(heat main.cpp kernels.cpp)
target_link_libraries(heat PRIVATE akin::compiled)

enable_testing()
find_package(Catch2 REQUIRED)
add_executable(heat_test test.cpp kernels.cpp)
target_link_libraries(heat_test PRIVATE akin::compiled akin::catch2 Catch2::Catch2WithMain)
add_test(NAME unit COMMAND heat_test)

akin_add_diff_test(NAME gate BASELINE baseline.akin.json COMMAND heat)
