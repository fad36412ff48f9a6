// Predictions and their validation as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>
#include <akin/detail/predict/report/method_name.hpp>

namespace akin::detail {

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

namespace akin {

AKIN_API std::string to_string(const Prediction& prediction) {
  using namespace detail;
  std::string report =
      fmt::format("{} here, {} on the target ({:.0f}% interval: {} to {})\n{}\n",
                  duration_text(prediction.reference_seconds), duration_text(prediction.seconds),
                  100 * prediction.confidence, duration_text(prediction.low),
                  duration_text(prediction.high), prediction_basis(prediction));
  Table table = table_of({"kernel"}, {"here", "target", "low", "high"});
  table.add_column("method", Align::left);
  table.add_column("nearest", Align::left);
  for (const PredictedKernel& kernel : prediction.kernels) {
    const auto time = [&](double seconds) {
      return kernel.has_time ? duration_text(seconds) : "-";
    };
    table.add_row({kernel.name, time(kernel.reference_seconds), time(kernel.seconds),
                   time(kernel.low), time(kernel.high), name_of(kernel.method),
                   neighbour_words(kernel)});
  }
  add_paragraph(report, table.text());
  add_paragraph(report, warning_lines(prediction.warnings));
  if (prediction.validation) add_paragraph(report, to_string(*prediction.validation));
  return report;
}

AKIN_API std::string to_string(const Validation& validation) {
  using namespace detail;
  std::string report =
      fmt::format("{} in {}, each group predicted from the others\n{}\n",
                  counted(validation.kernels.size(), "kernel"), counted(validation.groups, "group"),
                  prediction_basis(validation));
  Table errors = table_of({"error factor"}, {"median", "geometric mean"});
  for (const auto& [name, error] : {std::pair{"akin", validation.error},
                                    {"the median speed-up for all", validation.naive_error}})
    errors.add_row(
        {name, fmt::format("{:.2f}", error.median), fmt::format("{:.2f}", error.geometric_mean)});
  add_paragraph(report, errors.text());
  add_paragraph(report, fmt::format("the {:.0f}% intervals hold for {:.0f}% of the kernels\n",
                                    100 * validation.confidence, 100 * validation.within_interval));

  std::map<std::string, HeldOutKernel> totals;
  for (const HeldOutKernel& kernel : validation.kernels) {
    for (const auto seconds : {&HeldOutKernel::actual_seconds, &HeldOutKernel::naive_seconds})
      totals[kernel.group].*seconds += kernel.*seconds;
    totals[kernel.group].seconds += kernel.seconds;
  }
  Table groups = table_of({"group's total"}, {"actual", "predicted", "naive"});
  for (const auto& [group, total] : totals)
    groups.add_row({group, duration_text(total.actual_seconds), duration_text(total.seconds),
                    duration_text(total.naive_seconds)});
  add_paragraph(report, groups.text());
  add_paragraph(report, warning_lines(validation.warnings));
  return report;
}

}  // namespace akin
