// Keeps one of akin's own features right in a pooled kernel when only some of its runs have it.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail {

/// Gives a feature a denominator of its own, `NAME.weight`, unless all batches divide it by the
/// same count. A batch that has the shared denominator but not the feature would otherwise count as
/// having the value zero.
inline void keep_undiluted(std::vector<Batch>& batches, const Feature& feature) {
  const auto has_it = [&](const Batch& batch) { return batch.counts.count(feature.name) != 0; };
  if (feature.per.empty() || std::none_of(batches.begin(), batches.end(), has_it)) return;
  const std::string weight = feature.name + weight_suffix;
  const auto is_unlike = [&](const Batch& batch) {
    if (find_cell(batch.row, feature.name)) return true;  // A table's values have weights.
    return has_it(batch) ? batch.counts.count(weight) != 0
                         : count_or_zero(batch.counts, feature.per) > 0;
  };
  if (std::none_of(batches.begin(), batches.end(), is_unlike)) return;
  for (Batch& batch : batches) {
    if (has_it(batch)) batch.counts.emplace(weight, denominator(batch.counts, feature));
  }
}

inline void keep_undiluted(std::vector<Batch>& batches) {
  for (const BuiltinSet& set : builtin_sets()) {
    for (const Feature& feature : set.features) keep_undiluted(batches, feature);
  }
}

}  // namespace akin::detail
