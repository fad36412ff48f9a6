// Finds the program's threads that have no scopes, and decides which of them to sample.
//
// OpenMP's workers are always sampled. Any other thread is sampled on trial, as a possible helper,
// when it is new or becomes busy. The trial ends if the thread goes idle or never helps a kernel.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/worker_finder.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/sampler/attribution/helper_matcher.hpp>
#include <akin/detail/sampler/attribution/sampled_threads.hpp>
#include <akin/detail/sampler/attribution/thread_status.hpp>

namespace akin::detail::sampler {

/// This class does nothing until the program has had a second thread, and so may use the heap.
class ThreadFinder {
 public:
  using Time = std::chrono::steady_clock::time_point;

  ThreadFinder(SampledThreads& threads, Counter doubtful)
      : threads_{threads}, matcher_{threads, doubtful} {}

  [[nodiscard]] const OpenMpRuntime& runtime() const { return worker_finder_.runtime(); }
  [[nodiscard]] Time next_poll() const { return next_poll_; }

  /// Returns the CPU time, since the last call, of threads that are not sampled because they were
  /// found to work for no kernel.
  double take_unrelated_seconds() { return std::exchange(unrelated_seconds_, 0); }

  void remove_this_thread(Stream& stream) {
    stream.note_cpu_time();
    explained_seconds_ += stream.cpu_time();
    if (program_threads_.are_several()) ending_.push_back(stream.thread);
    threads_.remove_this_thread(stream);
  }

  /// Brings the set of sampled threads up to date. Called at the end of each round.
  void update() {
    if (!program_threads_.are_several()) {
      knows_old_threads_ = true;
      return;
    }
    const bool has_missed_threads = has_unseen_work();
    if (worker_finder_.may_be_outdated() || has_missed_threads) update_thread_list();
    drop_ended();
    review_trials();
    follow_leaders();
    matcher_.poll_teams();
    const bool wants_polls = matcher_.poll_helpers();
    if (has_missed_threads || wants_polls) {
      constexpr double eager_seconds = 0.3;
      eager_until_ = age_.seconds() + eager_seconds;
      next_poll_ = std::min(next_poll_, std::chrono::steady_clock::now());
    }
  }

  /// Looks for new threads and polls helpers between two rounds, since a task's thread may live for
  /// less than a round. This happens only while threads are coming and going or a helper needs more
  /// polls, and takes at most 3% of a core.
  void poll_if_due() {
    constexpr std::chrono::microseconds shortest_pause{1500};
    constexpr double pause_per_cost = 32;
    if (std::chrono::steady_clock::now() < next_poll_) return;
    next_poll_ = Time::max();
    if (age_.seconds() > eager_until_) return;
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    update_thread_list();
    follow_leaders();
    matcher_.poll_helpers();
    const std::chrono::duration<double> cost{cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start};
    next_poll_ = std::chrono::steady_clock::now() +
                 std::max(shortest_pause,
                          std::chrono::ceil<std::chrono::microseconds>(pause_per_cost * cost));
  }

 private:
  static constexpr double for_ever = std::numeric_limits<double>::max();

  /// A thread that is known, but is not being sampled.
  struct UnsampledThread {
    double cpu_time;
    double ignored_until = 0;
    HelperEvidence evidence{};  // from its last trial
  };

  [[nodiscard]] static bool is_on_trial(const Stream& stream) {
    return !stream.has_scopes && !stream.worker_argument;
  }

  /// Whether the process has used CPU time that no known thread accounts for. Then threads without
  /// scopes have ended since the last round, or are yet to be found.
  bool has_unseen_work() {
    constexpr double least_seconds = 0.001;
    constexpr double least_share = 0.05;
    double known = explained_seconds_;
    for (const Stream* stream : threads_.streams())
      known += cpu_seconds(cpu_clock_of(stream->thread));
    for (const auto& unsampled : unsampled_) {
      if (threads_.find(unsampled.first) == nullptr)
        known += cpu_seconds(cpu_clock_of(unsampled.first));
    }
    const double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
    const double unseen = all - known;
    const double more = unseen - std::exchange(unseen_seconds_, unseen);
    const double lately = all - std::exchange(process_seconds_, all);
    return knows_old_threads_ && more > least_seconds + least_share * lately;
  }

  void update_thread_list() {
    for (const Worker& worker : worker_finder_.take()) {
      Stream* stream = threads_.find(worker.thread);
      if (stream == nullptr)
        stream = expects_short_lives() ? &start_trial_of_new(worker.thread)
                                       : &threads_.add(worker.thread, false);
      stream->worker_argument = worker.argument;
    }
    const auto has_ended = [&](pid_t thread) { return worker_finder_.has_ended(thread); };
    keep_keys(unsampled_,
              [&](pid_t thread) { return !has_ended(thread) && threads_.find(thread) == nullptr; });
    ending_.erase(std::remove_if(ending_.begin(), ending_.end(), has_ended), ending_.end());
    for (const pid_t thread : worker_finder_.threads()) {
      if (unsampled_.count(thread) != 0 || threads_.find(thread) != nullptr ||
          contains(ending_, thread))
        continue;
      const bool is_akins = ThreadStatus{thread}.is_akins();
      if (knows_old_threads_ && !is_akins) {
        // A worker on trial would pass for a helper, whose samples rule out a count by calls.
        if (!worker_finder_.is_starting(thread)) start_trial_of_new(thread);
      } else {
        unsampled_[thread] = {cpu_seconds(cpu_clock_of(thread)), is_akins ? for_ever : 0};
      }
    }
    knows_old_threads_ = true;
  }

  /// Whether a thread without scopes has ended lately, so that new ones are likely to be
  /// short-lived.
  [[nodiscard]] bool expects_short_lives() const {
    constexpr double recent_seconds = 10;
    return last_end_ > 0 && age_.seconds() < last_end_ + recent_seconds;
  }

  Stream& start_trial_of_new(pid_t thread) {
    constexpr double most_periods_missed = 4;
    const bool is_short_lived = expects_short_lives();
    Stream& stream = start_trial(thread, is_short_lived, {});
    stream.pace.head_start =
        std::min(stream.cpu_time(), most_periods_missed * stream.pace.usual_period.count());
    if (is_short_lived) matcher_.add_short_lived(stream);
    return stream;
  }

  Stream& start_trial(pid_t thread, bool samples_early, HelperEvidence known) {
    Stream& stream = threads_.add(thread, samples_early);
    stream.helps = true;
    stream.evidence = std::move(known);
    stream.evidence.trial_began_at = stream.evidence.polled_at = stream.cpu_time();
    stream.evidence.last_busy = age_.seconds();
    return stream;
  }

  /// Removes the threads without scopes that have ended, once their last samples have been drained.
  void drop_ended() {
    for (Stream* stream : std::vector<Stream*>{threads_.streams()}) {
      if (stream->has_scopes || !worker_finder_.has_ended(stream->thread)) continue;
      last_end_ = age_.seconds();
      if (stream->ring.unread_samples() == 0) threads_.remove(*stream);
    }
  }

  /// Starts and ends trials. A helper makes its client's scopes more expensive, so only busy
  /// threads get a trial, and those that never help are dropped.
  void review_trials() {
    constexpr double busy_share = 0.05;
    constexpr double idle_seconds = 0.5;
    constexpr double trial_seconds = 1;
    constexpr double ignored_seconds = 10;
    const double now = age_.seconds();
    const double least = busy_share * (now - std::exchange(last_review_, now));
    for (auto& [thread, unsampled] : unsampled_) {
      if (unsampled.ignored_until == for_ever || threads_.find(thread) != nullptr) continue;
      const double cpu_time = cpu_seconds(cpu_clock_of(thread));
      const double ran = cpu_time - std::exchange(unsampled.cpu_time, cpu_time);
      const bool is_busy = ran > least;
      if (unsampled.ignored_until > 0 && !unsampled.evidence.has_sleeping_client())
        unrelated_seconds_ += std::max(ran, 0.0);
      if (!is_busy || runs_kernel_unknown_to(unsampled.evidence)) unsampled.ignored_until = 0;
      if (is_busy && now >= unsampled.ignored_until) start_trial(thread, false, unsampled.evidence);
    }
    for (Stream* stream : std::vector<Stream*>{threads_.streams()}) {
      HelperEvidence& evidence = stream->evidence;
      const double ran =
          stream->cpu_time() - std::exchange(evidence.reviewed_at, stream->cpu_time());
      if (ran > least) evidence.last_busy = now;
      if (!is_on_trial(*stream) || evidence.has_helped) continue;
      const bool is_unrelated = stream->cpu_time() > evidence.trial_began_at + trial_seconds;
      if (!is_unrelated && now < evidence.last_busy + idle_seconds) continue;
      unsampled_[stream->thread] = {stream->cpu_time(), is_unrelated ? now + ignored_seconds : 0,
                                    evidence};
      threads_.remove(*stream);
    }
  }

  [[nodiscard]] bool runs_kernel_unknown_to(const HelperEvidence& evidence) const {
    const auto& streams = threads_.streams();
    return std::any_of(streams.begin(), streams.end(), [&](const Stream* stream) {
      const Ledger* kernel = stream->bypass.running;
      return kernel != nullptr && evidence.samples.count(kernel->name_hash()) == 0;
    });
  }

  /// Links each OpenMP worker to its leader. A worker of a nested team, or of a leader without
  /// scopes, is treated like any other helper.
  void follow_leaders() {
    for (Stream* stream : threads_.streams()) {
      if (stream->worker_argument) {
        Stream* leader = leader_of(*stream);
        if (stream->leader.exchange(leader) != leader && leader != nullptr) leader->lead();
      }
      stream->helps = stream->is_in_team() ? stream->evidence.runs_tasks : !stream->has_scopes;
    }
  }

  /// Finds a worker's leader. With libgomp, the worker's argument points into the leader's stack.
  /// LLVM's runtime gives no such hint, so there the leader is the thread whose code the worker
  /// runs, or else the oldest thread that was seen to use OpenMP.
  [[nodiscard]] Stream* leader_of(const Stream& worker) const {
    const auto likelihood = [&](const Stream& other) {
      return std::pair{worker.evidence.runs_code_of(other.thread), other.seen_in_runtime};
    };
    Stream* best = nullptr;
    for (Stream* other : threads_.streams()) {
      if (other->worker_argument || !other->has_scopes) continue;
      if (runtime().argument_names_leader()) {
        if (other->stack.holds(*worker.worker_argument)) return other;
      } else if (best == nullptr || likelihood(*other) > likelihood(*best)) {
        best = other;
      }
    }
    return best;
  }

  SampledThreads& threads_;
  HelperMatcher matcher_;
  ProgramThreads program_threads_;
  WorkerFinder worker_finder_;
  std::map<pid_t, UnsampledThread> unsampled_;
  /// Threads that have removed their streams and are exiting. They would otherwise look like new
  /// ones.
  std::vector<pid_t> ending_;
  Stopwatch age_;
  /// Whether the threads that existed before the first scope have been listed.
  bool knows_old_threads_ = false;
  double last_review_ = 0;
  double last_end_ = 0;  // when a thread without scopes last ended
  double unrelated_seconds_ = 0;
  double eager_until_ = 0;
  Time next_poll_ = Time::max();
  // The CPU time of the whole process, of its ended threads with scopes, and of unknown threads.
  double process_seconds_ = 0;
  double explained_seconds_ = 0;
  double unseen_seconds_ = 0;
};

}  // namespace akin::detail::sampler
