# `cmake --build build --target package_source` leaves akin-VERSION.tar.gz in the build folder.

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME akin-${PROJECT_VERSION})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_VERBATIM_VARIABLES ON)

# CPack takes all that it isn't told to leave out, such as other builds and a user's profiles.
set(akin_sources .ci .clang-format .clang-tidy .gitignore .ruff.toml CHANGELOG.md CMakeLists.txt
                 CONTRIBUTING.md LICENSE README.md benchmarks cmake docs examples include tests tools)
configure_file(cmake/leave_out_strays.cmake.in leave_out_strays.cmake @ONLY)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/leave_out_strays.cmake)

include(CPack)
