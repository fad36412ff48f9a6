// Where and how a run was measured.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <akin/model/feature_set.hpp>

namespace akin {

/// Whether a back end could measure a run.
struct BackendStatus {
  std::string name;        ///< The back end's name, such as `sampler`.
  bool available = false;  ///< Whether the back end could run.
  std::string reason;      ///< Why the back end could not run, or else how it ran.
};

/// The machine, the build and the back ends that a run's numbers came from. A string is empty if
/// the source doesn't record it.
struct Origin {
  std::string machine;   ///< The CPU's model, or an imported file's name for its machine.
  std::string compiler;  ///< The compiler that built the program.
  std::vector<BackendStatus> backends;  ///< The status of each back end.
  /// The versions that akin's own feature sets had when the run was made.
  std::map<std::string, int> set_versions;
  std::map<std::string, std::string> metadata;  ///< Anything else that the source recorded.
  /// The definitions of the run's feature sets, other than akin's own. They are saved with the
  /// profile, so a program that lacks the back end can still compare its kernels.
  std::vector<FeatureSet> feature_sets = {};
};

}  // namespace akin
