// Installs the collector, with akin's own back ends and the output that AKIN_OUTPUT asks for.
#pragma once

#include <dlfcn.h>

#include <exception>

#include <akin/collect/measure.hpp>

#include <akin/detail/api.hpp>
#include <akin/detail/collect/collector.hpp>
#include <akin/detail/collect/store/output_at_exit.hpp>
#include <akin/detail/startup/builtin_backends.hpp>

namespace akin::detail {

/// Keeps the library that holds the collector loaded, since other code goes on calling into it.
inline void keep_this_library_loaded() {
  Dl_info library{};
  if (dladdr(&collecting_hooks, &library) == 0) return;
  if (dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
}

AKIN_API void start_collector() noexcept {
  if (current_service() != nullptr) return;
  // Scopes are off meanwhile, so that one in the program's `operator new` doesn't start a second
  // collector.
  __atomic_store_n(&akin_link_v1.hooks, nullptr, __ATOMIC_RELEASE);
  try {
    const KeepErrno keep_errno;
    keep_this_library_loaded();
    Collector::install(builtin_backends());
    OutputAtExit::arrange(Collector::installed().settings().output);
  } catch (const std::exception& error) {
    log_line(error.what());
  }
}

}  // namespace akin::detail
