include(CMakePackageConfigHelpers)

set(akin_package_folder ${CMAKE_INSTALL_DATADIR}/cmake/akin)
set(akin_zydis_folder ${CMAKE_INSTALL_LIBDIR}/akin/zydis)

# What the templates say about this build.
get_target_property(akin_library_type akin_compiled TYPE)
foreach(fact akin_installs_library akin_has_zydis akin_installs_zydis)
  set(${fact} FALSE)
endforeach()
if(NOT AKIN_HEADER_ONLY)
  set(akin_installs_library TRUE)
endif()
if(_akin_has_fetched_zydis)
  set(akin_installs_zydis TRUE)
  get_target_property(zydis_VERSION Zydis VERSION)
elseif(zydis_FOUND)
  set(akin_zydis_hints ${zydis_DIR} ${Zycore_DIR})
endif()
if(TARGET Zydis::Zydis)
  set(akin_has_zydis TRUE)
  string(REGEX MATCH "^[0-9]+[.][0-9]+" akin_zydis_release "${zydis_VERSION}")
endif()

function(akin_install_template name)
  configure_file(cmake/${name}.in package/${name} @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name} DESTINATION ${akin_package_folder})
endfunction()

install(DIRECTORY include/akin TYPE INCLUDE)
install(TARGETS akin_library EXPORT akinTargets)
install(EXPORT akinTargets NAMESPACE akin:: DESTINATION ${akin_package_folder})
akin_install_template(akinConfig.cmake)
write_basic_package_version_file(package/akinConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/akinDiffTest.cmake cmake/akinOptionalTargets.cmake cmake/akinToolchain.cmake
              cmake/akinZydis.cmake cmake/akin_link.list cmake/cupti_backend.cpp
              cmake/papi_backend.cpp ${PROJECT_BINARY_DIR}/package/akinConfigVersion.cmake
        DESTINATION ${akin_package_folder})
install(FILES LICENSE TYPE DOC)

if(akin_installs_library)
  set_target_properties(akin_compiled PROPERTIES EXCLUDE_FROM_ALL FALSE)
  install(TARGETS akin_compiled EXPORT akinCompiledTargets)
  install(EXPORT akinCompiledTargets NAMESPACE akin:: DESTINATION ${akin_package_folder})
  akin_install_template(akinCompiled.cmake)
endif()

# A folder of its own keeps a fetched Zydis from overwriting one that the prefix has.
if(akin_installs_zydis)
  foreach(library Zydis Zycore)
    set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL FALSE)
    get_target_property(folder ${library} SOURCE_DIR)
    install(FILES $<TARGET_FILE:${library}> DESTINATION ${akin_zydis_folder} RENAME lib${library}.a)
    install(DIRECTORY ${folder}/include DESTINATION ${akin_zydis_folder})
    install(FILES ${folder}/LICENSE DESTINATION ${akin_zydis_folder} RENAME LICENSE.${library})
  endforeach()
  file(RELATIVE_PATH akin_package_to_zydis ${CMAKE_INSTALL_FULL_DATADIR}/cmake/akin
       ${CMAKE_INSTALL_FULL_LIBDIR}/akin/zydis)
  akin_install_template(akinFetchedZydis.cmake)
endif()

include(tools/packaging/pkg-config/install.cmake)

foreach(program akin_command akin_kokkos_tool akin_preload akin_suite)
  if(TARGET ${program})
    install(TARGETS ${program} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()
