// Puts events into groups that this machine really runs. Opening a group proves little: one that
// needs every counter never runs while the NMI watchdog keeps one.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/detail/counters/perf/group.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::perf {

struct Trial {
  std::string failure;  ///< Empty if the group counted, or may be for the other core type.
  counting::GroupDelta delta;
};

/// Does enough work for its counts to outweigh those of the readings around it.
inline void spin() {
  for (volatile unsigned turn = 0; turn < 20'000;) turn = turn + 1;
}

inline Trial try_group(const Requests& requests, System& system) {
  // This is long enough for Linux to multiplex another program's groups off the PMU.
  constexpr double timeout_seconds = 0.012;
  constexpr int most_rounds = 5000;
  Trial trial;
  Group group{system};
  if (const int error = group.open(requests)) {
    trial.failure = "perf_event_open failed: " + why_refused(error, system);
    return trial;
  }
  trial.delta.counts.resize(requests.size());
  group.read(trial.delta);
  double waited = 0;
  for (int round = 0; round < most_rounds && waited < timeout_seconds; ++round) {
    spin();
    group.read(trial.delta);
    if (trial.delta.counted_seconds > 0) return trial;
    waited += trial.delta.seconds;
  }
  if (is_hybrid(system)) return trial;
  trial.failure = "it never gets a turn on the PMU; stop the program that holds the counters";
  return trial;
}

struct PlannedGroup {
  Requests requests;
  bool first_is_clock;
  counting::GroupDelta trial;
};

struct Plan {
  std::vector<PlannedGroup> groups;
  std::string left_out;  ///< The events that can't be counted, and why.

  /// Fills groups in the order of the events. Each group is led by `clock`, if there is one.
  void add(const Requests& events, const Request* clock, System& system) {
    const std::size_t earlier_groups = groups.size();
    for (const Request& event : events) {
      if (groups.size() > earlier_groups && join_last(event, system)) continue;
      Requests requests;
      if (clock != nullptr) requests.push_back(*clock);
      requests.push_back(event);
      const Trial trial = try_group(requests, system);
      if (trial.failure.empty()) {
        groups.push_back({requests, clock != nullptr, trial.delta});
      } else {
        leave_out(event.name, trial.failure);
      }
    }
  }

  void leave_out(const std::string& event, const std::string& reason) {
    append_item(left_out, fmt::format("{} is left out, as {}", event, reason), "; ");
  }

  [[nodiscard]] counting::Layout layout() const {
    counting::Layout all(groups.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (const Request& request : groups[i].requests) all[i].events.push_back(request.name);
      all[i].first_is_clock = groups[i].first_is_clock;
    }
    return all;
  }

 private:
  bool join_last(const Request& event, System& system) {
    Requests requests = groups.back().requests;
    requests.push_back(event);
    const Trial trial = try_group(requests, system);
    if (trial.failure.empty())
      groups.back() = {requests, groups.back().first_is_clock, trial.delta};
    return trial.failure.empty();
  }
};

}  // namespace akin::detail::perf
