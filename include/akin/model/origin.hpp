#pragma once

#include <map>
#include <string>
#include <vector>

#include <akin/model/feature_set.hpp>

namespace akin {

struct BackendStatus {
  std::string name;
  bool available = false;
  std::string reason;  ///< Why it can't run, or how it runs.
};

/// Where a run's numbers came from. A text is empty where the source doesn't say.
struct Origin {
  std::string machine;  ///< The CPU's model, or an imported file's name for its machine.
  std::string compiler;
  std::vector<BackendStatus> backends;
  std::map<std::string, int> set_versions;      ///< Of akin's own sets, when the run was made.
  std::map<std::string, std::string> metadata;  ///< Anything else that the source recorded.
  /// The definitions of the run's feature sets, other than akin's own. They are saved with the
  /// profile, so a program that lacks the back end can still compare its kernels.
  std::vector<FeatureSet> feature_sets = {};
};

}  // namespace akin
