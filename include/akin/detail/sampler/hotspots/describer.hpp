// Turns the sites of a kernel's samples into its hot spots and its parts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/profile/hotspots.hpp>
#include <akin/detail/sampler/hotspots/sites.hpp>
#include <akin/detail/sampler/symbols/symbols.hpp>
#include <akin/model/error.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::sampler {

class Describer {
 public:
  explicit Describer(Symbols& symbols) : symbols_{symbols} {}

  /// Returns the hottest lines, as shares of `seconds`. Waiting in OpenMP or MPI is not among them.
  std::vector<Hotspot> hotspots_of(const Sites& sites, double seconds) {
    HotspotSums sums;
    for (const auto& [site, time] : sites.times) {
      const SiteFacts& facts = symbols_.facts_at(site);
      if (facts.function->role == Role::waiting) continue;
      Hotspot spot = facts.line;
      spot.share = 1;
      sums.add(spot, time.seconds);
    }
    return sums.hottest(seconds);
  }

  /// Sets the kernel's hot spots and parts.
  void describe(Kernel& kernel, const Sites& sites) {
    const double seconds = sites.seconds() + sites.waiting_seconds;
    kernel.hotspots = hotspots_of(sites, seconds);
    kernel.parts = parts_of(sites, seconds, seconds_on_cpu(kernel, sites));
    note_modules(sites);
  }

  /// Notes which files the sites lie in, for `warnings`. `describe` does this itself.
  void note_modules(const Sites& sites) {
    for (const auto& [site, time] : sites.times) {
      all_seconds_ += time.seconds;
      const SiteFacts& facts = symbols_.facts_at(site);
      const Function& function = *facts.function;
      if (facts.module == nullptr || function.role == Role::runtime ||
          function.role == Role::waiting)
        continue;
      const Module& module = *facts.module;
      if (module.is_missing()) {
        missing_[module.name()] += time.seconds;
      } else if (function.symbol.name.empty() && module.is_stripped()) {
        stripped_[module.name()] += time.seconds;
      }
    }
  }

  /// Returns a warning if files that had a notable share of the time could not be read.
  [[nodiscard]] std::optional<Warning> missing_code() const {
    return warning_on(
        missing_, "missing_code",
        "the file was deleted, changed or unreadable, so its functions aren't told apart; leave "
        "it in place until the run ends");
  }

  /// Returns that warning, and one for files that are stripped.
  [[nodiscard]] std::vector<Warning> warnings() const {
    std::vector<Warning> all;
    if (auto missing = missing_code()) all.push_back(std::move(*missing));
    auto stripped = warning_on(
        stripped_, "no_symbols",
        "the file is stripped, so some functions are named by their offsets, which change with "
        "each build; build it with -g and don't strip it, or install its debug package");
    if (stripped) all.push_back(std::move(*stripped));
    return all;
  }

 private:
  using SecondsByFile = std::map<std::string, double>;

  std::optional<Warning> warning_on(const SecondsByFile& files, const char* code,
                                    std::string_view rest) const {
    constexpr double least_share = 0.01;
    std::vector<std::string> names;
    for (const auto& [name, seconds] : files) {
      if (seconds >= least_share * all_seconds_) names.push_back(name);
    }
    if (names.empty()) return std::nullopt;
    return Warning{code, fmt::format("{}: {}", listed(names, 5), rest)};
  }

  /// Returns the time that a kernel's parts share out. That is the kernel's own, which is exact,
  /// unless its samples show that it spent some of it asleep or in Linux.
  static double seconds_on_cpu(const Kernel& kernel, const Sites& sites) {
    const double noise = ratio_or_zero(3, std::sqrt(sites.samples()));
    return std::min(kernel.seconds, (1 + noise) * (sites.seconds() + sites.waiting_seconds));
  }

  const std::string& nest_at(const Site& site) { return *symbols_.facts_at(site, true).nest; }

  std::vector<Kernel> parts_of(const Sites& sites, double sampled_seconds, double kernel_seconds) {
    constexpr double least_share = 0.02;
    constexpr double least_samples = 3;
    constexpr std::size_t most_parts = 12;
    constexpr std::size_t most_hotspots_of_part = 5;
    std::map<std::string, Sites> nests;
    for (const auto& [site, time] : sites.times) {
      if (symbols_.facts_at(site).function->role != Role::waiting)
        nests[nest_at(site)].add(site, time);
    }
    if (nests.size() < 2) return {};
    for (const Sites::Walk& walk : sites.walks) nests[nest_at(walk.site)].walks.push_back(walk);
    std::vector<Kernel> parts;
    for (const auto& [name, own] : nests) {
      const double seconds = own.seconds();
      const double samples = own.samples();
      if (seconds < least_share * sampled_seconds || samples < least_samples) continue;
      Kernel& part = parts.emplace_back();
      part.name = name;
      part.seconds = part.inclusive_seconds = kernel_seconds * seconds / sampled_seconds;
      part.hotspots = hotspots_of(own, seconds);
      part.hotspots.resize(std::min(part.hotspots.size(), most_hotspots_of_part));
      part.batches = batches_of(own.walks, samples, part.seconds);
    }
    std::sort(parts.begin(), parts.end(),
              [](const Kernel& a, const Kernel& b) { return a.seconds > b.seconds; });
    parts.resize(parts.size() < 2 ? 0 : std::min(parts.size(), most_parts));
    return parts;
  }

  /// Returns the counts of the `sampled` set, for which the walks share out the part's samples.
  static std::vector<Batch> batches_of(const own::Vector<Sites::Walk>& walks, double samples,
                                       double seconds) {
    constexpr std::size_t least_walks = 4;
    if (samples < least_work_samples || walks.size() < least_walks) return {};
    double all_weights = 0;
    for (const Sites::Walk& walk : walks) all_weights += walk.found.weight;
    const auto features = scores_of(OperationCounts{});
    std::vector<Batch> batches(std::min(walks.size(), batch_count));
    for (std::size_t i = 0; i < walks.size(); ++i) {
      const WalkScores& found = walks[i].found;
      const double weight = samples * found.weight / all_weights;
      Batch& batch = batches[i % batches.size()];
      batch.seconds += seconds * weight / samples;
      batch.counts[work_samples] += weight;
      for (std::size_t j = 0; j < features.size(); ++j)
        batch.counts[std::string{features[j].feature}] += weight * found.scores[j];
      if (!found.working_set) continue;
      batch.counts[sized_samples] += weight;
      batch.counts["sampled.working_set"] += weight * *found.working_set;
    }
    for (Batch& batch : batches) shorten(batch.counts, &batch == &batches.front());
    return batches;
  }

  /// Parts would otherwise be most of a profile's file. The first batch keeps its zeros, which tell
  /// a feature of zero from one that is missing.
  static void shorten(Counts& counts, bool keeps_zeros) {
    constexpr double steps = 1e3;
    for (auto count = counts.begin(); count != counts.end();) {
      count->second = std::round(count->second * steps) / steps;
      count = count->second == 0 && !keeps_zeros ? counts.erase(count) : std::next(count);
    }
  }

  Symbols& symbols_;
  double all_seconds_ = 0;
  SecondsByFile missing_, stripped_;
};

}  // namespace akin::detail::sampler
