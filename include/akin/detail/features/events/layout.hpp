// How a back end that counts events keeps its sums.
#pragma once

#include <string>
#include <vector>

namespace akin::detail::counting {

/// Events that count together or not at all.
struct GroupLayout {
  std::vector<std::string> events;
  bool first_is_clock = false;
};
using Layout = std::vector<GroupLayout>;

/// All that it takes to turn those sums into events, in the process or from a checkpoint.
struct Recipe {
  std::string prefix;  ///< of the events' names, with its dot
  Layout layout;
  bool scales = false;  ///< Whether a total is scaled up to the kernel's whole time.
  bool tells_waiting = false;
  /// By group and event: the count per tick of the group's clock, for a thread that only waits. A
  /// group has none until that is known.
  std::vector<std::vector<double>> spin_rates;
};

}  // namespace akin::detail::counting
