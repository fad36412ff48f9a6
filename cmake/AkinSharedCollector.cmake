# akin's own programs share one object that starts the collector, and one for each optional back end,
# since those are slow to compile.
function(akin_add_objects name library)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PUBLIC akin_static PRIVATE ${library})
  target_compile_options(${name} PRIVATE ${akin_warnings})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/collector.cpp CONTENT "#include <akin/akin.hpp>\n")
akin_add_objects(akin_collector "" ${PROJECT_BINARY_DIR}/collector.cpp)
# The linter reads akin.hpp in the examples.
set_target_properties(akin_collector PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set(akin_optional_backends "")
foreach(backend papi cupti)
  if(TARGET akin::${backend})
    akin_add_objects(akin_${backend}_backend akin::${backend})
    list(APPEND akin_optional_backends akin_${backend}_backend)
  endif()
endforeach()
