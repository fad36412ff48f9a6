// Predicts an application's time on the target machine, and validates such predictions.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/predict.hpp>

#include <akin/detail/predict/suite.hpp>
#include <akin/detail/profile/whole_run.hpp>

namespace akin::detail::prediction {

inline void warn_of_missing_times(Prediction& result) {
  std::vector<std::string> names;
  for (const PredictedKernel& kernel : result.kernels) {
    if (!kernel.has_time) names.push_back("'" + kernel.name + "'");
  }
  if (names.empty()) return;
  result.warnings.push_back(
      {"missing_times", "the totals leave out kernels that have no time: " + listed(names)});
}

inline void warn_of_unmatched_kernels(Prediction& result) {
  std::vector<std::string> names;
  double seconds = 0;
  for (const PredictedKernel& kernel : result.kernels) {
    if (kernel.close || !kernel.has_time) continue;
    names.push_back("'" + kernel.name + "'");
    seconds += kernel.seconds;
  }
  if (names.empty()) return;
  result.warnings.push_back(
      {"nothing_close",
       fmt::format("no benchmark is close to {}, so {:.1f}% of the predicted time is a guess",
                   listed(names, 1), 100 * ratio_or_zero(seconds, result.seconds))});
}

/// The speed-ups are relative to the reference's variant and platform, so the application must have
/// run with the same.
inline void warn_of_labels(const Labels& application, const Labels& reference, Prediction& result) {
  for (const char* key : {"variant", "platform"}) {
    if (application.count(key) == 0 || reference.count(key) == 0 ||
        application.at(key) == reference.at(key))
      continue;
    result.warnings.push_back(
        {"different_labels", fmt::format("the application's {} is {}, but the reference's {}", key,
                                         application.at(key), reference.at(key))});
  }
}

inline ErrorFactors errors_of(const std::vector<HeldOutKernel>& kernels,
                              double HeldOutKernel::*seconds) {
  std::vector<double> logarithms;
  double sum = 0;
  for (const HeldOutKernel& kernel : kernels)
    sum += logarithms.emplace_back(std::abs(std::log(kernel.*seconds / kernel.actual_seconds)));
  return {std::exp(median(logarithms)), std::exp(sum / static_cast<double>(kernels.size()))};
}

inline double median_speed_up(const Benchmarks& benchmarks) {
  std::vector<double> speed_ups;
  for (const Benchmark* one : benchmarks) speed_ups.push_back(one->speed_up);
  return median(speed_ups);
}

}  // namespace akin::detail::prediction

namespace akin {

AKIN_API Prediction predict(const Profile& application, const Profile& reference,
                            const Profile& target, const PredictOptions& options) {
  using namespace detail::prediction;
  const Suite suite{&application, reference, target, options};
  Predictor predictor{suite.benchmarks(), options};
  Prediction result;
  static_cast<Basis&>(result) = suite.basis();
  result.confidence = options.confidence;
  const auto seconds = detail::working_seconds(application);
  for (const Kernel& kernel : application.kernels()) {
    PredictedKernel& one = result.kernels.emplace_back(
        predictor.predict(kernel.name, suite.observe(kernel), seconds.at(kernel.name)));
    one.has_time = detail::has_working_time(kernel);
    result.reference_seconds += one.reference_seconds;
    result.seconds += one.seconds;
    result.low += one.low;
    result.high += one.high;
  }
  if (result.reference_seconds <= 0) throw Error{"the application's kernels have no times"};
  std::stable_sort(result.kernels.begin(), result.kernels.end(),
                   [](const auto& a, const auto& b) { return a.seconds > b.seconds; });
  warn_of_labels(application.runs().front().labels, reference.runs().front().labels, result);
  warn_of_missing_times(result);
  detail::add_warnings(result.warnings, detail::warnings_on_total_time(application));
  warn_of_unmatched_kernels(result);
  if (options.validate) result.validation = validate_prediction(reference, target, options);
  return result;
}

AKIN_API Validation validate_prediction(const Profile& reference, const Profile& target,
                                        const PredictOptions& options) {
  using namespace detail::prediction;
  const Suite suite{nullptr, reference, target, options};
  const auto seconds = detail::working_seconds(reference);
  Validation result;
  static_cast<Basis&>(result) = suite.basis();
  std::set<std::string> groups;
  double within = 0;
  for_each_fold(suite.benchmarks(), [&](const Benchmarks& held_out, const Benchmarks& rest) {
    Predictor predictor{rest, options};
    for (const Benchmark* one : held_out) {
      const double before = seconds.at(one->name);
      // GCC 8 crashes if a call's result initialises the base directly.
      const PredictedKernel predicted = predictor.predict(one->name, *one, before);
      const HeldOutKernel kernel{predicted, one->group, before / one->speed_up,
                                 before / median_speed_up(rest)};
      constexpr double rounding = 1 + 1e-9;
      within += kernel.low <= rounding * kernel.actual_seconds &&
                        kernel.actual_seconds <= rounding * kernel.high
                    ? 1
                    : 0;
      groups.insert(one->group);
      result.kernels.push_back(kernel);
    }
  });
  result.groups = groups.size();
  result.error = errors_of(result.kernels, &HeldOutKernel::seconds);
  result.naive_error = errors_of(result.kernels, &HeldOutKernel::naive_seconds);
  result.confidence = options.confidence;
  result.within_interval = within / static_cast<double>(result.kernels.size());
  if (groups.size() == 1) {
    result.warnings.push_back({"one_group",
                               "the benchmarks are all of one group, so they are held out singly, "
                               "which flatters the prediction"});
  }
  return result;
}

}  // namespace akin
