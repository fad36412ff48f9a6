// The sentences at the top of the report.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/coverage.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/page/neighbours.hpp>
#include <akin/detail/show/limit_text.hpp>
#include <akin/detail/show/ranks_text.hpp>

namespace akin::detail::html {

/// Nothing if there are no times.
inline std::string of_the_time(double share) {
  return share > 0 ? fmt::format(" ({} of the time)", percent_text(share)) : "";
}

inline void say_kinds(Page& page, const Cast& cast) {
  const Clustering& clustering = cast.clustering;
  const std::string all = counted(clustering.kernels.size(), "kernel");
  page.say(clustering.k > 1 ? fmt::format("{} fall into {} kinds.", all, clustering.k)
                            : all + " don't fall into clear kinds.");
  std::vector<std::pair<double, const Cluster*>> by_share;
  for (const Cluster& cluster : clustering.clusters) {
    double share = 0;
    for (const std::string& name : cluster.kernels) share += cast.share_of(name);
    if (clustering.k > 1) by_share.emplace_back(share, &cluster);
  }
  std::stable_sort(by_share.begin(), by_share.end(),
                   [](auto a, auto b) { return a.first > b.first; });
  for (const auto& [share, cluster] : by_share) {
    const std::size_t size = cluster->kernels.size();
    page.say(element("b", cluster->name) + of_the_time(share) + ": " +
             (size > 1 ? counted(size, "kernel") + ", such as " : "only ") +
             link_to(cast, cluster->typical) + ".");
  }
}

inline void say_longest(Page& page, const Cast& cast, const Match* match) {
  const std::string& name = cast.kernels().front()->name;
  if (cast.share_of(name) <= 0) return;
  Markup sentence =
      "The longest kernel is " + link_to(cast, name) + of_the_time(cast.share_of(name)) + ".";
  if (const Limit found = limit(cast[name]); found.name != unknown_limit) {
    sentence = sentence + " Its limit is " + Markup{limit_sentence(found)} + ".";
  }
  if (match != nullptr && match->close) {
    sentence = sentence + " It is most like " + link_to(cast, match->nearest.front().name) +
               fmt::format(" (similarity {:.2f}).", match->nearest.front().similarity);
  } else if (match != nullptr) {
    sentence = sentence + " No other is like it.";
  }
  page.say(sentence);
}

inline void say_coverage(Page& page, const Cast& cast, const Coverage& coverage) {
  Markup sentence =
      fmt::format("The proxy covers {} of the time.", percent_text(coverage.covered_time_share));
  for (const CoveredKernel& kernel : coverage.kernels) {
    if (kernel.covered || !kernel.nearest) continue;
    sentence = sentence + " The longest kernel that it misses is " + link_to(cast, kernel.name) +
               of_the_time(kernel.time_share) + ".";
    break;
  }
  page.say(sentence);
}

inline void say_changes(Page& page, const Cast& cast, const Diff& diff) {
  Markup sentence = "Since the baseline, " + diff_summary(diff) + '.';
  for (const KernelDiff& kernel : diff.kernels) {
    if (kernel.character != Verdict::changed) continue;
    sentence = sentence + " The longest that changed is " + link_to(cast, kernel.name) + ": " +
               movement_words(kernel.moved) + ".";
    break;
  }
  page.say(sentence);
}

inline void say_sizes(Page& page, const SizeStability& stability, double largest) {
  std::size_t stable = 0;
  double needed = 0;
  for (const KernelSizes& kernel : stability.kernels) {
    stable += kernel.stable_from ? 1 : 0;
    needed = std::max(needed, kernel.stable_from.value_or(0));
  }
  const std::string all = counted(stability.kernels.size(), "kernel");
  page.say((stable == 0 ? fmt::format("None of {} has settled by the largest size.", all)
                        : fmt::format("The features of {} of {} stay put from size {:.12g} on.",
                                      stable, all, needed)) +
           fmt::format(" The rest of this page is for size {:.12g}.", largest));
}

inline void say_ranks(Page& page, const Cast& cast, const Ranks& ranks) {
  if (ranks.kernels.empty()) return;
  std::set<std::size_t> unlike;
  std::size_t most_alike = 0;
  for (const UnlikeRank& rank : ranks.unlike) {
    unlike.insert(rank.rank);
    most_alike = std::max(most_alike, rank.among);
  }
  const std::string count = most_alike > unlike.size() ? fmt::format("{} or more are", most_alike)
                            : unlike.size() > 1        ? fmt::format("{} are", unlike.size())
                            : unlike.empty()           ? "none is"
                                                       : "one is";
  const KernelBalance worst = by_waiting(ranks.kernels).front();
  page.say(
      fmt::format("Of {} ranks, {} unlike the rest. Imbalance costs most in ", ranks.size, count) +
      link_to(cast, worst.kernel) +
      fmt::format(", where rank {} takes {} more than the mean.", worst.slowest_rank,
                  percent_text(worst.imbalance())));
}

}  // namespace akin::detail::html
