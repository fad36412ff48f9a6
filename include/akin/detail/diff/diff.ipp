// Implements `diff`: pairs the kernels by name, has their times and characters judged, and counts
// the failures.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/diff.hpp>

#include <akin/detail/diff/character.hpp>
#include <akin/detail/diff/conditions.hpp>
#include <akin/detail/diff/gate.hpp>
#include <akin/detail/diff/part_changes.hpp>
#include <akin/detail/diff/times.hpp>
#include <akin/detail/features/small_kernels.hpp>
#include <akin/detail/profile/whole_program.hpp>
#include <akin/detail/profile/whole_run.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

/// Returns whether a feature depends on the CPU, and the caller neither named nor weighted it.
inline bool is_left_out_across_machines(const Axis& axis, const AnalysisOptions& options) {
  return axis.feature.depends_on_cpu && !axis.named &&
         options.weights.count(axis.feature.name) == 0;
}

/// Applies each feature's `depends_on_cpu` and `diff_factor`, unless the caller gave it a weight.
inline AnalysisOptions weighted_for_diff(AnalysisOptions options, const Axes& axes,
                                         bool machines_differ) {
  for (const Axis& axis : axes) {
    const Feature& feature = axis.feature;
    if (machines_differ && is_left_out_across_machines(axis, options)) {
      options.weights.emplace(feature.name, 0);
    } else if (feature.diff_factor != 1 && options.scale == Scale::fixed) {
      options.weights.emplace(feature.name, feature.diff_factor);
    }
  }
  return options;
}

/// Leaves out the sets whose values change on a busy machine, unless the caller named features or
/// there are no other sets.
inline AnalysisOptions with_steady_sets(AnalysisOptions options, const Axes& axes) {
  if (!options.features.empty()) return options;
  FeatureNames steady;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (starts_a_set(axes, i) && !traits_of(*axes[i].set).varies_with_load)
      steady.push_back(axes[i].set->name);
  }
  if (steady.size() < set_names(axes).size()) options.features = std::move(steady);
  return options;
}

/// Builds the result of one call of `diff`.
class Differ {
 public:
  Differ(const Profile& baseline, const Profile& current, const DiffOptions& options)
      : baseline_{baseline}, current_{current}, options_{options} {}

  Diff run() && {
    const Conditions conditions{baseline_, current_};
    result_.compares_times =
        !conditions.machines_differ && !conditions.backends_differ && !conditions.kinds_differ;
    result_.counts_whole_run = WholeRun{current_}.is_known();
    result_.baseline_runs = baseline_.runs().size();
    result_.current_runs = current_.runs().size();
    result_.fail_on = options_.fail_on;
    pair_kernels();
    const auto axes = shared_axes(conditions);
    if (axes && can_compare(*axes, conditions)) {
      judge_characters(
          weighted_for_diff(with_steady_sets(options_, *axes), *axes, conditions.machines_differ));
      judge_parts(conditions);
    }
    warn_of_missing_times();
    add_warnings(result_.warnings, current_.warnings());
    add_warnings(result_.warnings, baseline_.warnings());
    drop_small(result_.added, largest_share_of_chance(current_, baseline_));
    drop_small(result_.removed, largest_share_of_chance(baseline_, current_));
    drop_unreached(current_, "the current profile", result_.removed);
    drop_unreached(baseline_, "the baseline", result_.added);
    put_first(conditions.warnings);
    count_failures();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_wanted(std::string_view name) const {
    const std::vector<std::string>& wanted = options_.kernels;
    return wanted.empty() || std::find(wanted.begin(), wanted.end(), name) != wanted.end();
  }

  /// Sorts the kernels into added, removed and common ones, and judges the times of the common
  /// ones.
  void pair_kernels() {
    const auto shares = shares_of_run(current_);
    const TimeJudge times{baseline_, current_, options_};
    for (const auto& [name, runs] : now_) {
      if (!is_wanted(name)) continue;
      if (before_.count(name) == 0) {
        result_.added.push_back({std::string{name}, shares.at(name), median_seconds(runs)});
        continue;
      }
      KernelDiff& kernel = result_.kernels.emplace_back();
      kernel.name = name;
      kernel.time_share = shares.at(name);
      kernel.doubt = "there are no features to compare";
      kernel.baseline_seconds = median_seconds(before_.at(name));
      kernel.current_seconds = median_seconds(runs);
      kernel.baseline_calls = median_calls(before_.at(name));
      kernel.calls_ratio = calls_ratio(before_.at(name), runs);
      if (result_.compares_times) times.judge(before_.at(name), runs, kernel);
    }
    for (const auto& [name, share] : shares_of_run(baseline_)) {
      if (now_.count(name) == 0 && is_wanted(name))
        result_.removed.push_back({std::string{name}, share, median_seconds(before_.at(name))});
    }
    const auto is_longer = [](const auto& a, const auto& b) { return a.time_share > b.time_share; };
    std::stable_sort(result_.kernels.begin(), result_.kernels.end(), is_longer);
    std::stable_sort(result_.added.begin(), result_.added.end(), is_longer);
    std::stable_sort(result_.removed.begin(), result_.removed.end(), is_longer);
  }

  /// Warns of kernels that lack a time on a side, unless no kernel has a time at all.
  void warn_of_missing_times() {
    std::vector<std::string> names;
    bool has_any_time = false;
    for (const KernelDiff& kernel : result_.kernels) {
      if (kernel.baseline_seconds || kernel.current_seconds) has_any_time = true;
      if (!kernel.baseline_seconds || !kernel.current_seconds)
        names.push_back("'" + kernel.name + "'");
    }
    if (names.empty() || !has_any_time) return;
    result_.warnings.push_back(
        {"missing_times",
         "times are not compared for kernels that lack one on a side: " + listed(names)});
  }

  static void drop_small(std::vector<LoneKernel>& kernels, double least_share) {
    const auto is_small = [&](const LoneKernel& kernel) { return kernel.time_share < least_share; };
    kernels.erase(std::remove_if(kernels.begin(), kernels.end(), is_small), kernels.end());
  }

  /// Replaces a list of added or removed kernels by a warning if all runs of the side that lacks
  /// them ended early. Those runs may just not have reached the kernels.
  void drop_unreached(const Profile& side, const char* which, std::vector<LoneKernel>& lacking) {
    if (lacking.empty() || partial_runs_in(side) < side.runs().size()) return;
    std::vector<std::string> names;
    names.reserve(lacking.size());
    for (const LoneKernel& kernel : lacking) names.push_back("'" + kernel.name + "'");
    lacking.clear();
    result_.warnings.push_back(
        {"unreached_kernels",
         fmt::format("{} ended early and lacks these kernels, which are not judged: {}", which,
                     listed(names))});
  }

  /// Returns the axes that both sides have, if any. Having none is an error if the check fails on
  /// `changed`, since it would then always pass, unless the check can fall back on times.
  std::optional<Axes> shared_axes(const Conditions& conditions) {
    ComparedKernels all;
    add_members(all, current_, false);
    add_members(all, baseline_, true);
    const char* place = " in the baseline";
    if (!options_.features.empty()) return choose_axes(all, options_.features, place);
    try {
      return choose_axes(all, {}, place);
    } catch (const Error& error) {
      const std::string cause = error.what();
      result_.warnings.push_back({"no_features", cause});
      if (result_.compares_times && falls_back_on_times(all, options_))
        result_.fail_on = {Verdict::slower};
      if (result_.fail_on.count(Verdict::changed) == 0) return std::nullopt;
      if (result_.compares_times) fail("{}. To check times alone, fail on 'slower'", cause);
      fail("{}; and {}", conditions.warnings.front().message, cause);
    }
  }

  /// Returns false if the machines differ and all axes depend on the CPU. Like having no axes, that
  /// is an error if the check fails on `changed`.
  bool can_compare(const Axes& axes, const Conditions& conditions) {
    const auto is_compared = [&](const Axis& axis) {
      return !is_left_out_across_machines(axis, options_);
    };
    if (!conditions.machines_differ || std::any_of(axes.begin(), axes.end(), is_compared))
      return true;
    const char* cause = "every feature that both sides have depends on the CPU";
    if (options_.fail_on.count(Verdict::changed) != 0) {
      fail("{}; and {}", conditions.warnings.front().message, cause);
    }
    result_.warnings.push_back({"no_features", cause});
    return false;
  }

  void judge_characters(const AnalysisOptions& weighted) {
    const Population population{current_, &baseline_, weighted};
    static_cast<Basis&>(result_) = population.basis();
    std::map<std::pair<std::string_view, bool>, const ComparedKernel*> members;
    for (const ComparedKernel& one : population.members())
      members[{one.kernel->name, one.is_reference}] = &one;
    std::map<std::string_view, std::string> lacks;
    for (const Skipped& one : result_.skipped)
      lacks[one.name] = (one.is_reference ? "in the baseline, " : "") + one.reason;

    CharacterJudge judge{population, options_};
    for (KernelDiff& kernel : result_.kernels) {
      const std::string_view name = kernel.name;
      kernel.doubt = lacks.count(name) != 0 ? lacks.at(name) : "";
      if (!kernel.doubt.empty()) continue;
      judge.judge(judge.usable(before_.at(name), *members.at({name, true})),
                  judge.usable(now_.at(name), *members.at({name, false})), kernel);
    }
    add_warnings(result_.warnings, judge.warnings());
  }

  /// Marks the kernels as changed of which a part has changed.
  void judge_parts(const Conditions& conditions) {
    const std::optional<AnalysisOptions> wanted = options_for_parts(options_);
    if (!wanted) return;
    const Profile before = profile_of_parts(baseline_);
    const Profile now = profile_of_parts(current_);
    if (before.kernels().empty() || now.kernels().empty()) return;
    std::optional<Population> population;
    try {
      const Axes axes = Population{now, &before, *wanted}.axes();
      population.emplace(now, &before,
                         weighted_for_diff(*wanted, axes, conditions.machines_differ));
    } catch (const Error& error) {  // The verdicts on whole kernels still hold.
      result_.warnings.push_back(
          {"unjudged_parts", fmt::format("the kernels' parts are not compared: {}", error.what())});
      return;
    }
    PartJudge judge{before, now, *population, options_};
    for (KernelDiff& kernel : result_.kernels) {
      if (!kernel.distance) continue;
      kernel.changed_part = judge.changed_part(baseline_[kernel.name], current_[kernel.name]);
      if (!kernel.changed_part) continue;
      kernel.character = Verdict::changed;
      kernel.doubt.clear();
    }
  }

  /// Puts the warnings about the conditions first. They replace the analysis's own warnings with
  /// the same codes, as they say more.
  void put_first(std::vector<Warning> warnings) {
    const std::vector<Warning> first = warnings;
    for (const Warning& warning : result_.warnings) {
      const auto is_same = [&](const Warning& other) { return other.code == warning.code; };
      if (std::none_of(first.begin(), first.end(), is_same)) warnings.push_back(warning);
    }
    result_.warnings = std::move(warnings);
  }

  void count_failures() {
    const auto fails = [&](Verdict verdict) { return result_.fail_on.count(verdict) != 0; };
    for (KernelDiff& kernel : result_.kernels) {
      kernel.fails =
          fails(kernel.character) || (kernel.time != Verdict::unsure && fails(kernel.time));
      if (kernel.fails) ++result_.failures;
    }
    if (fails(Verdict::added)) result_.failures += result_.added.size();
    if (fails(Verdict::removed)) result_.failures += result_.removed.size();
  }

  const Profile& baseline_;
  const Profile& current_;
  const DiffOptions& options_;
  std::map<std::string_view, Repetitions> before_ = repetitions_in(baseline_.runs());
  std::map<std::string_view, Repetitions> now_ = repetitions_in(current_.runs());
  Diff result_;
};

}  // namespace akin::detail

namespace akin {

AKIN_API Diff diff(const Profile& baseline, const Profile& current, const DiffOptions& options) {
  using namespace detail;
  require_amount("the least distance", options.least_distance);
  require_amount("the least change of time", options.least_time_change);
  require_amount("the number of spreads", options.spreads);
  if (options.fail_on.count(Verdict::same) != 0) throw Error{"'same' is no reason to fail"};
  if (baseline.kernels().empty()) throw Error{"the baseline has no kernels"};
  if (current.kernels().empty()) throw Error{"the current profile has no kernels"};
  // A whole program is named after its file or its command, and those often differ between the
  // sides.
  const std::string& first = current.kernels().front().name;
  if (is_one_program(baseline) && is_one_program(current) && !baseline.contains(first))
    return diff(renamed_program(baseline, first), current, options);
  for (const std::string& name : options.kernels) {
    // The lookup throws, and suggests close names, if neither side has the kernel.
    if (!baseline.contains(name)) static_cast<void>(current[name]);
  }
  Diff result = Differ{baseline, current, options}.run();
  require_something_checked(result);
  return result;
}

AKIN_API const KernelDiff& Diff::operator[](std::string_view name) const& {
  std::vector<std::string_view> names;
  for (const KernelDiff& kernel : kernels) {
    if (kernel.name == name) return kernel;
    names.emplace_back(kernel.name);
  }
  detail::fail("no kernel named '{}' is on both sides; {}", name, detail::suggest(name, names));
}

}  // namespace akin
