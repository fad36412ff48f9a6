// An application's time on a machine where only the benchmarks have run.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/match.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct PredictOptions : AnalysisOptions {
  std::size_t neighbours = 8;
  double confidence = 0.8;        ///< The share of kernels for which the interval should hold.
  double least_similarity = 0.5;  ///< Below it, nothing is close.
};

enum class PredictionMethod {
  roofline,  ///< It reaches the share of the target's roofline that its neighbours do.
  speed_up,  ///< It gets their speed-up.
  median,    ///< It has neither features nor work, and gets the median speed-up.
};

struct PredictedKernel {
  std::string name;
  double reference_seconds = 0;  ///< As measured.
  double seconds = 0;            ///< On the target.
  double low = 0;
  double high = 0;
  PredictionMethod method = PredictionMethod::median;
  std::vector<Neighbour> nearest;  ///< Those that it rests on, by features and rates together.
  bool close = false;
};

struct Prediction : Basis {
  std::vector<PredictedKernel> kernels;  ///< The longest on the target first.
  double reference_seconds = 0;
  double seconds = 0;
  double low = 0;  ///< The sum of the kernels', as their errors may all go one way.
  double high = 0;
  double confidence = 0;
};

/// Of the factors by which predictions are off, either way.
struct ErrorFactors {
  double median = 0;
  double geometric_mean = 0;
};

struct HeldOutKernel : PredictedKernel {
  std::string group;
  double actual_seconds = 0;
  double naive_seconds = 0;  ///< If it had the median speed-up.
};

struct Validation : Basis {
  std::vector<HeldOutKernel> kernels;
  std::size_t groups = 0;
  ErrorFactors error;
  ErrorFactors naive_error;
  double confidence = 0;
  double within_interval = 0;  ///< The share of the kernels.
};

/// `application` and the benchmarks of `reference` ran on one machine, and the benchmarks of
/// `target` on another. Benchmarks pair up by name.
[[nodiscard]] AKIN_API Prediction predict(const Profile& application, const Profile& reference,
                                          const Profile& target,
                                          const PredictOptions& options = {});

/// Predicts each group of benchmarks from the other groups. Nothing of a group that is held out
/// reaches its predictions: not the ceilings, the method or the intervals.
[[nodiscard]] AKIN_API Validation validate_prediction(const Profile& reference,
                                                      const Profile& target,
                                                      const PredictOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/predict/predict.ipp>
#endif
