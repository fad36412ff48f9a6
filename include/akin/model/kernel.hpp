#pragma once

#include <memory>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/call_times.hpp>
#include <akin/model/counts.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// All that was recorded under one name, whatever the call path or thread.
struct Kernel {
  std::string name;
  double calls = 0;              ///< Zero where an imported file doesn't say.
  double seconds = 0;            ///< Self time over all calls and threads.
  double inclusive_seconds = 0;  ///< With the scopes inside it.
  std::vector<std::string> parents;
  CallTimes call_times;
  std::vector<Batch> batches;
  std::shared_ptr<const Origin> origin;  ///< Set by the profile that holds the kernel.

  /// The sums over all batches.
  [[nodiscard]] AKIN_API Counts counts() const;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/kernel.ipp>
#endif
