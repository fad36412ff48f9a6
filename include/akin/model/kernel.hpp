// A kernel: what was measured for one named piece of code.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/call_times.hpp>
#include <akin/model/counts.hpp>
#include <akin/model/hotspot.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// Everything that was recorded under one name, whatever the call path or thread.
struct Kernel {
  std::string name;  ///< The name of its scopes, function or loop, or that in an imported file.
  double calls = 0;  ///< The number of calls, or zero if that is unknown.
  /// The self time, without the scopes inside it, summed over all calls and threads. If an
  /// imported file has no time for the kernel, this and `inclusive_seconds` are both zero.
  double seconds = 0;
  double inclusive_seconds = 0;      ///< The time including the scopes inside it.
  std::vector<std::string> parents;  ///< The names of the kernels that it ran directly inside.
  CallTimes call_times;              ///< The distribution of the self time per call.
  std::vector<Batch> batches;        ///< The counts, each batch for a part of the calls.
  /// The machine, compiler and back ends of its run. The `Profile` that holds the kernel sets it.
  std::shared_ptr<const Origin> origin;
  /// The lines of source in which most of its samples fell, largest first.
  std::vector<Hotspot> hotspots = {};
  /// Its loop nests, largest first, if samples fell in more than one. Each is a kernel with its
  /// share of `seconds`, and with features and hot spots of its own, but without calls or parts.
  std::vector<Kernel> parts = {};

  /// Returns the sum of each count over all batches. A pooled kernel has the batches of all its
  /// runs, so its counts are sums over the runs, while its `calls` and `seconds` are means. For a
  /// rate, divide by the sum of the batches' `seconds`, or take the kernel from a single `Run`.
  [[nodiscard]] AKIN_API Counts counts() const;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/kernel.ipp>
#endif
