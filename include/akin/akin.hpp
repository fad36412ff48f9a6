// Turns a program's scopes on, when it is included in one of the program's source files. It also
// declares the calls that most programs need: those of <akin/similarity.hpp>, and `match`,
// `cluster`, `save`, `load` and `doctor`.
#pragma once

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/match.hpp>
#include <akin/backends/doctor.hpp>
#include <akin/collect/backend.hpp>
#include <akin/detail/api.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/similarity.hpp>

namespace akin::detail {

/// Installs the collector, unless the process has one already.
AKIN_API void start_collector() noexcept;

/// Starts the collector before static constructors run, so that scopes in them and in the matching
/// destructors are recorded.
[[gnu::constructor(102)]] static void start_collector_at_load() noexcept {
  start_collector();
  announce_openmp();
}

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
extern "C" void akin_link_start() noexcept { start_collector(); }

}  // namespace akin::detail

#ifndef AKIN_COMPILED
#include <akin/detail/startup/start.ipp>
#endif
