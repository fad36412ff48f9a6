# akin loads libdw at run time, so a build needs only its headers, and the code finds those itself.
# This check is for the warning, and for the tests.
include(CheckIncludeFileCXX)
if(NOT AKIN_HAS_LIBDW)
  unset(AKIN_HAS_LIBDW CACHE) # so that a package that was installed since is found
endif()
check_include_file_cxx(elfutils/libdw.h AKIN_HAS_LIBDW)
if(NOT AKIN_HAS_LIBDW AND AKIN_BUILD_COMMAND AND TARGET Zydis::Zydis)
  message(WARNING "elfutils' libdw was not found, so akin can't profile programs without scopes, "
                  "and kernels get no hot spots. Install it (Debian and Ubuntu: libdw-dev).")
endif()
