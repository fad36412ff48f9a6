// Describes how a back end that counts events arranges its raw sums.
#pragma once

#include <string>
#include <vector>

namespace akin::detail::counting {

/// A group of events, which the PMU schedules together or not at all.
struct GroupLayout {
  std::vector<std::string> events;
  /// Whether the first event is the cycles or slots that the others are divided by.
  bool first_is_clock = false;
};
using Layout = std::vector<GroupLayout>;

/// Everything needed to turn the raw sums into event totals, in the running program or from a
/// checkpoint.
struct SumsFormat {
  std::string prefix;  ///< The start of the events' names, with its dot.
  Layout layout;
  bool scales = false;  ///< Whether a total is scaled up to the kernel's whole time.
  /// Whether the back end can tell a thread's spin-waiting from its work.
  bool tells_waiting = false;
  /// Each event's count per tick of its group's clock while a thread spin-waits, indexed by group
  /// and event. A group's list is empty until its rates are known.
  std::vector<std::vector<double>> spin_rates;
};

}  // namespace akin::detail::counting
