// Pennycook's performance portability, Φ, with the conventions of ppbcc's P3 analysis.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/explain.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>
#include <akin/model/timings.hpp>

namespace akin {

/// Which sizes count: `all` averages the efficiencies over them, and the next three take the mean,
/// the most or the least of each size's scores.
enum class SizeRule { all, average, best, worst };

enum class AverageOver { pp, efficiency };

enum class ComplexityMetric { sloc, vocabulary, length, volume, difficulty, effort };

struct PortabilityOptions {
  std::string problem;  ///< In any letter case, or a unique part of it; needless if there is one.
  SizeRule size_rule = SizeRule::all;
  std::optional<double> size;               ///< Only this one, in place of a rule.
  std::optional<AverageOver> average_over;  ///< Only with `SizeRule::average`; `pp` by default.
  std::string include;                      ///< A regular expression that descriptions must match.
  std::string exclude;
  std::string precision;
  std::optional<bool> descriptions_are_inputs;  ///< Or else variants; by default the rows decide.
  bool remove_description = false;              ///< The fastest variant stands for its paradigm.
  bool non_zero_pp = false;                     ///< Over the supported platforms only.
  bool higher_is_better = false;                ///< For a table of rates.
  ComplexityMetric complexity_metric = ComplexityMetric::difficulty;
  bool complexity_metric_absolute = false;  ///< And not as a percentage of plain C++.
};

struct PortabilityScore {
  std::vector<double> efficiencies;  ///< By platform; zero where it is unsupported.
  double pp = 0;                     ///< Their harmonic mean, Φ.
};

/// Where an application is slow, and how it differs there from the best one.
struct Shortfall {
  std::string platform;
  std::string kernel;
  double size = 0;
  double efficiency = 0;
  std::string best;
  double similarity = 0;
  std::vector<Contribution> differences;  ///< From the best one's `a` to its own `b`.
};

struct ScoredApplication : PortabilityScore {
  std::string name;                           ///< Its paradigm, with its variant in brackets.
  std::vector<PortabilityScore> by_size;      ///< For each of the result's sizes.
  std::vector<double> workload_efficiencies;  ///< Of all platforms and workloads, in no set order.
  /// By platform: summed over the workloads of the one size, or of the largest.
  std::vector<std::optional<double>> values;
  std::map<ComplexityMetric, double> complexity;  ///< Empty without its code's counts.
  std::vector<Shortfall> shortfalls;              ///< The worst first.
};

struct Portability {
  std::string problem;
  PortabilityOptions options;
  std::vector<std::string> platforms;
  std::vector<double> sizes;  ///< All that were measured, even if one was chosen; zero for none.
  bool descriptions_are_inputs = false;
  bool values_are_seconds = true;
  std::vector<ScoredApplication> applications;  ///< The most portable first.
  std::vector<Warning> warnings;
};

/// An application's efficiency is the best time on a platform and workload over its own, and Φ the
/// harmonic mean over the platforms of its mean efficiencies.
[[nodiscard]] AKIN_API Portability portability(const Timings& data,
                                               const PortabilityOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/portability.ipp>
#endif
