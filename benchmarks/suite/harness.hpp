// Picks the suite's kernels, checks them, and repeats them under akin's scopes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <akin/model/run.hpp>
#include <akin/scope.hpp>

#include "bench.hpp"

namespace suite {

inline constexpr Index smallest_size = 256;

struct Selection {
  Program program;
  std::vector<std::string> kernels;
};

/// The kernels whose names contain one of the filters, in any letter case; all without filters.
std::vector<Selection> select(const Variant& variant, const std::vector<std::string>& filters);

/// Of one call, in the mean.
struct Result {
  std::string kernel;
  Index size = 0;
  double seconds = 0;
  akin::Work work;
  std::vector<Check> checks;
};

/// Gives each kernel this many seconds, and reports it when it is done.
akin::Run measure(const Variant& variant, const std::vector<Selection>& selections, Index size,
                  double seconds, const std::function<void(const Result&)>& report);

}  // namespace suite
