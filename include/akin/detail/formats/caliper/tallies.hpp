// Adds up a Caliper file's records by rank and region. So a long trace takes no more memory than a
// profile of the same regions.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <akin/detail/formats/caliper/snapshot.hpp>

namespace akin::detail::caliper {

/// The work of one visit to a region, as the RAJA Performance Suite declares it.
struct DeclaredWork {
  double repetitions;
  std::optional<double> flops;  // of one repetition
  std::optional<double> bytes;  // of one repetition
  double ranks;                 // the number of ranks that the record holds
};

/// The sums of one region's records on one rank.
struct Tally {
  std::map<Measure, std::array<double, form_count>> sums;
  /// This is the first record's, since the suite's later passes keep the values of another kernel.
  std::optional<DeclaredWork> work;
  double records_with_work = 0;
  Counts topdown;     // shares times their records' weights, with those weights
  double weight = 0;  // of all records, with or without shares
};

/// The tallies of one rank, by region.
using RankTallies = std::map<std::size_t, Tally>;

/// Returns the quantity that a GPU activity's duration counts as, given the activity's kind. Page
/// migrations happen within kernels, and markers and barriers only wait, so those don't count.
inline Quantity quantity_of_activity(std::string_view activity) {
  const std::string kind = lower_case(activity);
  if (kind.empty() || has_part(kind, "kernel")) return Quantity::gpu_time;
  const bool moves_data = has_part(kind, "copy") || has_part(kind, "memcpy") ||
                          has_part(kind, "memset") || has_part(kind, "fill");
  return moves_data ? Quantity::copy_time : Quantity::other;
}

struct Tallies {
  RegionTree regions;
  /// Records that name no rank are under the key that is nothing.
  std::map<std::optional<std::size_t>, RankTallies> by_rank;
  std::map<Measure, Form> forms;  // the most preferred form that any record has
  bool has_topdown = false;
  double longest_time_without_unit = 0;
  bool are_those_times_whole = true;

  [[nodiscard]] bool has(Quantity quantity) const { return forms.count({quantity}) != 0; }
  [[nodiscard]] bool has_gpu_times() const {
    return has(Quantity::gpu_time) || has(Quantity::copy_time);
  }

  void add(const Snapshot& snapshot) {
    const std::optional<double> seconds = snapshot.in_any_form(Quantity::host_time);
    if (snapshot.has_time_without_unit) {
      longest_time_without_unit = std::max(longest_time_without_unit, *seconds);
      are_those_times_whole = are_those_times_whole && std::floor(*seconds) == *seconds;
    }
    if (snapshot.values.empty() && snapshot.topdown.empty()) return;
    const std::size_t region = region_of(snapshot);
    if (region == RegionTree::root) return;
    Tally& tally = by_rank[rank_of(snapshot)][region];
    add_sums(tally, snapshot);
    add_work(tally, snapshot);
    constexpr double shortest = 1e-9;  // so that a record that took no time keeps its shares
    const double weight = std::max(seconds.value_or(0), shortest);
    tally.weight += weight;
    for (const auto& [feature, share] : snapshot.topdown) {
      tally.topdown[feature] += weight * share * snapshot.to_share;
      tally.topdown[feature + weight_suffix] += weight;
      has_topdown = true;
    }
  }

 private:
  static std::optional<std::size_t> rank_of(const Snapshot& snapshot) {
    constexpr double most = 1e9;
    const auto rank = parse_number<double>(trimmed(snapshot.context.rank));
    if (!rank || !is_finite(*rank) || *rank < 0 || *rank >= most) return std::nullopt;
    return static_cast<std::size_t>(*rank);
  }

  /// A GPU kernel or a sample outside all of the program's regions gets a region with its
  /// function's name. So a program without annotations has kernels too.
  std::size_t region_of(const Snapshot& snapshot) {
    const Context& context = snapshot.context;
    std::size_t caller = snapshot.region;
    if (!context.gpu_kernel.empty()) {
      while (regions.is_gpu_api(caller, true)) caller = regions[caller].parent;
    }
    if (caller != RegionTree::root) return snapshot.region;
    for (const std::string_view function :
         {context.gpu_kernel, context.sampled_function, context.calling_function}) {
      if (!function.empty()) return regions.child(RegionTree::root, std::string{function});
    }
    return snapshot.region;
  }

  void add_sums(Tally& tally, const Snapshot& snapshot) {
    const bool is_of_gpu = snapshot.in_any_form(Quantity::gpu_time).has_value();
    const Quantity activity = quantity_of_activity(snapshot.context.activity);
    for (const auto& [key, value] : snapshot.values) {
      auto [measure, form] = key;
      Quantity& quantity = measure.quantity;
      if (quantity == Quantity::gpu_time) quantity = activity;
      if (quantity == Quantity::count && is_of_gpu)
        quantity = activity == Quantity::gpu_time ? Quantity::launches : Quantity::other;
      if (quantity > Quantity::visits) continue;  // The later quantities don't add up.
      tally.sums[measure][static_cast<std::size_t>(form)] += value;
      Form& preferred = forms.emplace(measure, form).first->second;
      preferred = std::min(preferred, form);
    }
  }

  static void add_work(Tally& tally, const Snapshot& snapshot) {
    const double repetitions = snapshot.value(Quantity::repetitions).value_or(0);
    if (repetitions <= 0) return;
    ++tally.records_with_work;
    if (tally.work) return;
    tally.work = DeclaredWork{repetitions, snapshot.value(Quantity::flops_per_repetition),
                              snapshot.value(Quantity::bytes_per_repetition), snapshot.ranks()};
  }
};

}  // namespace akin::detail::caliper
