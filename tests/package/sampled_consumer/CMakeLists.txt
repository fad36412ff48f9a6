# A user's project with a program and a plugin. LIBRARY is akin::akin or akin::compiled.
cmake_minimum_required(VERSION 3.22)
project(sampled_consumer CXX)

find_package(akin REQUIRED)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_executable(program program.cpp)
target_link_libraries(program PRIVATE ${LIBRARY})
add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE ${LIBRARY})
