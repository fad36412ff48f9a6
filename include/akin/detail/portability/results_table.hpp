// Each application's result on each platform and workload, and its efficiency there.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/numeric/quantile.hpp>
#include <akin/detail/portability/selection.hpp>
#include <akin/detail/profile/run.hpp>

namespace akin::detail::scoring {

struct Workload {
  double size;
  std::string precision;
  std::string input;
  std::string kernel;

  bool operator<(const Workload& other) const {
    return std::tie(size, precision, input, kernel) <
           std::tie(other.size, other.precision, other.input, other.kernel);
  }
};

struct Result {
  double value;       // The median of the repeats.
  const Timing* row;  // One of the repeats.
};

inline double mean_of(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += value;
  return ratio_or_zero(sum, static_cast<double>(values.size()));
}

inline double harmonic_mean(const std::vector<double>& efficiencies, bool skips_zeros) {
  std::vector<double> inverses;
  for (const double efficiency : efficiencies) {
    if (efficiency <= 0 && !skips_zeros) return 0;
    if (efficiency > 0) inverses.push_back(ratio_or_zero(1, efficiency));
  }
  return ratio_or_zero(1, mean_of(inverses));
}

class ResultsTable {
 public:
  ResultsTable(const Selection& selection, const PortabilityOptions& options)
      : has_inputs_{selection.has_inputs}, options_{options} {
    Rows measured;
    for (const Timing* row : selection.rows) {
      entries_[workload_of(*row)][row->platform];
      if (row->value) measured.push_back(row);
    }
    // Sorting brings the repeats together, in far less memory than a map of them would take.
    const auto is_before = [&](const Timing* a, const Timing* b) {
      return key_of(*a) < key_of(*b);
    };
    std::stable_sort(measured.begin(), measured.end(), is_before);
    for (auto first = measured.begin(); first != measured.end();) {
      const auto last = std::find_if(first, measured.end(),
                                     [&](const Timing* row) { return is_before(*first, row); });
      add_repeats({first, last});
      first = last;
    }
  }

  [[nodiscard]] std::string name_of(const Timing& row) const {
    const bool is_plain = has_inputs_ || options_.remove_description || row.description.empty();
    return is_plain ? row.paradigm : row.paradigm + '[' + row.description + ']';
  }

  /// Calls `visit(workload, efficiency, own, best)` for each workload of that size, or of all
  /// sizes. Where the application has no result, the efficiency is zero, and `own` and `best` are
  /// null.
  template <class Visit>
  void for_each_workload(const std::string& name, const std::string& platform,
                         std::optional<double> size, Visit visit) const {
    auto entry = size ? entries_.lower_bound({*size, {}, {}, {}}) : entries_.begin();
    for (; entry != entries_.end() && (!size || entry->first.size == *size); ++entry) {
      const auto entries = entry->second.find(platform);
      if (entries == entry->second.end() || entries->second.results.count(name) == 0) {
        visit(entry->first, 0.0, nullptr, nullptr);
        continue;
      }
      const Result& own = entries->second.results.at(name);
      const Result& best = *entries->second.best;
      visit(entry->first, std::min(own.value, best.value) / std::max(own.value, best.value), &own,
            &best);
    }
  }

  [[nodiscard]] std::vector<double> efficiencies(const std::string& name,
                                                 const std::string& platform,
                                                 std::optional<double> size) const {
    std::vector<double> all;
    for_each_workload(name, platform, size,
                      [&](const Workload&, double efficiency, const Result*, const Result*) {
                        all.push_back(efficiency);
                      });
    return all;
  }

  [[nodiscard]] PortabilityScore score(const std::string& name,
                                       const std::vector<std::string>& platforms,
                                       std::optional<double> size) const {
    PortabilityScore result;
    for (const std::string& platform : platforms)
      result.efficiencies.push_back(mean_of(efficiencies(name, platform, size)));
    result.pp = harmonic_mean(result.efficiencies, options_.non_zero_pp);
    return result;
  }

  [[nodiscard]] std::size_t workloads() const { return entries_.size(); }
  /// Whether timings that count as repeats come from different machines or compilers.
  [[nodiscard]] bool mixes_builds() const { return mixes_builds_; }

 private:
  /// The timings with one key are repeats.
  using Key = std::tuple<double, std::string_view, std::string_view, std::string_view,
                         std::string_view, std::string_view>;

  static Key key_of(const Timing& row) {
    const std::string_view kernel = row.kernel ? row.kernel->name : std::string_view{};
    return {row.size, row.precision, kernel, row.platform, row.paradigm, row.description};
  }

  [[nodiscard]] Workload workload_of(const Timing& row) const {
    return {row.size, row.precision, has_inputs_ ? row.description : "",
            row.kernel ? row.kernel->name : ""};
  }

  void add_repeats(const Rows& repeats) {
    std::vector<double> values;
    for (std::size_t i = 0; i < repeats.size(); ++i) {
      values.push_back(repeats[i]->value.value_or(0));
      if (i == 0) continue;
      mixes_builds_ = mixes_builds_ || build_of(*repeats[i - 1]) != build_of(*repeats[i]);
      require_same_parameters(*repeats[i - 1], *repeats[i]);
    }
    const Result result{median(values), repeats.back()};
    Entries& entries = entries_[workload_of(*result.row)][result.row->platform];
    Result& kept = entries.results.emplace(name_of(*result.row), result).first->second;
    if (is_better(result, kept)) kept = result;
    if (!entries.best || is_better(result, *entries.best)) entries.best = result;
  }

  static std::string build_of(const Timing& row) {
    if (!row.kernel || !row.kernel->origin) return "";
    const Origin& origin = *row.kernel->origin;
    return origin.machine + origin.compiler + describe(metadata_under(origin, {build_prefix}));
  }

  static void require_same_parameters(const Timing& a, const Timing& b) {
    if (!a.kernel || !a.kernel->origin || !b.kernel || !b.kernel->origin) return;
    const auto changes = changed_parameters(*a.kernel->origin, *b.kernel->origin);
    if (changes.empty()) return;
    fail("two runs of {} on {} are different experiments, so they are not pooled: {}", a.paradigm,
         a.platform, listed(changes, 3));
  }

  /// The results of all applications for one workload on one platform.
  struct Entries {
    std::map<std::string, Result> results;  // By application.
    std::optional<Result> best;
  };

  [[nodiscard]] bool is_better(const Result& a, const Result& b) const {
    return options_.higher_is_better ? a.value > b.value : a.value < b.value;
  }

  bool has_inputs_;
  bool mixes_builds_ = false;
  const PortabilityOptions& options_;
  std::map<Workload, std::map<std::string, Entries>> entries_;  // By workload and platform.
};

}  // namespace akin::detail::scoring
