find_package(CLI11 2 REQUIRED)

akin_add_program(akin_command main.cpp commands.cpp)
target_link_libraries(akin_command PRIVATE CLI11::CLI11)
target_compile_definitions(akin_command PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin_command PROPERTIES OUTPUT_NAME akin)
if(TARGET akin::papi)
  target_link_libraries(akin_command PRIVATE akin::papi) # for `doctor` to try it
endif()
