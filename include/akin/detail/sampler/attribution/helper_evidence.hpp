// The observations that suggest that a thread works for another thread's scope. They change only
// under the engine's lock. helper_matcher.hpp defines the terms.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <memory>

#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// Counts the polls that found a helper running, by what its client was doing.
struct PollCounts {
  static constexpr unsigned fewest = 2;

  /// Whether `some` of these polls are enough to draw a conclusion from.
  [[nodiscard]] bool are_enough(unsigned some) const { return some >= fewest && 4 * some >= all; }

  unsigned all = 0;
  unsigned while_client_slept = 0;
  /// The client was waiting for another thread, and not for a timer or a file.
  unsigned while_client_waited = 0;
};

/// The polls of one thread, or of all short-lived threads together.
struct PollHistory {
  /// Returns the polls during a kernel, or those during all kernels if it has had too few.
  [[nodiscard]] const PollCounts& during(std::size_t kernel) const {
    const auto found = of_kernels.find(kernel);
    return found != of_kernels.end() && found->second.all >= PollCounts::fewest ? found->second
                                                                                : in_all;
  }

  PollCounts in_all;
  own::Map<std::size_t, PollCounts> of_kernels;
  own::Map<pid_t, double> votes;  // for each thread that may be the client
};

/// What is known about one possible helper. Kernels are identified by the hash of their name, and
/// the time outside all scopes by zero.
struct HelperEvidence {
  struct Samples {
    double all = 0;
    double in_same_code = 0;  // those in code that the scope's own thread runs too
  };

  /// Whether the helper has run without sleeping since its client was busy outside `kernel`. If so,
  /// the helper's work did not come from that kernel.
  [[nodiscard]] bool was_busy_before(std::size_t kernel) const {
    unsigned elsewhere = 0;
    for (const auto& [other, polls] : polls_since_sleep) elsewhere += other != kernel ? polls : 0;
    return elsewhere >= PollCounts::fewest;
  }

  /// Whether the client often waits in `kernel` while the helper runs, as it would for its own job.
  [[nodiscard]] bool is_awaited_by(std::size_t kernel) const {
    if (poll_history == nullptr || is_contested || was_busy_before(kernel)) return false;
    const PollCounts& polls = poll_history->during(kernel);
    return polls.are_enough(polls.while_client_waited);
  }

  /// Whether the client often sleeps within a scope while the helper runs, for whatever reason.
  [[nodiscard]] bool has_sleeping_client() const {
    return poll_history != nullptr &&
           poll_history->in_all.are_enough(poll_history->in_all.while_client_slept);
  }

  /// Notes a poll that found the helper running while its client was in `kernel`.
  void note_poll(std::size_t kernel, bool client_waits) {
    has_run_into_wait = has_run_into_wait || (client_waits && was_busy_before(kernel));
    // A chance sleep, such as for a page fault, makes a busy thread seem to be awaited. Polls
    // outside all scopes must still count against that, or the thread would be charged from then
    // on.
    const bool is_suspect = has_run_into_wait && kernel == 0;
    if (!client_waits && (is_suspect || !is_awaited_by(kernel))) ++polls_since_sleep[kernel];
  }

  /// Whether at least a third of the helper's samples during `kernel` are in that kernel's code.
  [[nodiscard]] bool shares_code_with(std::size_t kernel) const {
    const auto found = samples.find(kernel);
    return found != samples.end() && 3 * found->second.in_same_code >= found->second.all;
  }

  /// Whether over a third of the helper's samples are in code that `thread` runs in its scopes.
  [[nodiscard]] bool runs_code_of(pid_t thread) const {
    const auto found = samples_in_code_of.find(thread);
    return found != samples_in_code_of.end() && 3 * found->second > all_samples;
  }

  own::Map<std::size_t, Samples> samples;
  own::Map<pid_t, double> samples_in_code_of;
  double all_samples = 0;
  std::shared_ptr<PollHistory> poll_history;
  /// The polls since the helper last slept at which the client wasn't waiting, by the client's
  /// kernel.
  own::Map<std::size_t, unsigned> polls_since_sleep;
  long sleeps = 0;
  /// Whether the helper was ever already running, without a sleep, when its client began to wait.
  bool has_run_into_wait = false;
  bool is_short_lived = false;
  bool is_contested = false;  // whether several threads seem to wait for the helper
  bool runs_tasks = false;
  bool has_helped = false;
  // The helper's CPU time at the start of its trial, at its last review and at its last poll.
  double trial_began_at = 0;
  double reviewed_at = 0;
  double polled_at = 0;
  double last_busy = 0;  // in seconds since the `ThreadFinder` was created
};

}  // namespace akin::detail::sampler
