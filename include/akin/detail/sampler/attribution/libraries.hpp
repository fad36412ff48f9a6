// Recognises the libraries of MPI and of the languages by their file names.
#pragma once

#include <initializer_list>
#include <string_view>

#include <akin/detail/support/text.hpp>

namespace akin::detail::sampler {

inline std::string_view file_name_in(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline bool is_mpi_library(std::string_view file) {
  return file.find(".so") != std::string_view::npos &&
         (ends_with(file, "-fi.so") ||
          starts_with_any(
              file,
              {"libmpi.",      "libmpi_", "libmpich",   "libmpifort", "libopen-pal", "libopen-rte",
               "libopen-orte", "mca_",    "libmca_",    "libpmi",     "libucp.",     "libuct",
               "libucs.",      "libucc",  "libfabric.", "libpsm2.",   "libpsm_",     "libibverbs.",
               "libmlx4",      "libmlx5", "libhcoll",   "libpami.",   "libcxi."}));
}

/// Whether the file holds routines such as `exp`, `memcpy` or `malloc`, which work for their
/// callers and are no kernels of their own.
inline bool is_runtime_library(std::string_view file) {
  return starts_with_any(
      file,
      {"libc.so",     "libc-2",      "libpthread",   "libevent_",      "libevent-",   "ld-linux",
       "ld-2.",       "[vdso]",      "libm.so",      "libm-2",         "libmvec",     "libstdc++",
       "libc++",      "libgcc_s",    "libatomic",    "libgfortran",    "libquadmath", "libflang",
       "libimf",      "libsvml",     "libirc",       "libintlc",       "libifcore",   "libamdlibm",
       "libtcmalloc", "libjemalloc", "libtbbmalloc", "libakin-preload"});
}

}  // namespace akin::detail::sampler
