// Predictions and their validation as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <akin/analysis/predict.hpp>
#include <akin/detail/compare/report/basis_text.hpp>

namespace akin::detail {

inline std::string name_of(PredictionMethod method) {
  return method == PredictionMethod::roofline   ? "roofline"
         : method == PredictionMethod::speed_up ? "speed_up"
                                                : "median";
}

inline std::string neighbour_words(const PredictedKernel& kernel) {
  constexpr std::size_t most_named = 3;
  if (kernel.nearest.empty()) return "the median speed-up, as it has neither features nor work";
  std::string names;
  for (std::size_t i = 0; i < std::min(most_named, kernel.nearest.size()); ++i)
    append_item(names, kernel.nearest[i].name);
  return kernel.close ? names : "nothing is close; " + names;
}

/// A kernel without features is still predicted, so it isn't listed as skipped.
inline std::string prediction_basis(const Basis& basis) {
  return "neighbours by " + (basis.features.empty()
                                 ? "their rates alone"
                                 : basis_phrase(basis) + ", and the rates of any work");
}

}  // namespace akin::detail
