// The nearest-neighbour chain algorithm, which finds all merges of a hierarchy with a few searches
// for each.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/parallel.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin::detail {

/// A merge of the cluster that holds point `a` with the cluster that holds point `b`.
struct Merge {
  std::size_t a;
  std::size_t b;
  double height;
};

/// A cluster, named by one of its points, and the cost of merging it with the chain's previous one.
struct ChainLink {
  std::size_t cluster;
  double cost;
};

/// Extends a chain from each cluster to its nearest one until two are each other's nearest, and
/// merges those. The merges are not sorted by height.
///
/// `clusters` provides `nearest`, `hide` and `merge`. The clusters in the chain are hidden from its
/// search, so that rounding can't lead the chain into a loop.
template <class Clusters>
std::vector<Merge> chain_merges(Clusters& clusters, std::size_t size, const Effort& effort) {
  std::vector<Merge> merges;
  std::vector<ChainLink> chain;
  while (merges.size() + 1 < size) {
    std::optional<ChainLink> next;
    if (chain.empty()) {
      const std::size_t start = merges.empty() ? 0 : merges.back().a;
      next = ChainLink{start, huge_distance / 2};
    } else {
      next = clusters.nearest(chain.back().cluster, chain.back().cost);
    }
    if (next) {
      clusters.hide(next->cluster);
      chain.push_back(*next);
      continue;
    }
    merges.push_back({chain.back().cluster, chain[chain.size() - 2].cluster, chain.back().cost});
    chain.resize(chain.size() - 2);
    clusters.merge(merges.back().a, merges.back().b);
    if (merges.size() % 64 == 0) report_progress(effort, "merging", merges.size(), size);
  }
  return merges;
}

}  // namespace akin::detail
