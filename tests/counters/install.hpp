// Installs a new collector that has only the back ends of a test.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <akin/detail/collect/collector.hpp>

#include "live/live.hpp"

template <class... Backends>
void install(std::unique_ptr<Backends>... backends) {
  std::vector<std::unique_ptr<akin::Backend>> all;
  (all.push_back(std::move(backends)), ...);
  akin::detail::Collector::install(std::move(all));
  // A collector is never destroyed, and one that a test replaces is no leak.
  static auto& installed = *new std::vector<akin::detail::Service*>;
  installed.push_back(akin::detail::current_service());
}
