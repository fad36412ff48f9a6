// Turns a smallest set cover into representatives: the kernels of a proxy that each stand for a
// group of the application's kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <akin/analysis/coverage.hpp>
#include <akin/detail/compare/population.hpp>
#include <akin/detail/coverage/set_cover.hpp>

namespace akin::detail {

/// Improves a cover without enlarging it, as k-medoids does. It assigns each kernel to its nearest
/// representative, picks the best representative for each group, and repeats.
class RepresentativeChoice {
 public:
  /// `close` lists the references that are close to each kernel, and `chosen` is the cover. Both
  /// number the references from the first one.
  RepresentativeChoice(const Population& population, const std::vector<SetCover::List>& close,
                       const std::vector<double>& time_shares, SetCover::List chosen)
      : population_{population}, close_{close}, time_shares_{time_shares} {
    constexpr int most_rounds = 10;
    assign(chosen);
    for (int round = 0; round < most_rounds; ++round) {
      SetCover::List better;
      for (const auto& group : groups_) better.push_back(best_for(group.second, group.first));
      if (better == chosen) break;
      chosen = better;
      assign(chosen);
    }
  }

  /// Returns the representatives, the one that stands for the most time first.
  [[nodiscard]] std::vector<Representative> representatives() const {
    const ComparedKernels& members = population_.members();
    std::vector<Representative> all;
    for (const auto& [reference, kernels] : groups_) {
      Representative& one = all.emplace_back();
      one.name = members[close_.size() + reference].kernel->name;
      for (const std::size_t kernel : kernels) {
        one.weight += time_shares_[kernel];
        one.stands_for.push_back(members[kernel].kernel->name);
      }
    }
    std::stable_sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.weight > b.weight; });
    return all;
  }

 private:
  [[nodiscard]] double distance(std::size_t kernel, std::uint32_t reference) const {
    return population_.distance(kernel, close_.size() + reference);
  }

  /// Assigns each covered kernel to the nearest of the chosen references.
  void assign(const SetCover::List& chosen) {
    groups_.clear();
    for (std::size_t kernel = 0; kernel < close_.size(); ++kernel) {
      const auto is_nearer = [&](auto a, auto b) {
        return distance(kernel, a) < distance(kernel, b);
      };
      if (close_[kernel].empty()) continue;
      groups_[*std::min_element(chosen.begin(), chosen.end(), is_nearer)].push_back(kernel);
    }
  }

  /// Returns the best representative for a group, since many covers are equally small. Among the
  /// references that are close to all of the group's kernels, it has the least distance to them,
  /// weighted by their time.
  [[nodiscard]] std::uint32_t best_for(const std::vector<std::size_t>& kernels,
                                       std::uint32_t present) const {
    const auto cost_of = [&](std::uint32_t reference) {
      double cost = 0;
      for (const auto kernel : kernels) cost += time_shares_[kernel] * distance(kernel, reference);
      return std::pair{cost, reference};
    };
    auto best = cost_of(present);
    for (const std::uint32_t reference : close_[kernels.front()]) {
      const auto is_close = [&](std::size_t kernel) {
        return std::binary_search(close_[kernel].begin(), close_[kernel].end(), reference);
      };
      if (std::all_of(kernels.begin(), kernels.end(), is_close))
        best = std::min(best, cost_of(reference));
    }
    return best.second;
  }

  const Population& population_;
  const std::vector<SetCover::List>& close_;
  const std::vector<double>& time_shares_;
  // The kernels of each chosen reference.
  std::map<std::uint32_t, std::vector<std::size_t>> groups_;
};

}  // namespace akin::detail
