// The nearest-neighbour chain, which finds all merges of a hierarchy with a search or two for each.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/effort.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin::detail {

/// Joins the cluster of point `a` to that of point `b`.
struct Merge {
  std::size_t a;
  std::size_t b;
  double height;
};

/// A cluster, by one of its points, and the cost of joining it.
struct ChainLink {
  std::size_t cluster;
  double cost;
};

/// Steps to the nearest cluster until two are each other's nearest, and merges those. `clusters`
/// hides those in the chain from its search, so rounding can't close a loop.
template <class Clusters>
std::vector<Merge> chain_merges(Clusters& clusters, std::size_t size, const Effort& effort) {
  std::vector<Merge> merges;
  std::vector<ChainLink> chain;
  while (merges.size() + 1 < size) {
    std::optional<ChainLink> next =
        chain.empty() ? ChainLink{merges.empty() ? 0 : merges.back().a, far_away / 2}
                      : clusters.nearest(chain.back().cluster, chain.back().cost);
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
