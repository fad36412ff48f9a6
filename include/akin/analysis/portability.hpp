// Scores Pennycook's performance portability, Φ, with the conventions of ppbcc's P3 analysis. A
// problem is implemented in several paradigms, such as CUDA or Kokkos, and runs on several
// platforms. An application is one such implementation. A workload is one combination of size,
// precision, input and kernel.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/explain.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>
#include <akin/model/timings.hpp>

namespace akin {

/// How the results at several problem sizes are combined.
enum class SizeRule {
  all,  ///< Efficiencies are averaged over the workloads of all sizes, and Φ is taken from those.
  average,  ///< Each size is scored, and the scores are averaged.
  best,     ///< Each size is scored, and the highest value of each score is taken.
  worst,    ///< Each size is scored, and the lowest value of each score is taken.
};

/// What `SizeRule::average` averages.
enum class AverageOver {
  pp,          ///< The Φ of each size.
  efficiency,  ///< The efficiencies of each size; Φ is then taken from their means.
};

/// A measure of how much code an implementation takes. All but the first are Halstead's.
enum class ComplexityMetric {
  sloc,        ///< Source lines of code.
  vocabulary,  ///< The number of distinct operators and operands, n1 + n2.
  length,      ///< The number of all operators and operands, N1 + N2.
  volume,      ///< The length times the binary logarithm of the vocabulary.
  difficulty,  ///< n1 / 2 times N2 / n2.
  effort,      ///< The difficulty times the volume.
};

/// The metric with a name such as "sloc", "Halstead_Volume" or "effort". Letter case and
/// punctuation don't matter. Throws for an unknown name, and lists the known ones.
[[nodiscard]] AKIN_API ComplexityMetric complexity_metric_named(std::string_view name);

/// The options of `portability`.
struct PortabilityOptions {
  /// The problem's name in any letter case, or a unique part of it. It may be empty if there is
  /// only one problem.
  std::string problem;
  SizeRule size_rule = SizeRule::all;       ///< How the sizes are combined.
  std::optional<double> size;               ///< Scores only this size, in place of a rule.
  std::optional<AverageOver> average_over;  ///< Only with `SizeRule::average`; `pp` by default.
  std::string include;                      ///< A regular expression that descriptions must match.
  std::string exclude;    ///< A regular expression that descriptions must not match.
  std::string precision;  ///< Scores only this precision, such as "32".
  /// Whether descriptions name inputs, and not variants of the code. By default it is inferred.
  std::optional<bool> descriptions_are_inputs;
  bool remove_description = false;  ///< Scores each paradigm by its fastest variant.
  bool non_zero_pp = false;         ///< Takes Φ over the supported platforms only.
  bool higher_is_better = false;    ///< Set this for a table of rates.
  ComplexityMetric complexity_metric = ComplexityMetric::difficulty;  ///< The one to report.
  /// Gives complexities as they are, and not as percentages of the plain C++ implementation.
  bool complexity_metric_absolute = false;
};

/// An application's efficiencies and the Φ that follows from them, all from 0 to 1.
struct PortabilityScore {
  /// One for each of `Portability::platforms`; zero where the platform is unsupported.
  std::vector<double> efficiencies;
  double pp = 0;  ///< Φ, the harmonic mean of the efficiencies.
};

/// A kernel in which an application is slow, and how it differs there from the best application.
struct Shortfall {
  std::string platform;   ///< The platform on which it is slow.
  std::string kernel;     ///< The kernel's name.
  double size = 0;        ///< The problem size, or zero if there is none.
  double efficiency = 0;  ///< The best time divided by the application's own.
  std::string best;       ///< The name of the fastest application there.
  double similarity = 0;  ///< The similarity of the two applications' kernels.
  /// The features that differ most: `a` is the best application's value, and `b` this one's.
  std::vector<Contribution> differences;
};

/// One application with its scores.
struct ScoredApplication : PortabilityScore {
  std::string name;                       ///< Its paradigm, with its variant in brackets.
  std::vector<PortabilityScore> by_size;  ///< One score for each of `Portability::sizes`.
  /// Its efficiency on each platform and workload, in no particular order.
  std::vector<double> workload_efficiencies;
  /// For each platform, its times or rates summed over the workloads of the chosen size, or else of
  /// the largest. A sum is absent if a workload is missing.
  std::vector<std::optional<double>> values;
  std::map<ComplexityMetric, double> complexity;  ///< Empty if `Timings::code` has no row for it.
  std::vector<Shortfall> shortfalls;              ///< Up to three, the worst first.
};

/// The scores of all applications that solve one problem.
struct Portability {
  std::string problem;                 ///< The problem's whole name.
  PortabilityOptions options;          ///< The options that were used.
  std::vector<std::string> platforms;  ///< Sorted by name.
  std::vector<double> sizes;  ///< All that were measured, even if one was chosen; zero for none.
  bool descriptions_are_inputs = false;  ///< As it was given or inferred.
  bool values_are_seconds = true;        ///< False for a table, whose values may be in any unit.
  std::vector<ScoredApplication> applications;  ///< The most portable first.
  std::vector<Warning> warnings;                ///< Reasons to doubt the scores.
};

/// Keeps only the timings of the named kernels, which come from profiles. Throws for an unknown
/// name, and suggests close ones.
[[nodiscard]] AKIN_API Timings subset(Timings data, const std::vector<std::string>& kernels);

/// Scores one problem. An application's efficiency on a platform and workload is the best time
/// there divided by its own, and Φ is the harmonic mean over the platforms of its mean
/// efficiencies. Throws if the options conflict, leave no timings or don't name exactly one
/// problem.
[[nodiscard]] AKIN_API Portability portability(const Timings& data,
                                               const PortabilityOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/portability.ipp>
#endif
