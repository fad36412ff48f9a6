#pragma once

#include <map>
#include <string>
#include <vector>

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
  std::map<std::string, int> set_versions;      ///< Of the feature sets, when the run was made.
  std::map<std::string, std::string> metadata;  ///< Anything else that the source recorded.
};

}  // namespace akin
