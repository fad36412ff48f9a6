# Adds to akin::akin what depends on the linker and the standard library. Those are the user's, so
# both akin's own build and its installed package read this file.

include(CheckCXXSourceCompiles)
include(CheckLinkerFlag)
include(CMakePushCheckState)

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_QUIET ON)
set(_akin_export_option LINKER:--export-dynamic-symbol=akin_link_v1)
check_linker_flag(CXX ${_akin_export_option} AKIN_LINKER_EXPORTS_ONE_SYMBOL)
check_cxx_source_compiles("#include <cstddef>
                           int main() { char release_8[_GLIBCXX_RELEASE == 8 ? 1 : -1]{}; return *release_8; }"
                          AKIN_HAS_LIBSTDCXX_8)
cmake_pop_check_state()

# A plugin can share the program's collector only if the program exports akin_link_v1. GNU ld before
# 2.35 does that only from a list. A shared library must not get the list: it exports the symbol
# anyway, and the list would bind all its other symbols locally, as -Bsymbolic does.
if(NOT AKIN_LINKER_EXPORTS_ONE_SYMBOL)
  set(_akin_export_option "LINKER:--dynamic-list=${CMAKE_CURRENT_LIST_DIR}/akin_link.list")
  set(_akin_export_option "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${_akin_export_option}>")
endif()
set_property(TARGET ${_akin_library} APPEND PROPERTY INTERFACE_LINK_OPTIONS
                                                     "$<BUILD_INTERFACE:${_akin_export_option}>")

# GCC 8 keeps std::filesystem in a library of its own.
if(AKIN_HAS_LIBSTDCXX_8)
  set_property(TARGET ${_akin_library} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                                                       $<BUILD_INTERFACE:stdc++fs>)
endif()
