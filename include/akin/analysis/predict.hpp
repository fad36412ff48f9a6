// Predicts an application's time on a machine where only benchmarks have run. The application and
// the benchmarks ran on the reference machine, and the benchmarks also ran on the target machine.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/match.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The options of `predict` and `validate_prediction`.
struct PredictOptions : AnalysisOptions {
  std::size_t neighbours = 8;  ///< How many of the nearest benchmarks a kernel is predicted from.
  double confidence = 0.8;     ///< The share of kernels for which the interval should hold.
  double least_similarity = 0.5;  ///< A benchmark that is less similar than this is not close.
  bool validate = false;          ///< Whether `predict` also fills `Prediction::validation`.
};

/// How a kernel's time on the target was predicted.
enum class PredictionMethod {
  roofline,  ///< The kernel reaches the same share of the target's roofline as its neighbours.
  speed_up,  ///< The kernel gets the speed-up of its neighbours.
  median,    ///< The kernel has neither features nor declared work, and gets the median speed-up.
};

/// One kernel's predicted time, over all its calls.
struct PredictedKernel {
  std::string name;              ///< The kernel's name.
  double reference_seconds = 0;  ///< The time measured on the reference machine.
  double seconds = 0;            ///< The time predicted for the target.
  double low = 0;                ///< The lower end of the interval for `seconds`.
  double high = 0;               ///< The upper end of that interval.
  PredictionMethod method = PredictionMethod::median;  ///< How the time was predicted.
  /// The benchmarks that the prediction uses, the nearest first, by features and rates together.
  std::vector<Neighbour> nearest;
  bool close = false;  ///< Whether the nearest benchmark reaches `least_similarity`.
  /// False if the profile has no time for the kernel. Its four times are then zero, and the totals
  /// leave it out.
  bool has_time = true;
};

/// Summarises the factors by which predictions are too high or too low. 1 means no error.
struct ErrorFactors {
  double median = 0;          ///< The median of the factors.
  double geometric_mean = 0;  ///< Their geometric mean.
};

/// A benchmark that was predicted from the other groups of benchmarks.
struct HeldOutKernel : PredictedKernel {
  std::string group;          ///< Such as "Stream" for "Stream_TRIAD".
  double actual_seconds = 0;  ///< The time on the target, for the work done on the reference.
  double naive_seconds = 0;   ///< The time that the median speed-up would predict.
};

/// How well the benchmarks predict one another, which suggests how far to trust a prediction.
struct Validation : Basis {
  std::vector<HeldOutKernel> kernels;  ///< Each benchmark that ran on both machines.
  std::size_t groups = 0;              ///< The number of groups of benchmarks.
  ErrorFactors error;                  ///< The error of akin's predictions.
  ErrorFactors naive_error;            ///< The error of using the median speed-up for all.
  double confidence = 0;               ///< As in the options.
  double within_interval = 0;  ///< The share of the kernels whose interval holds the actual time.
};

/// An application's predicted time on the target.
struct Prediction : Basis {
  std::vector<PredictedKernel> kernels;  ///< The longest on the target first.
  double reference_seconds = 0;          ///< The kernels' total time on the reference machine.
  double seconds = 0;                    ///< Their total predicted time.
  double low = 0;         ///< The sum of the kernels' `low`, since their errors may all go one way.
  double high = 0;        ///< The sum of the kernels' `high`.
  double confidence = 0;  ///< As in the options.
  std::optional<Validation> validation = {};  ///< Present if `PredictOptions::validate` is set.
};

/// Predicts each kernel of `application` from the benchmarks that are most like it. `reference`
/// holds the benchmarks on the application's machine, and `target` those on the other machine; they
/// are paired by name. Throws unless 3 to 1000 benchmarks have times on both machines, or if the
/// application has no times, or neither features nor declared work in common with the benchmarks.
[[nodiscard]] AKIN_API Prediction predict(const Profile& application, const Profile& reference,
                                          const Profile& target,
                                          const PredictOptions& options = {});

/// Predicts each group of benchmarks from the other groups. A group that is held out has no part in
/// the ceilings, the method or the intervals of its own predictions. Throws as `predict` does.
[[nodiscard]] AKIN_API Validation validate_prediction(const Profile& reference,
                                                      const Profile& target,
                                                      const PredictOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/predict/predict.ipp>
#endif
