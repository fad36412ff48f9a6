// Defines the options that all analyses take, and the part that all their results share.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>

namespace akin {

/// How a long computation uses threads and reports its progress.
struct Effort {
  unsigned threads = 1;  ///< The most threads to use. No result depends on it.
  /// If set, it is called now and then on the caller's thread, with the name of the current task
  /// and the share of that task that is done, from 0 to 1.
  std::function<void(const char* task, double done)> progress;
};

/// How the distance between two points is measured. The definitions are SciPy's.
enum class Metric {
  euclidean,  ///< The square root of the sum of squared differences.
  manhattan,  ///< The sum of absolute differences.
  cosine,     ///< One minus the cosine of the angle between the two vectors.
  /// The square root of the Jensen-Shannon divergence, with natural logarithms. It is meant for
  /// features that are shares.
  jensen_shannon,
};

/// How the values of each feature are scaled before distances are taken.
enum class Scale {
  fixed,   ///< By each feature's own scale and weight, as in `similarity`.
  none,    ///< Not at all: the values are those that `features` gives.
  zscore,  ///< To mean 0 and standard deviation 1 over the kernels of the analysis.
  minmax,  ///< To the range from 0 to 1 over the kernels of the analysis.
};

/// The options that every analysis of many kernels takes.
struct AnalysisOptions : Effort {
  /// The feature sets or single features to compare. If it is empty, akin chooses the sets.
  FeatureNames features;
  Scale scale = Scale::fixed;         ///< How the features are scaled.
  Metric metric = Metric::euclidean;  ///< How distances are measured.
  /// Factors from 0 to 1e6 for the scaled values, by the name of a feature or of a set. It is an
  /// error to name one that is not compared.
  std::map<std::string, double> weights;
};

/// A kernel that an analysis left out, because it lacks the features.
struct Skipped {
  std::string name;    ///< The kernel's name.
  std::string reason;  ///< Why it was left out.
  /// Whether it is from the profile that is compared against: the `against` of `match`, the proxy
  /// of `coverage` or the baseline of `diff`.
  bool is_reference = false;
};

/// What an analysis compared, and how. The result of each analysis of many kernels derives from it.
struct Basis {
  std::vector<std::string> sets;      ///< The names of the feature sets that were compared.
  std::vector<std::string> features;  ///< The names of the features that were compared.
  Scale scale = Scale::fixed;         ///< How the features were scaled.
  Metric metric = Metric::euclidean;  ///< How distances were measured.
  std::vector<Skipped> skipped;       ///< The kernels that were left out.
  /// Reasons to doubt the result, including the profiles' own warnings.
  std::vector<Warning> warnings;
  /// What sentences and charts call each of the features, by its name.
  std::map<std::string, std::string> feature_labels = {};
};

}  // namespace akin
