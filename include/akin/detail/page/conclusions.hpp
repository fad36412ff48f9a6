// The conclusions at the top of the HTML report, as sentences.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/coverage.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/detail/coverage/report/words.hpp>
#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/page/neighbours.hpp>
#include <akin/detail/show/limit_text.hpp>
#include <akin/detail/show/ranks_text.hpp>

namespace akin::detail::html {

/// Returns a phrase such as " (12.0% of the run)", or nothing if the profile has no times.
inline std::string of_the_time(double share, const char* whole) {
  return share > 0 ? fmt::format(" ({} of {})", percent_text(share), whole) : "";
}

inline std::string of_the_time(const KernelIndex& index, double share) {
  return of_the_time(share, whole_of_shares(index.whole().is_known()));
}

/// Says how many clusters there are, and describes each, the one with the most time first.
inline void say_kinds(Page& page, const KernelIndex& index) {
  const Clustering& clustering = index.clustering;
  const std::string all = counted(clustering.kernels.size(), "kernel");
  page.say(clustering.k > 1 ? fmt::format("{} fall into {} kinds.", all, clustering.k)
                            : all + " don't fall into clear kinds.");
  std::vector<std::pair<double, const Cluster*>> by_share;
  for (const Cluster& cluster : clustering.clusters) {
    double share = 0;
    for (const std::string& name : cluster.kernels) share += index.share_of(name);
    if (clustering.k > 1) by_share.emplace_back(share, &cluster);
  }
  std::stable_sort(by_share.begin(), by_share.end(),
                   [](auto a, auto b) { return a.first > b.first; });
  for (const auto& [share, cluster] : by_share) {
    const std::size_t size = cluster->kernels.size();
    page.say(element("b", cluster->name) + of_the_time(index, share) + ": " +
             (size > 1 ? counted(size, "kernel") + ", such as " : "only ") +
             link_to(index, cluster->typical) + ".");
  }
}

/// Describes the longest-running kernel. `match` is its match, or null if it has none.
inline void say_longest(Page& page, const KernelIndex& index, const Match* match) {
  const std::string& name = index.kernels().front()->name;
  if (index.share_of(name) <= 0) return;
  Markup sentence = "The longest kernel is " + link_to(index, name) +
                    of_the_time(index, index.share_of(name)) + ".";
  if (const Limit found = limit(index[name]); found.name != unknown_limit) {
    sentence = sentence + " Its limit is " + Markup{limit_sentence(found)} + ".";
  }
  if (match != nullptr && match->close) {
    sentence = sentence + " It is most like " + link_to(index, match->nearest.front().name) +
               fmt::format(" (similarity {:.2f}).", match->nearest.front().similarity);
  } else if (match != nullptr) {
    sentence = sentence + " No other is like it.";
  }
  page.say(sentence);
}

/// Says how much of the run belongs to no kernel, if that is much.
inline void say_outside(Page& page, const WholeRun& whole) {
  std::string parts;
  const auto add = [&](double share, const char* name) {
    if (share >= notable_outside_share)
      append_item(parts, fmt::format("{} is {}", percent_text(share), name), ", and ");
  };
  add(whole.outside_share, whole.outside_name);
  add(whole.waiting_share, waiting_outside_name);
  if (!parts.empty()) page.say("Of the run, " + parts + '.');
}

inline void say_coverage(Page& page, const KernelIndex& index, const Coverage& coverage) {
  Markup sentence =
      fmt::format("The proxy covers {} of {}.", percent_text(coverage.covered_time_share),
                  whole_of_shares(coverage));
  for (const CoveredKernel& kernel : coverage.kernels) {
    if (kernel.covered || !kernel.nearest) continue;
    sentence =
        sentence + (kernel.has_time ? " The longest kernel that it misses is " : " It misses ") +
        link_to(index, kernel.name) +
        (kernel.has_time ? of_the_time(kernel.time_share, whole_of_shares(coverage)) : "") + ".";
    break;
  }
  for (const std::string& more : outside_sentences(coverage))
    sentence = sentence + " " + more + ".";
  page.say(sentence);
}

inline void say_changes(Page& page, const KernelIndex& index, const Diff& diff) {
  Markup sentence = "Since the baseline, " + diff_summary(diff) + '.';
  for (const KernelDiff& kernel : diff.kernels) {
    if (kernel.character != Verdict::changed) continue;
    sentence = sentence + " The longest that changed is " + link_to(index, kernel.name) + ": " +
               character_movement_words(kernel) + ".";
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

inline void say_ranks(Page& page, const KernelIndex& index, const Ranks& ranks) {
  if (ranks.kernels.empty()) return;
  std::set<std::size_t> unlike;
  std::size_t most_alike = 0;
  for (const UnlikeRank& rank : ranks.unlike) {
    unlike.insert(rank.rank);
    most_alike = std::max(most_alike, rank.among);
  }
  std::string count = unlike.empty() ? "none is" : "one is";
  if (unlike.size() > 1) count = fmt::format("{} are", unlike.size());
  if (most_alike > unlike.size()) count = fmt::format("{} or more are", most_alike);
  const KernelBalance worst = by_waiting(ranks.kernels).front();
  if (worst.most_seconds <= 0)
    return page.say(fmt::format("Of {} ranks, {} unlike the rest.", ranks.size, count));
  page.say(
      fmt::format("Of {} ranks, {} unlike the rest. Imbalance costs most in ", ranks.size, count) +
      link_to(index, worst.kernel) +
      fmt::format(", where rank {} takes {} more than the mean.", worst.slowest_rank,
                  percent_text(worst.imbalance())));
}

}  // namespace akin::detail::html
