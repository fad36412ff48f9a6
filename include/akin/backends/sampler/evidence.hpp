#pragma once

#include <cstddef>

#include <akin/collect/ledger.hpp>
#include <akin/collect/own_heap.hpp>

namespace akin::detail::sampler {

/// What suggests that a thread without a scope works for another's. It changes under the engine's
/// lock.
struct Evidence {
  struct OfKernel {
    double samples = 0;
    double in_same_code = 0;  // as the scope's own thread runs
  };

  own::Map<std::size_t, OfKernel> of_kernels;  // by the hash of the name
  /// The kernel in which it was found, if it is one of a series of short-lived threads.
  const Ledger* born_in = nullptr;
  // The looks that found it running, and those of them that found its patron asleep.
  unsigned looks = 0;
  unsigned looks_beside_sleeper = 0;
  bool runs_tasks = false;
  bool has_helped = false;
  double adopted_at = 0;  // these two in its CPU time
  double cpu_time = 0;
  double last_busy = 0;  // in the crowd's time
};

}  // namespace akin::detail::sampler
