// Do paradigms come in the same order from one problem to the next?
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::p3 {

/// Ties share their mean rank. The ranks are centred on zero.
inline std::vector<double> centred_ranks(const std::vector<double>& values) {
  std::vector<double> ranks;
  for (const double value : values) {
    double lead = 0;
    for (const double other : values) lead += other < value ? 0.5 : other > value ? -0.5 : 0;
    ranks.push_back(lead);
  }
  return ranks;
}

using Ranking = std::map<std::string, double>;

inline void correlate(const Ranking& first, const Ranking& second, ProblemPair& pair) {
  std::vector<double> a;
  std::vector<double> b;
  for (const auto& [paradigm, value] : first) {
    if (second.count(paradigm) == 0) continue;
    a.push_back(value);
    b.push_back(second.at(paradigm));
  }
  a = centred_ranks(a);
  b = centred_ranks(b);
  const auto dot = [](const auto& x, const auto& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  const double scale = std::sqrt(dot(a, a) * dot(b, b));
  pair.paradigms = a.size();
  if (a.size() >= 3 && scale > 0) pair.spearman = ratio_or_zero(dot(a, b), scale);
}

}  // namespace akin::detail::p3
