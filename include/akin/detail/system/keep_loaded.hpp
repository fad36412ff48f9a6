// Keeps a shared library loaded that akin will call into after the program has closed it.
#pragma once

#include <dlfcn.h>

namespace akin::detail {

/// Keeps the library that holds `address` loaded until the process ends, and returns its handle.
/// Returns null if the address is not in a library.
inline void* keep_loaded(const void* address) noexcept {
  Dl_info library{};
  if (dladdr(address, &library) == 0) return nullptr;
  void* handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  if (handle == nullptr) dlerror();  // The program must not find akin's error there.
  return handle;
}

}  // namespace akin::detail
