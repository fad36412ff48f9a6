// Pennycook's performance portability, Φ, with the conventions of ppbcc's P3 analysis.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/portability.hpp>

#include <akin/detail/portability/complexity.hpp>
#include <akin/detail/portability/shortfalls.hpp>
#include <akin/detail/support/close_names.hpp>

namespace akin::detail::scoring {

/// Combines the scores of the single sizes by the options' rule.
inline PortabilityScore over_sizes(const std::vector<PortabilityScore>& by_size,
                                   const PortabilityOptions& options) {
  const auto reduced = [&](auto value_of) {
    std::vector<double> values;
    values.reserve(by_size.size());
    for (const PortabilityScore& score : by_size) values.push_back(value_of(score));
    if (options.size_rule == SizeRule::average) return mean_of(values);
    return quantile(values, options.size_rule == SizeRule::best ? 1 : 0);
  };
  PortabilityScore result;
  for (std::size_t i = 0; i < by_size.front().efficiencies.size(); ++i)
    result.efficiencies.push_back(
        reduced([&](const PortabilityScore& score) { return score.efficiencies[i]; }));
  result.pp = options.average_over == AverageOver::efficiency
                  ? harmonic_mean(result.efficiencies, options.non_zero_pp)
                  : reduced([](const PortabilityScore& score) { return score.pp; });
  return result;
}

/// Scores all applications of one problem.
class Scorer {
 public:
  Scorer(const Timings& data, const PortabilityOptions& options)
      : selection_{data.timings, options},
        table_{selection_, options},
        complexities_{data.code, selection_.problem, options.complexity_metric_absolute},
        size_{options.size},
        result_{selection_.problem,    options, {}, {},
                selection_.has_inputs, true,    {}, selection_.warnings},
        has_code_{!data.code.empty()} {}

  Portability run() && {
    constexpr std::size_t most_results = 20'000'000;
    std::set<std::string> names;
    std::set<std::string> platforms;
    std::set<double> sizes;
    for (const Timing* row : size_ ? selection_.of_size(*size_) : selection_.rows) {
      names.insert(table_.name_of(*row));
      platforms.insert(row->platform);
      result_.values_are_seconds &= row->is_seconds;
    }
    for (const Timing* row : selection_.rows) sizes.insert(row->size);
    if (names.size() * platforms.size() * table_.workloads() > most_results) {
      fail("{} applications on {} platforms and {} workloads are over the limit of {} results",
           names.size(), platforms.size(), table_.workloads(), most_results);
    }
    result_.platforms.assign(platforms.begin(), platforms.end());
    result_.sizes.assign(sizes.begin(), sizes.end());
    for (const std::string& name : names) result_.applications.push_back(scored(name));
    std::stable_sort(result_.applications.begin(), result_.applications.end(),
                     [](const auto& a, const auto& b) { return a.pp > b.pp; });
    add_caveats();
    return std::move(result_);
  }

 private:
  /// Whether the application ran some of a platform's workloads, but not all.
  [[nodiscard]] bool has_gaps(const std::string& name) const {
    return std::any_of(
        result_.platforms.begin(), result_.platforms.end(), [&](const std::string& platform) {
          const std::vector<double> efficiencies = table_.efficiencies(name, platform, size_);
          return quantile(efficiencies, 0) == 0 && quantile(efficiencies, 1) > 0;
        });
  }

  void add_caveats() {
    std::string without_code;
    std::string with_gaps;
    for (const ScoredApplication& one : result_.applications) {
      if (has_code_ && one.complexity.empty()) append_item(without_code, one.name);
      if (has_gaps(one.name)) append_item(with_gaps, one.name);
    }
    std::vector<Warning>& warnings = result_.warnings;
    if (!without_code.empty())
      warnings.push_back({"no_complexity", "the code's counts have no row for " + without_code});
    if (!with_gaps.empty()) {
      warnings.push_back(
          {"missing_workloads",
           "a missing result has an efficiency of zero, and there are some for " + with_gaps});
    }
    if (table_.mixes_builds()) {
      warnings.push_back({"mixed_runs",
                          "runs from different builds or machines count as repeats; give them "
                          "different labels 'variant' or 'platform'"});
    }
  }

  [[nodiscard]] ScoredApplication scored(const std::string& name) const {
    const std::vector<std::string>& platforms = result_.platforms;
    ScoredApplication one;
    one.name = name;
    for (const double size : result_.sizes)
      one.by_size.push_back(table_.score(name, platforms, size));
    const bool pools_sizes = result_.options.size_rule == SizeRule::all;
    static_cast<PortabilityScore&>(one) = pools_sizes ? table_.score(name, platforms, size_)
                                                      : over_sizes(one.by_size, result_.options);
    for (const std::string& platform : platforms) {
      for (const double efficiency : table_.efficiencies(name, platform, size_))
        one.workload_efficiencies.push_back(efficiency);
      one.values.push_back(total_of(name, platform));
    }
    one.complexity = complexity_for(name);
    one.shortfalls = shortfalls_of(table_, name, platforms, size_);
    return one;
  }

  [[nodiscard]] std::optional<double> total_of(const std::string& name,
                                               const std::string& platform) const {
    std::optional<double> total = 0;
    table_.for_each_workload(name, platform, size_.value_or(result_.sizes.back()),
                             [&](const Workload&, double, const Result* own, const Result*) {
                               total = total && own != nullptr ? std::optional{*total + own->value}
                                                               : std::nullopt;
                             });
    return total;
  }

  /// The complexity of the variant that gives the application's result for the most workloads.
  [[nodiscard]] Complexity complexity_for(const std::string& name) const {
    std::map<std::pair<std::string, std::string>, std::size_t> uses;
    for (const std::string& platform : result_.platforms) {
      table_.for_each_workload(
          name, platform, size_, [&](const Workload&, double, const Result* own, const Result*) {
            if (own != nullptr)
              ++uses[{own->row->paradigm, selection_.has_inputs ? "" : own->row->description}];
          });
    }
    const auto most = std::max_element(
        uses.begin(), uses.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
    return most != uses.end() ? complexities_.of(most->first.first, most->first.second)
                              : complexities_.of(name, "");
  }

  Selection selection_;
  ResultsTable table_;
  ComplexityTable complexities_;
  std::optional<double> size_;
  Portability result_;
  bool has_code_;
};

}  // namespace akin::detail::scoring

namespace akin {

AKIN_API ComplexityMetric complexity_metric_named(std::string_view name) {
  using namespace detail;
  using namespace scoring;
  std::string wanted = normalised_name(name);
  if (ends_with(wanted, "programlength")) wanted = "length";
  std::string known;
  for (const auto& [full, metric] : complexity_names()) {
    if (normalised_name(full) == wanted || normalised_name(full) == "halstead" + wanted)
      return metric;
    append_item(known, full);
  }
  fail("no complexity metric is named '{}'; there are {}", name, known);
}

AKIN_API Timings subset(Timings data, const std::vector<std::string>& kernels) {
  std::vector<std::string_view> known;
  for (const Timing& timing : data.timings) {
    if (timing.kernel) known.emplace_back(timing.kernel->name);
  }
  for (const std::string& name : kernels) {
    if (std::count(known.begin(), known.end(), name) == 0)
      detail::fail("no kernel is named '{}'; {}", name,
                   detail::suggest(name, detail::distinct(known)));
  }
  const auto is_unwanted = [&](const Timing& timing) {
    return !timing.kernel || std::count(kernels.begin(), kernels.end(), timing.kernel->name) == 0;
  };
  data.timings.erase(std::remove_if(data.timings.begin(), data.timings.end(), is_unwanted),
                     data.timings.end());
  return data;
}

AKIN_API Portability portability(const Timings& data, const PortabilityOptions& options) {
  if (options.average_over && options.size_rule != SizeRule::average)
    throw Error{"`PortabilityOptions::average_over` goes only with `SizeRule::average`"};
  if (options.size && options.size_rule != SizeRule::all)
    throw Error{"give one size or a rule for the sizes, but not both"};
  return detail::scoring::Scorer{data, options}.run();
}

}  // namespace akin
