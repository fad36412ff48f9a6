#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>

namespace akin {

struct Effort {
  unsigned threads = 1;  ///< The most to use. No result depends on it.
  /// Called now and then on the caller's thread, with a task's name and the share that is done.
  std::function<void(const char* task, double done)> progress;
};

enum class Metric {
  euclidean,
  manhattan,
  cosine,          ///< One minus the cosine of the angle.
  jensen_shannon,  ///< For shares: the root of the divergence, in natural logarithms.
};

enum class Scale {
  fixed,   ///< Each feature's own scale and weight, as `similarity` has them.
  none,    ///< The values as they are shown.
  zscore,  ///< Mean 0 and standard deviation 1 over the kernels of the analysis.
  minmax,  ///< From 0 to 1 over the kernels of the analysis.
};

/// What every analysis over many kernels takes.
struct AnalysisOptions : Effort {
  FeatureNames features;
  Scale scale = Scale::fixed;
  Metric metric = Metric::euclidean;
  /// Factors for the scaled values, by the name of a feature or of a set.
  std::map<std::string, double> weights;
};

/// A kernel that lacks the features of an analysis.
struct Skipped {
  std::string name;
  std::string reason;
  bool is_reference = false;  ///< It is from the profile that was matched against.
};

/// What the result of an analysis rests on.
struct Basis {
  std::vector<std::string> sets;
  std::vector<std::string> features;
  Scale scale = Scale::fixed;
  Metric metric = Metric::euclidean;
  std::vector<Skipped> skipped;
  std::vector<Warning> warnings;
  /// What sentences and charts call each of the features, by its name.
  std::map<std::string, std::string> feature_labels = {};
};

}  // namespace akin
