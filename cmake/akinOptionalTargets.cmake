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

find_path(AKIN_PAPI_INCLUDE_DIR papi.h HINTS ${PAPI_ROOT} ENV PAPI_DIR PATH_SUFFIXES include)
find_library(AKIN_PAPI_LIBRARY papi HINTS ${PAPI_ROOT} ENV PAPI_DIR PATH_SUFFIXES lib lib64)
if(AKIN_PAPI_INCLUDE_DIR AND AKIN_PAPI_LIBRARY AND NOT TARGET akin::papi)
  add_library(akin::papi INTERFACE IMPORTED GLOBAL)
  target_sources(akin::papi INTERFACE ${CMAKE_CURRENT_LIST_DIR}/papi_backend.cpp)
  target_include_directories(akin::papi INTERFACE ${AKIN_PAPI_INCLUDE_DIR})
  target_link_libraries(akin::papi INTERFACE akin::akin ${AKIN_PAPI_LIBRARY})
endif()
