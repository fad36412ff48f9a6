// Finds the kernels in which an application is slow, and how they differ from the fastest
// application's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/explain.hpp>
#include <akin/detail/compare/contributions.hpp>
#include <akin/detail/portability/results_table.hpp>

namespace akin::detail::scoring {

/// The application's few least efficient kernels, among those that have features.
inline std::vector<Shortfall> shortfalls_of(const ResultsTable& table, const std::string& name,
                                            const std::vector<std::string>& platforms,
                                            std::optional<double> size) {
  constexpr double low_efficiency = 0.8;
  constexpr double least_distance = 0.1;
  constexpr std::size_t most_listed = 3;
  struct Loss {
    double efficiency;
    const Timing* own;
    const Timing* best;
  };
  std::vector<Loss> losses;
  for (const std::string& platform : platforms) {
    table.for_each_workload(
        name, platform, size,
        [&](const Workload&, double efficiency, const Result* own, const Result* best) {
          if (own == nullptr || efficiency >= low_efficiency || !own->row->kernel ||
              !best->row->kernel)
            return;
          losses.push_back({efficiency, own->row, best->row});
        });
  }
  std::stable_sort(losses.begin(), losses.end(),
                   [](const Loss& a, const Loss& b) { return a.efficiency < b.efficiency; });
  std::vector<Shortfall> found;
  for (auto loss = losses.begin(); loss != losses.end() && found.size() < most_listed; ++loss) {
    try {
      const Explanation why = explain(*loss->best->kernel, *loss->own->kernel);
      found.push_back({loss->own->platform, why.b, loss->own->size, loss->efficiency,
                       table.name_of(*loss->best), why.similarity,
                       why.distance > least_distance ? main_contributions(why.contributions)
                                                     : std::vector<Contribution>{}});
    } catch (const Error&) {  // The two kernels have no features in common.
      continue;
    }
  }
  return found;
}

}  // namespace akin::detail::scoring
