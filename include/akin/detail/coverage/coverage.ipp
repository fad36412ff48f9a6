// Implements `coverage`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/coverage.hpp>

#include <akin/detail/compare/parallel.hpp>
#include <akin/detail/coverage/representatives.hpp>
#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/profile/whole_run.hpp>

namespace akin::detail {

struct TimeShares {
  std::map<std::string_view, double> shares;
  std::set<std::string_view> untimed;  // The kernels that have no time.
};

/// Returns each kernel's share of the time. If the first set that is compared is a GPU's, that is
/// the time on the GPU, since a scope that only launches kernels takes next to no time itself.
/// Adds its warnings and the shares outside the kernels to `result`.
inline TimeShares time_shares(const Profile& profile, const Axes& axes, Coverage& result) {
  std::vector<Warning>& warnings = result.warnings;
  const bool is_on_gpu = traits_of(*axes.front().set).device == Device::gpu;
  const auto repetitions = repetitions_in(profile.runs());
  std::map<std::string_view, double> seconds;
  const auto working = working_seconds(profile);
  std::set<std::string_view> untimed;
  bool has_times = false;
  for (const Kernel& kernel : profile.kernels()) {
    const double on_gpu =
        is_on_gpu ? count_or_zero(mean_counts(repetitions.at(kernel.name)), gpu_seconds) : 0;
    const double time =
        on_gpu > 0 ? on_gpu : self_seconds(kernel).value_or(working.at(kernel.name));
    seconds[kernel.name] = time;
    if (time > 0) has_times = true;
    if (time <= 0 && !has_time(kernel)) untimed.insert(kernel.name);
  }
  if (!has_times) {
    warnings.push_back({"no_times", "the kernels have no times, so each counts alike"});
    for (auto& kernel : seconds) {
      kernel.second = 1;
      untimed.insert(kernel.first);
    }
  } else if (!untimed.empty()) {
    warnings.push_back({"missing_times", "the shares leave out kernels that have no time: " +
                                             listed(std::vector(untimed.begin(), untimed.end()))});
  }
  auto shares = shares_of(std::move(seconds));
  // Whoever picks some kernels asks about those alone. No proxy has to stand for waiting.
  if (const WholeRun whole{profile};
      whole.is_known() && !whole.is_subset && has_times && !is_on_gpu) {
    const double outside = ratio_or_zero(whole.outside_share, 1 - whole.waiting_share);
    for (auto& kernel : shares) kernel.second *= std::max(1 - outside, 0.0);
    result.outside_time_share = outside;
    result.outside_name = whole.outside_name;
    result.waiting_time_share = whole.waiting_share;
  }
  return {std::move(shares), std::move(untimed)};
}

/// Fills in each kernel's nearest reference. Returns, for each kernel, the references that are
/// close to it, numbered from the first reference.
inline std::vector<SetCover::List> find_close(const Population& population,
                                              const CoverageOptions& options,
                                              std::vector<CoveredKernel>& kernels) {
  constexpr std::size_t most_pairs = 50'000'000;
  const std::size_t first = population.first_reference();
  const std::size_t references = population.members().size() - first;
  if (first * references > most_pairs) {
    fail("coverage stores pairs of kernels, and takes up to {}, not {}; match has no limit",
         most_pairs, first * references);
  }
  std::vector<SetCover::List> close(first);
  in_parallel(options, "matching", first, [&](std::size_t kernel) {
    std::pair<double, std::uint32_t> nearest;
    for (std::uint32_t i = 0; i < references; ++i) {
      const double distance = population.distance(kernel, first + i);
      if (i == 0 || distance < nearest.first) nearest = {distance, i};
      if (similarity_at(distance) >= options.least_similarity) close[kernel].push_back(i);
    }
    kernels[kernel].covered = !close[kernel].empty();
    kernels[kernel].nearest = population.members()[first + nearest.second].kernel->name;
    kernels[kernel].similarity = similarity_at(nearest.first);
  });
  return close;
}

/// Returns the names of the references that are close to no kernel.
inline std::vector<std::string> unused_references(const Population& population,
                                                  const std::vector<SetCover::List>& close) {
  std::vector<bool> is_used(population.members().size() - close.size());
  for (const SetCover::List& references : close) {
    for (const std::uint32_t reference : references) is_used[reference] = true;
  }
  std::vector<std::string> unused;
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    if (!is_used[i]) unused.push_back(population.members()[close.size() + i].kernel->name);
  }
  return unused;
}

}  // namespace akin::detail

namespace akin {

AKIN_API Coverage coverage(const Profile& application, const Profile& by,
                           const CoverageOptions& options) {
  using namespace detail;
  require_share("the least similarity", options.least_similarity);
  const Population population{application, &by, options};
  Coverage result;
  static_cast<Basis&>(result) = population.basis();
  result.least_similarity = options.least_similarity;
  const auto [share_of, untimed] = time_shares(application, population.axes(), result);
  std::vector<double> shares;
  for (std::size_t i = 0; i < population.first_reference(); ++i) {
    const std::string& name = population.members()[i].kernel->name;
    shares.push_back(share_of.at(name));
    result.kernels.push_back({name, shares.back(), false, {}, {}});
  }
  const std::vector<SetCover::List> close = find_close(population, options, result.kernels);
  for (const Skipped& kernel : result.skipped) {
    if (kernel.is_reference) continue;
    result.kernels.push_back({kernel.name, share_of.at(kernel.name), false, {}, {}});
    result.unknown_time_share += share_of.at(kernel.name);
  }
  for (CoveredKernel& kernel : result.kernels) {
    kernel.has_time = untimed.count(kernel.name) == 0;
    if (kernel.covered) result.covered_time_share += kernel.time_share;
  }
  result.covered_time_share = std::min(result.covered_time_share, 1.0);
  std::stable_sort(result.kernels.begin(), result.kernels.end(),
                   [](const auto& a, const auto& b) { return a.time_share > b.time_share; });
  result.unused = unused_references(population, close);

  const SetCover cover{close, population.members().size() - close.size()};
  result.representatives =
      RepresentativeChoice{population, close, shares, cover.sets()}.representatives();
  if (!cover.is_fewest()) {
    result.warnings.push_back(
        {"not_fewest", "the search was cut short, so fewer representatives may do"});
  }
  return result;
}

}  // namespace akin
