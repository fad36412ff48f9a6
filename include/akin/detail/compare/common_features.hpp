// Finds the features of a set that the kernels of an analysis have in common. Two kernels may each
// have enough of a set, and yet share too little of it to be compared.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <akin/detail/features/presence.hpp>

namespace akin::detail {

class CommonFeatures {
 public:
  explicit CommonFeatures(const FeatureSet& set) : set_{set} {}

  void add(CountsView counts, bool is_reference) {
    FeatureFlags present = features_present(counts, set_);
    if (!stands_for_set(present, set_)) return;
    Tally& tally = tallies_[std::move(present)];
    ++(is_reference ? tally.references : tally.own);
  }

  /// Returns features that are enough to stand for the set, and that as many kernels as possible
  /// share, on both sides if there are two. Returns null if the kernels all have the same features.
  [[nodiscard]] std::shared_ptr<const FeatureFlags> find() const {
    if (tallies_.size() < 2) return nullptr;
    std::vector<Group> groups(tallies_.rbegin(), tallies_.rend());
    std::stable_sort(groups.begin(), groups.end(), [](const Group& a, const Group& b) {
      return a.second.kernels() > b.second.kernels();
    });
    // The limit keeps the search linear if every kernel lacks something else.
    constexpr std::size_t most_starts = 16;
    Group best;
    for (std::size_t start = 0; start < std::min(groups.size(), most_starts); ++start) {
      Group grown = grown_from(groups[start].first, groups);
      if (grown.second.merit() > best.second.merit()) best = std::move(grown);
    }
    return std::make_shared<const FeatureFlags>(std::move(best.first));
  }

 private:
  struct Tally {
    std::size_t own = 0;
    std::size_t references = 0;

    [[nodiscard]] std::size_t kernels() const { return own + references; }
    /// Having both sides matters more than having many kernels.
    [[nodiscard]] std::pair<bool, std::size_t> merit() const {
      return {own > 0 && references > 0, kernels()};
    }
  };
  /// Some features, and how many kernels have them.
  using Group = std::pair<FeatureFlags, Tally>;

  /// Takes in each group after which the shared features still stand for the set.
  [[nodiscard]] Group grown_from(const FeatureFlags& start,
                                 const std::vector<Group>& groups) const {
    Group grown{start, {}};
    for (const auto& [present, tally] : groups) {
      FeatureFlags shared = in_both(grown.first, present);
      if (!stands_for_set(shared, set_)) continue;
      grown.first = std::move(shared);
      grown.second.own += tally.own;
      grown.second.references += tally.references;
    }
    return grown;
  }

  const FeatureSet& set_;
  std::map<FeatureFlags, Tally> tallies_;
};

}  // namespace akin::detail
