#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include <akin/detail/counters/perf/plan.hpp>

namespace akin::detail::perf {

/// Counts the threads that the calling one starts from now on, as the difference between events
/// that they inherit and events that they don't. It does so for the group of software events alone,
/// since further hardware events would take turns with the thread's own.
class Nursery final : public counting::Meter {
 public:
  /// Null if the plan has no such group, or if it doesn't open.
  static std::unique_ptr<Meter> open(const Plan& plan, System& system) {
    const Requests& requests = plan.groups.back().requests;
    if (requests.front().type != PERF_TYPE_SOFTWARE) return nullptr;
    auto nursery = std::make_unique<Nursery>(system);
    if (nursery->all_.open(requests, 0, true) != 0 || nursery->own_.open(requests) != 0)
      return nullptr;
    return nursery;
  }

  explicit Nursery(System& system) : all_{system}, own_{system} {}

  /// It fills the lap's last group.
  void read(counting::Lap& lap, double /*wall_seconds*/) override {
    counting::GroupLap& others = lap.back();
    counting::GroupLap own = others;
    all_.read(others);
    own_.read(own);
    others.counted_seconds = others.seconds = std::max(0.0, others.seconds - own.seconds);
    for (std::size_t i = 0; i < own.counts.size(); ++i) {
      others.counts[i] -= std::min(others.counts[i], own.counts[i]);
    }
  }

 private:
  Group all_;
  Group own_;
};

}  // namespace akin::detail::perf
