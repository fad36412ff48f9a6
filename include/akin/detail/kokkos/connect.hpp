// Registers akin's callbacks with a Kokkos that is linked into the program.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include <akin/detail/kokkos/callbacks.hpp>

namespace akin::detail::kokkos {

/// Registers the callbacks. It runs before `Kokkos::initialize`, so a tool that the user names
/// replaces them.
[[gnu::constructor(103)]] static void connect() noexcept {
  static_cast<void>(&announce_this_file<void>);
  namespace tools = Kokkos::Tools::Experimental;
  using Space = Kokkos::Tools::SpaceHandle;
  tools::EventSet events = tools::get_callbacks();
  events.begin_parallel_for = events.begin_parallel_reduce = events.begin_parallel_scan =
      begin_kernel;
  events.end_parallel_for = events.end_parallel_reduce = events.end_parallel_scan = end_kernel;
  events.push_region = push_region;
  events.pop_region = pop_region;
  events.begin_deep_copy = [](Space, const char*, const void*, Space, const char*, const void*,
                              std::uint64_t) { begin_deep_copy(); };
  events.end_deep_copy = end_deep_copy;
  events.request_tool_settings = [](std::uint32_t, tools::ToolSettings* settings) {
    settings->requires_global_fencing = false;
  };
  tools::set_callbacks(events);
  fence = [](std::uint32_t) { Kokkos::fence(); };
}

}  // namespace akin::detail::kokkos
