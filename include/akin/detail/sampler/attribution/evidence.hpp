// What suggests that a thread without a scope works for another's. It changes under the engine's
// lock.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <memory>

#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// The looks that found a helper running, and what they found its patron doing.
struct Looks {
  static constexpr unsigned fewest = 2;

  [[nodiscard]] bool show(unsigned some) const { return some >= fewest && 4 * some >= all; }

  unsigned all = 0;
  unsigned beside_sleeper = 0;
  unsigned beside_waiter = 0;  // a sleeper that waits for another thread, not for time or a file
};

/// The looks at one thread, or at a whole series of short-lived ones.
struct Sightings {
  /// A kernel that has had too few is taken to be like the others.
  [[nodiscard]] const Looks& during(std::size_t kernel) const {
    const auto found = of_kernels.find(kernel);
    return found != of_kernels.end() && found->second.all >= Looks::fewest ? found->second : in_all;
  }

  Looks in_all;
  own::Map<std::size_t, Looks> of_kernels;
  own::Map<pid_t, double> votes;  // for the thread that it works for
};

/// Kernels are known by the hash of their name, and the time outside scopes by zero.
struct Evidence {
  struct Samples {
    double all = 0;
    double in_same_code = 0;  // as the scope's own thread runs
  };

  /// Whether it has run on without a pause since its patron was at work elsewhere. Then the kernel
  /// hasn't given it a job.
  [[nodiscard]] bool was_busy_before(std::size_t kernel) const {
    unsigned elsewhere = 0;
    for (const auto& [other, looks] : looks_since_pause) elsewhere += other != kernel ? looks : 0;
    return elsewhere >= Looks::fewest;
  }

  [[nodiscard]] bool is_awaited_by(std::size_t kernel) const {
    if (sightings == nullptr || is_contested || was_busy_before(kernel)) return false;
    const Looks& looks = sightings->during(kernel);
    return looks.show(looks.beside_waiter);
  }

  /// For a look that found it running, while its patron was in `kernel`.
  void note_look(std::size_t kernel, bool patron_waits) {
    has_run_into_wait = has_run_into_wait || (patron_waits && was_busy_before(kernel));
    // A chance pause, such as a page fault, makes a busy thread seem awaited. Looks outside all
    // scopes have to count against it all the same, or it would be charged from then on.
    const bool is_suspect = has_run_into_wait && kernel == 0;
    if (!patron_waits && (is_suspect || !is_awaited_by(kernel))) ++looks_since_pause[kernel];
  }

  [[nodiscard]] bool shares_code_with(std::size_t kernel) const {
    const auto found = samples.find(kernel);
    return found != samples.end() && 3 * found->second.in_same_code >= found->second.all;
  }

  [[nodiscard]] bool runs_code_of(pid_t thread) const {
    const auto found = samples_in_code_of.find(thread);
    return found != samples_in_code_of.end() && 3 * found->second > all_samples;
  }

  own::Map<std::size_t, Samples> samples;
  own::Map<pid_t, double> samples_in_code_of;
  double all_samples = 0;
  std::shared_ptr<Sightings> sightings;
  own::Map<std::size_t, unsigned> looks_since_pause;  // by a kernel that didn't wait
  long pauses = 0;
  /// It was once already running, without a pause, when its patron began to wait.
  bool has_run_into_wait = false;
  bool is_of_series = false;
  bool is_contested = false;  // several threads seem to wait for it
  bool runs_tasks = false;
  bool has_helped = false;
  // These three are in its CPU time.
  double adopted_at = 0;
  double reviewed_at = 0;
  double looked_at = 0;
  double last_busy = 0;  // in the crowd's time
};

}  // namespace akin::detail::sampler
