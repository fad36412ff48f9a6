// Chooses the method of forecasting, and the width of its intervals, by cross-validation on the
// benchmarks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/predict.hpp>
#include <akin/detail/numeric/quantile.hpp>
#include <akin/detail/predict/forecaster.hpp>

namespace akin::detail::prediction {

inline constexpr std::size_t fewest_benchmarks = 3;
inline constexpr std::size_t most_folds = 20;

/// Calls `visit(held_out, rest)` for each fold. A fold holds whole groups, unless all benchmarks
/// would then be in one fold.
template <class Visit>
void for_each_fold(const Benchmarks& all, Visit visit) {
  const auto differs = [&](const Benchmark* one) { return one->fold != all.front()->fold; };
  const bool has_groups = std::any_of(all.begin(), all.end(), differs);
  for (std::size_t fold = 0; fold < most_folds; ++fold) {
    Benchmarks held_out;
    Benchmarks rest;
    for (std::size_t i = 0; i < all.size(); ++i)
      ((has_groups ? all[i]->fold : i % most_folds) == fold ? held_out : rest).push_back(all[i]);
    if (!held_out.empty() && !rest.empty()) visit(held_out, rest);
  }
}

class Predictor {
 public:
  Predictor(Benchmarks benchmarks, const PredictOptions& options)
      : benchmarks_{std::move(benchmarks)}, options_{options} {}

  PredictedKernel predict(const std::string& name, const Observed& kernel, double seconds) {
    const Inputs inputs = inputs_for(kernel);
    const Model& model = model_for(inputs);
    const Forecast forecast = model.forecaster.forecast(kernel);
    const double time = seconds / std::exp(forecast.log_speed_up);
    const double factor = std::exp(std::min(model.width * uncertainty_of(forecast), 100.0));
    PredictedKernel result{name,          seconds,      time, time / factor,
                           time * factor, model.method, {},   false};
    if (model.method == PredictionMethod::median) return result;
    for (const auto& [distance, one] : forecast.neighbours)
      result.nearest.push_back({one->name, similarity_at(distance), distance});
    result.close = result.nearest.front().similarity >= options_.least_similarity;
    return result;
  }

 private:
  struct Model {
    Forecaster forecaster;
    PredictionMethod method;
    double width;  // Half of an interval, in units of a forecast's uncertainty.
  };

  struct CrossValidation {
    double error = 0;
    std::vector<double> widths;  // The width that each forecast would have needed.
  };

  /// The constant keeps an interval from vanishing, since neighbours that agree may all be wrong.
  static double uncertainty_of(const Forecast& forecast) { return forecast.disagreement + 0.1; }

  [[nodiscard]] Benchmarks benchmarks_with(Inputs inputs) const {
    Benchmarks fitting;
    for (const Benchmark* one : benchmarks_) {
      if (inputs.are_in(*one)) fitting.push_back(one);
    }
    return fitting;
  }

  /// The most informative inputs that both the kernel and enough benchmarks have.
  [[nodiscard]] Inputs inputs_for(const Observed& kernel) const {
    for (const Inputs inputs : {Inputs{true, true}, {true, false}, {false, true}}) {
      if (inputs.are_in(kernel) && benchmarks_with(inputs).size() >= fewest_benchmarks)
        return inputs;
    }
    return {false, false};
  }

  [[nodiscard]] CrossValidation cross_validate(Inputs inputs, bool by_roofline) const {
    CrossValidation result;
    for_each_fold(benchmarks_with(inputs), [&](const Benchmarks& held_out, const Benchmarks& rest) {
      const Forecaster forecaster{rest, inputs, by_roofline, options_.neighbours};
      for (const Benchmark* one : held_out) {
        const Forecast forecast = forecaster.forecast(*one);
        const double error = std::abs(forecast.log_speed_up - std::log(one->speed_up));
        result.error += error;
        result.widths.push_back(error / uncertainty_of(forecast));
      }
    });
    return result;
  }

  /// The roofline works between very different machines, while plain speed-ups do better between
  /// similar ones. So plain speed-ups are used only where they validate clearly better.
  const Model& model_for(Inputs inputs) {
    constexpr double clearly_better = 0.85;
    const std::pair key{inputs.features, inputs.work};
    if (models_.count(key) != 0) return models_.at(key);
    const CrossValidation plain = cross_validate(inputs, false);
    const CrossValidation roofline = inputs.work ? cross_validate(inputs, true) : plain;
    const bool by_roofline = inputs.work && plain.error > clearly_better * roofline.error;
    const PredictionMethod method = by_roofline                      ? PredictionMethod::roofline
                                    : inputs.features || inputs.work ? PredictionMethod::speed_up
                                                                     : PredictionMethod::median;
    const std::vector<double>& widths = (by_roofline ? roofline : plain).widths;
    const Model model{{benchmarks_with(inputs), inputs, by_roofline, options_.neighbours},
                      method,
                      widths.empty() ? 0 : quantile(widths, options_.confidence)};
    return models_.emplace(key, model).first->second;
  }

  Benchmarks benchmarks_;
  const PredictOptions& options_;
  std::map<std::pair<bool, bool>, Model> models_;
};

}  // namespace akin::detail::prediction
