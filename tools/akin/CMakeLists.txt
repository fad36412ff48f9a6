find_package(CLI11 2 REQUIRED)

# The checks assume these kernels' instructions, so they are the same in every kind of build.
add_library(akin_known_kernels STATIC check/cpu_kernels.cpp)
target_link_libraries(akin_known_kernels PRIVATE akin::akin)
target_compile_options(akin_known_kernels PRIVATE ${akin_warnings} -O2 -fno-sanitize=all)

set(subcommands
    agreement.cpp cluster.cpp convert.cpp coverage.cpp diff.cpp distances.cpp doctor.cpp explain.cpp
    join.cpp match.cpp merge.cpp pca.cpp place.cpp portability.cpp predict.cpp report.cpp run.cpp
    show.cpp sizes.cpp)
akin_add_program(akin_command main.cpp ${subcommands} check/self_check.cpp process/supervisor.cpp)
target_include_directories(akin_command PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# CLI11 is slow to compile, so all files that use it are compiled as one. Names in their unnamed
# namespaces must therefore differ.
set_target_properties(akin_command PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(main.cpp ${subcommands} PROPERTIES UNITY_GROUP subcommands)
set_source_files_properties(check/self_check.cpp process/supervisor.cpp PROPERTIES UNITY_GROUP others)
# -O3 would take half as long again to compile. -O0 would slow libakin down, since the linker may
# take templates that both use from here.
target_compile_options(akin_command PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(akin_command PRIVATE CLI11::CLI11 akin_known_kernels)
target_compile_definitions(akin_command PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin_command PROPERTIES OUTPUT_NAME akin INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(akin_command PRIVATE ${akin_optional_backends}) # for `doctor` to try them
if(TARGET akin::cupti)
  target_compile_definitions(akin_command PRIVATE AKIN_HAS_CUPTI)
  target_include_directories(akin_command SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(akin_command PRIVATE AKIN_LIBRARY_FOLDER="${library_folder}")
