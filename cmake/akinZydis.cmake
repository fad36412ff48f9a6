# Joins akin::akin to Zydis, the decoder that the sampler needs: finds it, fetches it on request, or
# warns. Both akin's own build and its installed package read this file.

option(AKIN_FETCH_ZYDIS "Download and build Zydis if version 4 isn't found" OFF)

# In a function, so that the settings reach Zydis alone.
function(_akin_fetch_zydis)
  include(FetchContent)
  # The folder that SOURCE_SUBDIR names doesn't exist, so FetchContent only downloads. Zydis is then
  # added with EXCLUDE_FROM_ALL, which keeps its install rules out of the user's project.
  FetchContent_Declare(
    zydis
    GIT_REPOSITORY https://github.com/zyantific/zydis.git
    GIT_TAG a2278f1d254e492f6a6b39f6cb5d1f5d515659dc # 4.1.1
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(zydis)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  add_subdirectory(${zydis_SOURCE_DIR} ${zydis_BINARY_DIR} EXCLUDE_FROM_ALL)

  # An imported target makes them system headers, which draw no warnings.
  add_library(Zydis::Zydis INTERFACE IMPORTED GLOBAL)
  target_link_libraries(Zydis::Zydis INTERFACE Zydis)
  set(_akin_has_fetched_zydis TRUE PARENT_SCOPE)
endfunction()

if(NOT TARGET Zydis::Zydis)
  find_package(Zycore CONFIG QUIET HINTS ${_akin_zydis_hints}) # Zydis's own search takes no hints
  find_package(zydis 4 CONFIG QUIET HINTS ${_akin_zydis_hints})
endif()
if(NOT TARGET Zydis::Zydis AND AKIN_FETCH_ZYDIS)
  _akin_fetch_zydis()
endif()

if(TARGET Zydis::Zydis)
  set_property(TARGET ${_akin_library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                                                       $<BUILD_INTERFACE:Zydis::Zydis>)
else()
  set_property(TARGET ${_akin_library} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
                                                       $<BUILD_INTERFACE:AKIN_NO_ZYDIS>)
  # The sampler reads only x86-64 code, so Zydis would be of no help on another CPU.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    message(WARNING "Zydis 4 was not found, so akin is built without its sampler. On a machine "
                    "without hardware counters, such as a VM, it will then measure nothing but "
                    "times. Install Zydis 4 (Debian 12 and Ubuntu 24.04: libzydis-dev), or "
                    "configure with -DAKIN_FETCH_ZYDIS=ON to download and build it.")
  endif()
endif()
