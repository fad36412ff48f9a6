// Builds the tree of a Caliper file's regions, and turns it into kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/metrics.hpp>
#include <akin/detail/profile/kernel_list.hpp>
#include <akin/detail/support/file_limits.hpp>

namespace akin::detail::caliper {

/// The values of one record.
struct Reading {
  std::map<Meaning, double> values;
  Counts topdown;

  [[nodiscard]] double value_or(Meaning meaning, double fallback) const {
    const auto found = values.find(meaning);
    return found == values.end() ? fallback : found->second;
  }
};

class RegionTree {
 public:
  /// The index of the root, which represents everything outside all regions.
  static constexpr std::size_t root = 0;

  /// Returns the index of the region `name` inside `parent`, and creates it if it is new.
  std::size_t child(std::size_t parent, const std::string& name) {
    const auto [place, is_new] = children_.emplace(std::pair{parent, name}, regions_.size());
    if (!is_new) return place->second;
    limits::region_depth.check(regions_[parent].depth + 1);
    limits::regions.check(regions_.size());
    regions_.push_back({name, parent, regions_[parent].depth + 1, {}});
    return place->second;
  }

  /// Appends the path of `inner` to that of `outer`, and returns the resulting region. A record has
  /// one path for the process's regions and one for the thread's.
  std::size_t graft(std::size_t outer, std::size_t inner) {
    if (outer == root) return inner;
    std::vector<std::string> names;
    for (; inner != root; inner = regions_[inner].parent) names.push_back(regions_[inner].name);
    for (auto name = names.rbegin(); name != names.rend(); ++name) outer = child(outer, *name);
    return outer;
  }

  void add(std::size_t region, Reading reading) {
    if (region == root || (reading.values.empty() && reading.topdown.empty())) return;
    if (!reading.values.empty()) time_ = std::min(time_, reading.values.begin()->first);
    regions_[region].readings.push_back(std::move(reading));
  }

  /// Returns one kernel per name. Regions with almost no self time only group others, and are left
  /// out.
  [[nodiscard]] std::vector<Kernel> kernels() const {
    constexpr double least_self_share = 0.01;
    const std::vector<Times> times = region_times();
    std::vector<Kernel> parts;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      if (!regions_[i].readings.empty()) parts.push_back(kernel_of(regions_[i], times[i]));
    }
    std::vector<Kernel> kernels;
    for (Kernel& kernel : added_by_name(parts)) {
      if (kernel.seconds < least_self_share * kernel.inclusive_seconds) continue;
      kernels.push_back(std::move(kernel));
    }
    return kernels;
  }

 private:
  struct Region {
    std::string name;
    std::size_t parent;
    std::size_t depth;
    std::vector<Reading> readings;
  };

  struct Times {
    double recorded = 0;
    double children = 0;
    double self = 0;
  };

  [[nodiscard]] double seconds_of(const Reading& reading) const {
    return is_time(time_) ? reading.value_or(time_, 0) : 0;
  }

  /// Returns each region's times. Either self or inclusive time is read, and the other is derived
  /// from it, so the two always agree.
  [[nodiscard]] std::vector<Times> region_times() const {
    std::vector<Times> times(regions_.size());
    for (std::size_t i = regions_.size() - 1; i != root; --i) {  // children follow their parents
      Times& own = times[i];
      for (const Reading& reading : regions_[i].readings) own.recorded += seconds_of(reading);
      own.self = is_inclusive(time_) ? std::max(0.0, own.recorded - own.children) : own.recorded;
      times[regions_[i].parent].children += own.self + own.children;
    }
    return times;
  }

  [[nodiscard]] bool is_within_itself(const Region& region) const {
    for (std::size_t at = region.parent; at != root; at = regions_[at].parent) {
      if (regions_[at].name == region.name) return true;
    }
    return false;
  }

  [[nodiscard]] Kernel kernel_of(const Region& region, const Times& times) const {
    Batch batch{0, times.self, {}};
    for (const Reading& reading : region.readings) {
      constexpr double shortest = 1e-9;  // so that a region that took no time keeps its values
      const double seconds = times.self * ratio_or_zero(seconds_of(reading), times.recorded);
      add_reading(batch, reading, is_time(time_) ? std::max(seconds, shortest) : 1);
    }
    Kernel kernel;
    kernel.name = region.name;
    kernel.calls = batch.calls;
    kernel.seconds = times.self;
    if (!is_within_itself(region)) kernel.inclusive_seconds = times.self + times.children;
    if (region.parent != root) kernel.parents.push_back(regions_[region.parent].name);
    kernel.batches.push_back(std::move(batch));
    return kernel;
  }

  static void add_reading(Batch& batch, const Reading& reading, double weight) {
    // Times are totals over ranks, while repetitions are those of one rank.
    const double repetitions =
        reading.value_or(Meaning::repetitions, 0) * reading.value_or(Meaning::ranks, 1);
    batch.calls += repetitions > 0 ? repetitions : reading.value_or(Meaning::calls, 0);
    for (const auto& [meaning, count] : {std::pair{Meaning::flops_per_repetition, flops_count},
                                         std::pair{Meaning::bytes_per_repetition, bytes_count}}) {
      if (repetitions <= 0 || reading.values.count(meaning) == 0) continue;
      batch.counts[count] += repetitions * reading.values.at(meaning);
    }
    for (const auto& [feature, share] : reading.topdown) {
      batch.counts[feature] += weight * share;
      batch.counts[feature + weight_suffix] += weight;
    }
  }

  std::vector<Region> regions_{{"", root, 0, {}}};
  std::map<std::pair<std::size_t, std::string>, std::size_t> children_;
  Meaning time_ = Meaning::other;  // the most preferred kind of time that any record has
};

}  // namespace akin::detail::caliper
