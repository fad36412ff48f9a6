# Joins akin to the optional packages of the machine that uses it, which need not be the one that
# installed it. Both akin's own build and its installed package read this file.

find_package(zydis 4 CONFIG QUIET)
if(TARGET Zydis::Zydis)
  set_property(TARGET ${akin_library_target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                                                             $<BUILD_INTERFACE:Zydis::Zydis>)
else()
  message(STATUS "akin: Zydis 4 was not found, so the sampler back end will decline")
  set_property(TARGET ${akin_library_target} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
                                                             $<BUILD_INTERFACE:AKIN_NO_ZYDIS>)
endif()

find_package(Catch2 CONFIG QUIET)
if(TARGET Catch2::Catch2 AND NOT TARGET akin::catch2)
  add_library(akin::catch2 INTERFACE IMPORTED GLOBAL)
  target_link_libraries(akin::catch2 INTERFACE akin::akin Catch2::Catch2)
endif()
