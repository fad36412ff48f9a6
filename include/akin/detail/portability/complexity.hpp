// Measures how much code an implementation takes, by source lines and Halstead's metrics.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/numeric/quantile.hpp>
#include <akin/detail/portability/selection.hpp>

namespace akin::detail::scoring {

inline std::map<std::string, ComplexityMetric> complexity_names() {
  return {{"SLOC", ComplexityMetric::sloc},
          {"Halstead vocabulary", ComplexityMetric::vocabulary},
          {"Halstead length", ComplexityMetric::length},
          {"Halstead volume", ComplexityMetric::volume},
          {"Halstead difficulty", ComplexityMetric::difficulty},
          {"Halstead effort", ComplexityMetric::effort}};
}

/// A name as it is compared: in lower case, with `p` for `+`, and without other punctuation or
/// blanks.
inline std::string normalised_name(std::string_view name) {
  std::string letters = lower_case(name);
  std::replace(letters.begin(), letters.end(), '+', 'p');
  const auto is_filler = [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_filler), letters.end());
  return letters;
}

using Complexity = std::map<ComplexityMetric, double>;

inline Complexity complexity_of(const CodeCounts& code) {
  const double vocabulary = code.distinct_operators + code.distinct_operands;
  const double length = code.operators + code.operands;
  const double volume = length * std::log2(std::max(vocabulary, 1.0));
  const double difficulty =
      code.distinct_operators / 2 * ratio_or_zero(code.operands, code.distinct_operands);
  return {
      {ComplexityMetric::sloc, code.sloc},        {ComplexityMetric::vocabulary, vocabulary},
      {ComplexityMetric::length, length},         {ComplexityMetric::volume, volume},
      {ComplexityMetric::difficulty, difficulty}, {ComplexityMetric::effort, difficulty * volume}};
}

/// The complexity of each implementation of one problem. Unless `is_absolute`, each is a percentage
/// of the plain C++ implementation's.
class ComplexityTable {
 public:
  ComplexityTable(const std::vector<CodeCounts>& code, const std::string& problem,
                  bool is_absolute) {
    const std::vector<std::string> meant = names_like(problem, problems_in(code));
    if (meant.size() > 1)
      fail("in the code's counts, {} could be any of {}", problem, joined(meant));
    std::map<std::string, std::map<ComplexityMetric, std::vector<double>>> repeats;
    for (const CodeCounts& row : code) {
      if (meant.empty() || row.problem != meant.front()) continue;
      for (const auto& [metric, value] : complexity_of(row))
        repeats[normalised_name(row.paradigm)][metric].push_back(value);
    }
    for (const auto& [paradigm, metrics] : repeats) {
      for (const auto& [metric, values] : metrics) by_paradigm_[paradigm][metric] = median(values);
    }
    if (is_absolute || meant.empty()) return;
    const Complexity plain = first_of({"cpp", "cplusplus", "cpu"});
    if (plain.empty())
      fail(
          "{} has no row for plain C++, with the framework CPP; give "
          "`PortabilityOptions::complexity_metric_absolute`",
          meant.front());
    for (auto& paradigm : by_paradigm_) {
      for (auto& [metric, value] : paradigm.second)
        value = 100 * ratio_or_zero(value, plain.at(metric));
    }
  }

  /// The counts may list `Cuda[Cublas]` under that name, as `Cublas` or as `Cuda`. The result is
  /// empty if they don't list it.
  [[nodiscard]] Complexity of(const std::string& paradigm, const std::string& variant) const {
    return first_of(
        {normalised_name(paradigm + variant), normalised_name(variant), normalised_name(paradigm)});
  }

 private:
  [[nodiscard]] Complexity first_of(const std::vector<std::string>& paradigms) const {
    for (const std::string& paradigm : paradigms) {
      if (by_paradigm_.count(paradigm) != 0) return by_paradigm_.at(paradigm);
    }
    return {};
  }

  std::map<std::string, Complexity> by_paradigm_;
};

}  // namespace akin::detail::scoring
