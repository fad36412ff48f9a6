// Counts the threads that the calling one starts from now on.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include <akin/detail/counters/perf/plan.hpp>

namespace akin::detail::perf {

/// It takes the difference between events that new threads inherit and events that they don't. It
/// counts only the group of software events, since further hardware events would be multiplexed
/// with the thread's own.
class NewThreadMeter final : public counting::Meter {
 public:
  /// Returns null if the plan has no group of software events, or if that can't be opened.
  static std::unique_ptr<Meter> open(const Plan& plan, System& system) {
    const Requests& requests = plan.groups.back().requests;
    if (requests.front().type != PERF_TYPE_SOFTWARE) return nullptr;
    auto meter = std::make_unique<NewThreadMeter>(system);
    if (meter->all_.open(requests, 0, true) != 0 || meter->own_.open(requests) != 0) return nullptr;
    return meter;
  }

  explicit NewThreadMeter(System& system) : all_{system}, own_{system} {}

  /// Fills only the delta's last group.
  void read(counting::CounterDelta& delta, double /*wall_seconds*/) override {
    counting::GroupDelta& others = delta.back();
    counting::GroupDelta own = others;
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
