// Predictions and their validation as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/predict/report/method_name.hpp>

namespace akin::detail {

inline nlohmann::json predicted_report(const PredictedKernel& kernel) {
  const auto neighbour = [](const Neighbour& one) -> nlohmann::json {
    return {{"name", one.name}, {"similarity", one.similarity}, {"distance", one.distance}};
  };
  const auto time = [&](double seconds) {
    return kernel.has_time ? nlohmann::json(seconds) : nlohmann::json();
  };
  return {{"name", kernel.name},
          {"reference_seconds", time(kernel.reference_seconds)},
          {"seconds", time(kernel.seconds)},
          {"low", time(kernel.low)},
          {"high", time(kernel.high)},
          {"method", name_of(kernel.method)},
          {"close", kernel.close},
          {"nearest", array_of(kernel.nearest, neighbour)}};
}

inline nlohmann::json prediction_report(const Prediction& prediction) {
  nlohmann::json report = basis_report(prediction);
  report["kernels"] = array_of(prediction.kernels, predicted_report);
  report["reference_seconds"] = prediction.reference_seconds;
  report["seconds"] = prediction.seconds;
  report["low"] = prediction.low;
  report["high"] = prediction.high;
  report["confidence"] = prediction.confidence;
  return report;
}

inline nlohmann::json validation_report(const Validation& validation) {
  const auto factors = [](const ErrorFactors& error) -> nlohmann::json {
    return {{"median", error.median}, {"geometric_mean", error.geometric_mean}};
  };
  nlohmann::json report = basis_report(validation);
  report["kernels"] = array_of(validation.kernels, [](const HeldOutKernel& kernel) {
    nlohmann::json entry = predicted_report(kernel);
    entry["group"] = kernel.group;
    entry["actual_seconds"] = kernel.actual_seconds;
    entry["naive_seconds"] = kernel.naive_seconds;
    return entry;
  });
  report["groups"] = validation.groups;
  report["error"] = factors(validation.error);
  report["naive_error"] = factors(validation.naive_error);
  report["confidence"] = validation.confidence;
  report["within_interval"] = validation.within_interval;
  return report;
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string json_report(const Prediction& prediction) {
  nlohmann::json report = detail::prediction_report(prediction);
  if (prediction.validation)
    report["validation"] = detail::validation_report(*prediction.validation);
  return detail::json_text(report);
}

AKIN_API std::string json_report(const Validation& validation) {
  return detail::json_text({{"validation", detail::validation_report(validation)},
                            {"warnings", detail::warnings_report(validation.warnings)}});
}

}  // namespace akin
