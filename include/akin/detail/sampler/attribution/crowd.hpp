// Finds the host's threads that have no scopes. OpenMP's workers are always sampled. Any other is a
// stranger until it is busy, and is then adopted as a helper, on trial.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/census.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/sampler/attribution/patronage.hpp>
#include <akin/detail/sampler/attribution/roster.hpp>
#include <akin/detail/sampler/attribution/thread_status.hpp>

namespace akin::detail::sampler {

/// It does nothing until the host has had a second thread, and so may use the heap.
class Crowd {
 public:
  using Time = std::chrono::steady_clock::time_point;

  Crowd(Roster& roster, Counter doubtful) : roster_{roster}, patronage_{roster, doubtful} {}

  [[nodiscard]] const OpenMpRuntime& runtime() const { return census_.runtime(); }
  [[nodiscard]] Time next_look() const { return next_look_; }

  void remove_this_thread(Stream& stream) {
    stream.note_cpu_time();
    explained_seconds_ += stream.cpu_time();
    if (host_threads_.are_several()) ending_.push_back(stream.thread);
    roster_.remove_this_thread(stream);
  }

  /// Called after each round of draining.
  void update() {
    if (!host_threads_.are_several()) {
      knows_old_threads_ = true;
      return;
    }
    const bool has_lost_work = has_unseen_work();
    if (census_.may_be_outdated() || has_lost_work) take_census();
    drop_ended();
    review_strangers();
    follow_leaders();
    patronage_.look_at_teams();
    const bool has_open_case = patronage_.look_at_helpers();
    if (has_lost_work || has_open_case) {
      constexpr double eager_seconds = 0.3;
      eager_until_ = age_.seconds() + eager_seconds;
      next_look_ = std::min(next_look_, std::chrono::steady_clock::now());
    }
  }

  /// A task's thread may live for less than a round. So while threads end, or one's case is open,
  /// there are looks between the rounds, which take 3% of a core at most.
  void look_if_due() {
    constexpr std::chrono::microseconds shortest_pause{1500};
    constexpr double pause_per_cost = 32;
    if (std::chrono::steady_clock::now() < next_look_) return;
    next_look_ = Time::max();
    if (age_.seconds() > eager_until_) return;
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    take_census();
    follow_leaders();
    patronage_.look_at_helpers();
    const std::chrono::duration<double> cost{cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start};
    next_look_ = std::chrono::steady_clock::now() +
                 std::max(shortest_pause,
                          std::chrono::ceil<std::chrono::microseconds>(pause_per_cost * cost));
  }

 private:
  static constexpr double for_ever = std::numeric_limits<double>::max();

  /// A thread that isn't sampled.
  struct Stranger {
    double cpu_time;
    double ignored_until = 0;
    Evidence evidence{};  // of its last trial
  };

  [[nodiscard]] static bool is_adopted(const Stream& stream) {
    return !stream.has_scopes && !stream.worker_argument;
  }

  /// Whether threads without scopes have ended since the last round, or are yet to be found.
  bool has_unseen_work() {
    constexpr double least_seconds = 0.001;
    constexpr double least_share = 0.05;
    double known = explained_seconds_;
    for (const Stream* stream : roster_.streams())
      known += cpu_seconds(cpu_clock_of(stream->thread));
    for (const auto& stranger : strangers_) {
      if (roster_.find(stranger.first) == nullptr)
        known += cpu_seconds(cpu_clock_of(stranger.first));
    }
    const double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
    const double more = all - known - std::exchange(unseen_seconds_, all - known);
    const double lately = all - std::exchange(process_seconds_, all);
    return knows_old_threads_ && more > least_seconds + least_share * lately;
  }

  [[gnu::cold]] void take_census() {
    for (const Worker& worker : census_.take()) {
      Stream* stream = roster_.find(worker.thread);
      if (stream == nullptr)
        stream =
            is_in_series() ? &adopt_newborn(worker.thread) : &roster_.add(worker.thread, false);
      stream->worker_argument = worker.argument;
    }
    const auto has_ended = [&](pid_t thread) { return census_.has_ended(thread); };
    keep_keys(strangers_,
              [&](pid_t thread) { return !has_ended(thread) && roster_.find(thread) == nullptr; });
    ending_.erase(std::remove_if(ending_.begin(), ending_.end(), has_ended), ending_.end());
    for (const pid_t thread : census_.threads()) {
      if (strangers_.count(thread) != 0 || roster_.find(thread) != nullptr ||
          contains(ending_, thread))
        continue;
      const bool is_akins = ThreadStatus{thread}.is_akins();
      if (knows_old_threads_ && !is_akins) {
        adopt_newborn(thread);
      } else {
        strangers_[thread] = {cpu_seconds(cpu_clock_of(thread)), is_akins ? for_ever : 0};
      }
    }
    knows_old_threads_ = true;
  }

  /// Whether threads without scopes have lately been coming and going.
  [[nodiscard]] bool is_in_series() const {
    constexpr double series_seconds = 10;
    return last_end_ > 0 && age_.seconds() < last_end_ + series_seconds;
  }

  Stream& adopt_newborn(pid_t thread) {
    constexpr double most_periods_missed = 4;
    const bool is_of_series = is_in_series();
    Stream& stream = adopt(thread, is_of_series, {});
    stream.pace.head_start =
        std::min(stream.cpu_time(), most_periods_missed * stream.pace.usual_period.count());
    if (is_of_series) patronage_.add_to_series(stream);
    return stream;
  }

  Stream& adopt(pid_t thread, bool is_hurried, Evidence known) {
    Stream& stream = roster_.add(thread, is_hurried);
    stream.helps = true;
    stream.evidence = std::move(known);
    stream.evidence.adopted_at = stream.evidence.looked_at = stream.cpu_time();
    stream.evidence.last_busy = age_.seconds();
    return stream;
  }

  /// Their last samples must have been drained.
  void drop_ended() {
    for (Stream* stream : std::vector<Stream*>{roster_.streams()}) {
      if (stream->has_scopes || !census_.has_ended(stream->thread)) continue;
      last_end_ = age_.seconds();
      if (stream->ring.unread_samples() == 0) roster_.remove(*stream);
    }
  }

  /// A helper makes its patron's scopes dearer, so only those that are busy are adopted, and those
  /// that never help are let go.
  void review_strangers() {
    constexpr double busy_share = 0.05;
    constexpr double idle_seconds = 0.5;
    constexpr double trial_seconds = 1;
    constexpr double ignored_seconds = 10;
    const double now = age_.seconds();
    const double least = busy_share * (now - std::exchange(last_review_, now));
    for (auto& [thread, stranger] : strangers_) {
      if (stranger.ignored_until == for_ever || roster_.find(thread) != nullptr) continue;
      const double cpu_time = cpu_seconds(cpu_clock_of(thread));
      const bool is_busy = cpu_time - std::exchange(stranger.cpu_time, cpu_time) > least;
      if (!is_busy || runs_kernel_unknown_to(stranger.evidence)) stranger.ignored_until = 0;
      if (is_busy && now >= stranger.ignored_until) adopt(thread, false, stranger.evidence);
    }
    for (Stream* stream : std::vector<Stream*>{roster_.streams()}) {
      Evidence& evidence = stream->evidence;
      const double ran =
          stream->cpu_time() - std::exchange(evidence.reviewed_at, stream->cpu_time());
      if (ran > least) evidence.last_busy = now;
      if (!is_adopted(*stream) || evidence.has_helped) continue;
      const bool is_unrelated = stream->cpu_time() > evidence.adopted_at + trial_seconds;
      if (!is_unrelated && now < evidence.last_busy + idle_seconds) continue;
      strangers_[stream->thread] = {stream->cpu_time(), is_unrelated ? now + ignored_seconds : 0,
                                    evidence};
      roster_.remove(*stream);
    }
  }

  [[nodiscard]] bool runs_kernel_unknown_to(const Evidence& evidence) const {
    const auto& streams = roster_.streams();
    return std::any_of(streams.begin(), streams.end(), [&](const Stream* stream) {
      const Ledger* kernel = stream->bypass.running;
      return kernel != nullptr && evidence.samples.count(kernel->name_hash()) == 0;
    });
  }

  /// A worker of a nested team, or of a leader without scopes, is a helper like any other.
  void follow_leaders() {
    for (Stream* stream : roster_.streams()) {
      if (stream->worker_argument) {
        Stream* leader = leader_of(*stream);
        if (stream->leader.exchange(leader) != leader && leader != nullptr) leader->lead();
      }
      stream->helps = stream->is_in_team() ? stream->evidence.runs_tasks : !stream->has_scopes;
    }
  }

  /// LLVM's runtime doesn't say. There it is the thread whose code the worker runs, or else the
  /// oldest that was seen to use OpenMP.
  [[nodiscard]] Stream* leader_of(const Stream& worker) const {
    const auto likelihood = [&](const Stream& other) {
      return std::pair{worker.evidence.runs_code_of(other.thread), other.seen_in_runtime};
    };
    Stream* best = nullptr;
    for (Stream* other : roster_.streams()) {
      if (other->worker_argument || !other->has_scopes) continue;
      if (runtime().argument_names_leader()) {
        if (other->stack.holds(*worker.worker_argument)) return other;
      } else if (best == nullptr || likelihood(*other) > likelihood(*best)) {
        best = other;
      }
    }
    return best;
  }

  Roster& roster_;
  Patronage patronage_;
  HostThreads host_threads_;
  Census census_;
  std::map<pid_t, Stranger> strangers_;
  /// Threads that are through with their scopes, and would look like newborns until they are gone.
  std::vector<pid_t> ending_;
  Stopwatch age_;
  bool knows_old_threads_ = false;  // those that were there before the first scope
  double last_review_ = 0;
  double last_end_ = 0;  // of a thread without scopes
  double eager_until_ = 0;
  Time next_look_ = Time::max();
  // CPU time: of the whole process, of its threads with scopes that have ended, and of the unknown.
  double process_seconds_ = 0;
  double explained_seconds_ = 0;
  double unseen_seconds_ = 0;
};

}  // namespace akin::detail::sampler
