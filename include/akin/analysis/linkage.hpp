// Hierarchical clustering of a matrix's rows.
#pragma once

#include <cstddef>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

enum class ClusterMethod { ward, kmeans, average, complete, single };

/// All merges, lowest first, as SciPy's `linkage` lays them out: a row has the two clusters, the
/// height and the new cluster's size. Row `i` of `n` points makes cluster `n + i`.
[[nodiscard]] AKIN_API Matrix linkage(const Matrix& points,
                                      ClusterMethod method = ClusterMethod::ward,
                                      Metric metric = Metric::euclidean, const Effort& effort = {});

/// The `k` clusters that there are before the last `k - 1` merges.
[[nodiscard]] AKIN_API RowLabels cut(const Matrix& linkage, std::size_t k);

/// The clusters after all merges up to this height.
[[nodiscard]] AKIN_API RowLabels cut_at_height(const Matrix& linkage, double height);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/linkage.ipp>
#endif
