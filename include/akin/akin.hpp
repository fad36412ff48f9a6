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
[[gnu::constructor(102)]] static void install_collector() noexcept {
  if (current_service() != nullptr) return;
  // A scope in the host's `operator new` must not begin a second start.
  __atomic_store_n(&akin_link_v1.hooks, nullptr, __ATOMIC_RELEASE);
  try {
    const KeepErrno keep_errno;
    keep_this_library_loaded();
    Collector::install(builtin_backends());
    OutputAtExit::arrange();
  } catch (const std::exception& error) {
    log_line(error.what());
  }
}

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
extern "C" void akin_link_start() noexcept { install_collector(); }

}  // namespace akin::detail
