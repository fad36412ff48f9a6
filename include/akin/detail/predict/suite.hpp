// The benchmarks that ran on both machines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/population.hpp>
#include <akin/detail/predict/predictor.hpp>
#include <akin/detail/profile/time_share.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::prediction {

/// A benchmark's group is the prefix of its name, such as `Stream` for `Stream_TRIAD`. Without a
/// prefix it is the scope that calls it, or else its own name.
inline std::string group_of(const Kernel& kernel) {
  const std::size_t end = kernel.name.find_first_of("_:/", 1);
  const bool goes_by_parent = end == std::string::npos && !kernel.parents.empty();
  return goes_by_parent ? kernel.parents.front() : kernel.name.substr(0, end);
}

/// Compares rates of work if both kernels declare it, so that they may have run different sizes.
/// Otherwise it compares the times per call.
inline double speed_up_of(const Kernel& before, double seconds_before, const Kernel& after,
                          double seconds_after) {
  const auto slow = work_rates(before);
  const auto fast = work_rates(after);
  for (const auto kind : {&WorkRates::bytes, &WorkRates::flops}) {
    if (slow && fast && *slow.*kind > 0 && *fast.*kind > 0) return *fast.*kind / *slow.*kind;
  }
  const double calls =
      before.calls > 0 && after.calls > 0 ? ratio_or_zero(after.calls, before.calls) : 1;
  return calls * ratio_or_zero(seconds_before, seconds_after);
}

/// The benchmarks with their speed-ups and their distances. The profiles and the options must
/// outlive it.
class Suite {
 public:
  /// `application` is null if only the benchmarks are to be predicted.
  Suite(const Profile* application, const Profile& reference, const Profile& target,
        const PredictOptions& options) {
    if (options.neighbours == 0) throw Error{"the number of neighbours must be at least 1"};
    require_share("the confidence", options.confidence);
    require_share("the least similarity", options.least_similarity);
    pair_kernels(reference, target);
    compare_features(application, reference, options);
    for (std::size_t i = 0; i < benchmarks_.size(); ++i)
      static_cast<Observed&>(benchmarks_[i]) = observe(*kernels_[i]);
    add_warnings(basis_.warnings, target.warnings());
    if (benchmarks_.size() < 10) {
      basis_.warnings.push_back(
          {"few_benchmarks",
           fmt::format("only {} benchmarks ran on both machines, so the intervals are rough",
                       benchmarks_.size())});
    }
  }

  [[nodiscard]] Observed observe(const Kernel& kernel) const {
    Observed observed{{}, work_rates(kernel)};
    const auto own = members_.find(&kernel);
    if (own == members_.end()) return observed;
    for (const Kernel* benchmark : kernels_) {
      const auto other = members_.find(benchmark);
      observed.distances.push_back(
          other != members_.end() ? population_->distance(own->second, other->second) : 0);
    }
    return observed;
  }

  [[nodiscard]] Benchmarks benchmarks() const {
    Benchmarks all;
    for (const Benchmark& one : benchmarks_) all.push_back(&one);
    return all;
  }

  [[nodiscard]] const Basis& basis() const { return basis_; }

 private:
  void pair_kernels(const Profile& reference, const Profile& target) {
    constexpr std::size_t most = 1000;
    const auto before = working_seconds(reference);
    const auto after = working_seconds(target);
    std::map<std::string_view, const Kernel*> on_target;
    for (const Kernel& kernel : target.kernels()) on_target[kernel.name] = &kernel;
    std::map<std::string, std::size_t> groups;
    std::vector<std::string> left_out;
    for (const Kernel& kernel : reference.kernels()) {
      if (on_target.count(kernel.name) == 0) continue;
      const double speed_up = speed_up_of(kernel, before.at(kernel.name),
                                          *on_target.at(kernel.name), after.at(kernel.name));
      if (speed_up < 1 / largest_value || speed_up > largest_value) {
        left_out.push_back(kernel.name);
        continue;
      }
      const std::size_t group = groups.emplace(group_of(kernel), groups.size()).first->second;
      benchmarks_.push_back(
          {{}, kernel.name, group_of(kernel), kernels_.size(), group % most_folds, speed_up});
      kernels_.push_back(&kernel);
    }
    if (!left_out.empty()) {
      basis_.warnings.push_back(
          {"benchmarks_left_out",
           "benchmarks without a time on one side are left out: " + listed(left_out)});
    }
    if (kernels_.size() < fewest_benchmarks || kernels_.size() > most) {
      fail(
          "the reference and the target share {} kernels with times, and a prediction takes {} to "
          "{}",
          kernels_.size(), fewest_benchmarks, most);
    }
  }

  /// Prepares the distances by features. If the kernels share no features, their declared work is
  /// used alone.
  void compare_features(const Profile* application, const Profile& reference,
                        const PredictOptions& options) {
    const Profile& own = application != nullptr ? *application : reference;
    const auto has_work = [](const Profile& profile) {
      return std::any_of(profile.kernels().begin(), profile.kernels().end(), work_rates);
    };
    const std::vector<Warning> warnings = basis_.warnings;
    try {
      population_.emplace(own, &own != &reference ? &reference : nullptr, options);
    } catch (const Error& error) {
      if (!options.features.empty() || !options.weights.empty() || own.kernels().empty()) throw;
      if (!has_work(own) || !has_work(reference))
        fail("{}. Declared work on both sides would do too", error.what());
      basis_.warnings.push_back(
          {"rates_only",
           fmt::format("neighbours are found by their rates alone: {}", error.what())});
      return;
    }
    basis_ = population_->basis();
    add_warnings(basis_.warnings, warnings);
    for (const ComparedKernel& member : population_->members())
      members_.emplace(member.kernel, members_.size());
  }

  std::vector<Benchmark> benchmarks_;
  std::vector<const Kernel*> kernels_;  // The benchmarks' kernels on the reference machine.
  std::optional<Population> population_;
  std::map<const Kernel*, std::size_t> members_;
  Basis basis_;
};

}  // namespace akin::detail::prediction
