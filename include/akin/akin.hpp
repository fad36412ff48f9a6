// The front door. Including this in one file of a program turns its scopes on.
#pragma once

#include <dlfcn.h>

#include <exception>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/match.hpp>
#include <akin/backends/builtin.hpp>
#include <akin/collect/collector.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/output_at_exit.hpp>
#include <akin/similarity.hpp>

namespace akin::detail {

/// A plugin that brings the collector must stay loaded: other code goes on calling into it.
inline void keep_this_library_loaded() {
  Dl_info library{};
  if (dladdr(&collecting_hooks, &library) == 0) return;
  if (dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
}

/// Runs before static constructors, so their scopes count, and those of their destructors too.
/// Only the back ends that are linked in come earlier.
[[gnu::constructor(102)]] static void install_collector() noexcept {
  if (current_service() != nullptr) return;
  try {
    const KeepErrno keep_errno;
    keep_this_library_loaded();
    Collector::install(builtin_backends());
    OutputAtExit::arrange();
  } catch (const std::exception& error) {
    log_line(error.what());
  }
}

}  // namespace akin::detail
