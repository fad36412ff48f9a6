add_library(akin_static STATIC analyses.cpp cluster.cpp collector.cpp eigenvectors.cpp formats.cpp
                               model.cpp pages.cpp reports.cpp)
add_library(akin::compiled ALIAS akin_static)
target_link_libraries(akin_static PUBLIC akin::akin)
target_compile_definitions(akin_static PUBLIC AKIN_COMPILED)
# -O3 would take half as long again to compile, for no gain in speed.
target_compile_options(akin_static PRIVATE ${akin_warnings} $<$<CONFIG:Release>:-O2>)
set_target_properties(akin_static PROPERTIES OUTPUT_NAME akin POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
