// Installs the collector, with akin's own back ends and the output that AKIN_OUTPUT asks for.
#pragma once

#include <exception>

#include <akin/collect/measure.hpp>

#include <akin/detail/api.hpp>
#include <akin/detail/collect/collector.hpp>
#include <akin/detail/collect/store/output_at_exit.hpp>
#include <akin/detail/startup/builtin_backends.hpp>
#include <akin/detail/system/keep_loaded.hpp>

namespace akin::detail {

AKIN_API void start_collector() noexcept {
  if (current_service() != nullptr) return;
  // Scopes are off meanwhile, so that one in the program's `operator new` doesn't start a second
  // collector.
  __atomic_store_n(&akin_link_v1.hooks, nullptr, __ATOMIC_RELEASE);
  try {
    const KeepErrno keep_errno;
    keep_loaded(&collecting_hooks);
    Collector::install(builtin_backends());
    OutputAtExit::arrange(Collector::installed().settings().output);
  } catch (const std::exception& error) {
    log_line(error.what());
  }
}

}  // namespace akin::detail
