#pragma once

#include <functional>
#include <map>
#include <string>

namespace akin {

/// Sums by name. They add over calls, threads and runs; features are derived from them.
using Counts = std::map<std::string, double, std::less<>>;

/// A part of a kernel's calls. The differences between batches give a run its spread.
struct Batch {
  double calls = 0;
  double seconds = 0;
  Counts counts;
};

}  // namespace akin
