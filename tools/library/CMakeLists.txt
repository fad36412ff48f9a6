# libakin. Nothing here is built unless a target links it or it is installed.

add_library(akin_objects OBJECT analyses.cpp cluster.cpp collector.cpp eigenvectors.cpp formats.cpp
                                model.cpp pages.cpp programs.cpp reports.cpp)
target_link_libraries(akin_objects PRIVATE akin::akin)
target_compile_definitions(akin_objects PRIVATE AKIN_COMPILED)
# -O3 would take half as long again to compile, for no gain in speed.
target_compile_options(akin_objects PRIVATE ${akin_warnings} $<$<CONFIG:Release>:-O2>)
set_target_properties(akin_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Makes a library of those objects. STATIC or SHARED may follow the name.
function(akin_add_libakin name)
  add_library(${name} ${ARGN} $<TARGET_OBJECTS:akin_objects>)
  target_link_libraries(${name} PUBLIC akin::akin)
  target_compile_definitions(${name} INTERFACE AKIN_COMPILED)
endfunction()

# The library for users, which is shared if BUILD_SHARED_LIBS is set. Its SONAME has the whole
# version, since the PAPI and CUPTI back ends are compiled into the program, and depend on the layout
# of the collector's types.
akin_add_libakin(akin_compiled)
add_library(akin::compiled ALIAS akin_compiled)
set_target_properties(akin_compiled PROPERTIES OUTPUT_NAME akin EXPORT_NAME compiled
                                               VERSION ${PROJECT_VERSION} INSTALL_RPATH_USE_LINK_PATH ON)

# akin's own programs always link this one, so that they run wherever they are copied.
akin_add_libakin(akin_static STATIC)
