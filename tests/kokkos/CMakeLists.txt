if(NOT TARGET akin::kokkos OR NOT TARGET akin_kokkos_tool OR NOT TARGET akin_command)
  akin_skip_test(kokkos_tests "Kokkos (Debian: libtrilinos-kokkos-dev), the tool and the command")
  return()
endif()

add_library(kokkos_code OBJECT program.cpp)
target_link_libraries(kokkos_code PUBLIC Kokkos::kokkos)
target_compile_features(kokkos_code PRIVATE cxx_std_17)
target_compile_options(kokkos_code PRIVATE ${akin_warnings} -O2)
add_executable(kokkos_program)
target_link_libraries(kokkos_program PRIVATE kokkos_code)

file(CONFIGURE OUTPUT header.cpp CONTENT "#include <akin/integrations/kokkos.hpp>\n")
add_library(kokkos_header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/header.cpp)
target_link_libraries(kokkos_header PUBLIC akin_static akin::kokkos)
target_compile_options(kokkos_header PRIVATE ${akin_warnings} -O0)
add_executable(kokkos_with_header)
target_link_libraries(kokkos_with_header PRIVATE kokkos_code kokkos_header)

add_library(kokkos_region_code OBJECT regions.cpp)
target_link_libraries(kokkos_region_code PUBLIC akin::akin Kokkos::kokkos)
target_compile_options(kokkos_region_code PRIVATE ${akin_warnings})
add_executable(kokkos_regions)
target_link_libraries(kokkos_regions PRIVATE kokkos_region_code)
add_executable(kokkos_regions_with_header)
target_link_libraries(kokkos_regions_with_header PRIVATE kokkos_region_code kokkos_header)

akin_add_program(kokkos_devices devices.cpp)
target_link_libraries(kokkos_devices PRIVATE akin::kokkos)

akin_add_test_program(kokkos_tests kokkos_test.cpp)
add_dependencies(kokkos_tests akin_command akin_kokkos_tool kokkos_program kokkos_with_header
                 kokkos_regions kokkos_regions_with_header kokkos_devices)
target_compile_definitions(
  kokkos_tests
  PRIVATE AKIN_COMMAND="$<TARGET_FILE:akin_command>"
          AKIN_KOKKOS_TOOL="$<TARGET_FILE:akin_kokkos_tool>"
          AKIN_KOKKOS_PROGRAM="$<TARGET_FILE:kokkos_program>"
          AKIN_KOKKOS_WITH_HEADER="$<TARGET_FILE:kokkos_with_header>"
          AKIN_KOKKOS_REGIONS="$<TARGET_FILE:kokkos_regions>"
          AKIN_KOKKOS_REGIONS_WITH_HEADER="$<TARGET_FILE:kokkos_regions_with_header>"
          AKIN_KOKKOS_DEVICES="$<TARGET_FILE:kokkos_devices>")
akin_discover_tests(kokkos_tests kokkos_tests "*" "")
