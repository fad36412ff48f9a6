// Counts the instructions of one kernel's calls, one call at a time. It requests a copy of the
// thread's state at the start of a call, walks from there, and reports once the call has ended.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/call_request.hpp>
#include <akin/detail/sampler/estimates/first_calls.hpp>
#include <akin/detail/sampler/estimates/kernel_history.hpp>
#include <akin/detail/sampler/estimates/meter_tools.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// A call that has ended, with the results of its walks.
struct WalkedCall {
  own::Vector<WalkResult> walks;
  double scale;    // converts the walks' work to that of a mean call
  double seconds;  // the time of that mean call
  /// How often the kernel was being called at that time, relative to its mean over the run so far.
  double call_frequency;
  /// Whether the call was walked before it ended.
  bool was_walked_in_time;
  bool is_first;  // whether this was the kernel's first call
};

class CallFollower {
 public:
  CallFollower(MeterTools& tools, Ledger& ledger, KernelHistory& history, KernelHoldBudget& holds)
      : tools_{tools}, ledger_{ledger}, history_{history}, holds_{holds} {}

  void claim_first_call(FirstCalls& first_calls) {
    if (is_busy()) return;
    clear_count_ = ledger_.clear_count();
    first_call_ = first_calls.claim(ledger_);
    if (first_call_ != nullptr) watched_ = {&first_call_->start};
  }

  /// Requests the start of a coming call, if a walk or a comparison of call times is due.
  void ask_for_call() {
    const bool lacks_check = history_.rewriting.lacks_check();
    if (is_busy()) return;
    request_.shrink();
    if (history_.calls.waiting_samples <= 0 && !lacks_check) return;
    // A few calls may be alike by chance, so the times of several calls are compared once.
    const bool wants_times = !history_.has_compared_times && calls_come_fast();
    const bool may_walk = steps_for_call() > 0;
    if (!wants_times && !may_walk) return;
    steps_while_held_ = holds_.steps(lacks_check);
    is_hold_reserved_ = may_walk && history_.wants_held_call(steps_while_held_) &&
                        tools_.holds.are_allowed() && holds_.reserve(lacks_check);
    if (history_.rewriting.is_rewritten() && !is_hold_reserved_ && !wants_times) return;
    clear_count_ = ledger_.clear_count();
    samples_at_request_ = history_.samples;
    seconds_at_request_ = history_.seconds;
    rounds_since_request_ = 0;
    CallRequest::Pick pick = CallRequest::Pick::only_call;
    if (!is_hold_reserved_ && calls_come_fast()) {
      if (wants_times) pick = CallRequest::Pick::first_of_several;
      history_.has_compared_times = true;
      if (history_.calls_differ) pick = CallRequest::Pick::by_time_of_several;
    }
    ledger_.call_watch() =
        request_.open(pick, history_.last_call_seconds,
                      is_hold_reserved_ ? &tools_.engine_handle : nullptr, tools_.random);
  }

  /// If a thread is held at the start of a call, walks that call and releases the thread.
  void serve_hold(pid_t reader) {
    if (!is_hold_reserved_) return;
    if (request_.is_open()) take_call();
    if (watched_.start == nullptr || !watched_.start->hold.is_waiting()) return;
    if (!was_reset()) walk_call(reader);
    watched_.start->hold.release();
  }

  /// Does this round's work on the watched call, and returns the call once it has ended. A long
  /// call is walked several times while it runs, since each walk surveys different iterations.
  std::optional<WalkedCall> follow(pid_t reader) {
    history_.rewriting.finish_check(
        [&](const RewriteCheck::Walk& held) { return repeat(reader, held); });
    if (request_.is_open()) wait_for_request();
    serve_hold(reader);
    if (watched_.start == nullptr || !watched_.start->is_filled()) return std::nullopt;
    if (was_reset()) {
      if (!is_running()) release_call();
      return std::nullopt;
    }
    if (is_running()) {
      if (!walks_.empty()) recheck_running_call(reader);
      if (needs_another_walk()) walk_call(reader);
      if (is_running()) return std::nullopt;
    }
    const bool was_walked_in_time = !walks_.empty();
    if (!was_walked_in_time) walk_call(reader);
    if (was_reset() || walks_.empty()) {
      release_call();
      return std::nullopt;
    }
    for (WalkResult& walk : walks_) {
      if (tools_.counter.is_refuted(reader, walk)) walk.outcome = WalkResult::Outcome::lost;
    }
    WalkedCall call = describe_call(was_walked_in_time);
    release_call();
    return call;
  }

 private:
  [[nodiscard]] bool is_busy() const { return watched_.start != nullptr || request_.is_open(); }
  [[nodiscard]] bool was_reset() const { return clear_count_ != ledger_.clear_count(); }
  [[nodiscard]] bool is_running() const { return watched_.start->ticks == 0; }
  [[nodiscard]] double call_seconds() const {
    return static_cast<double>(watched_.start->ticks.load()) * tools_.clock.seconds_per_tick();
  }
  [[nodiscard]] std::uint64_t steps_for_call() const {
    return history_.steps_for_call(tools_.budget);
  }

  /// Whether calls come often enough to wait for several. Long or rare calls would take too long.
  [[nodiscard]] bool calls_come_fast() const {
    constexpr double short_call_seconds = 0.03;
    const double call = history_.last_call_seconds;
    return call > 0 && call < short_call_seconds &&
           history_.seconds >= KernelHistory::many_calls * call && !history_.calls_come_slowly;
  }

  void wait_for_request() {
    constexpr std::size_t samples_to_wait = 8;
    ++rounds_since_request_;
    if (was_reset() || history_.samples >= samples_at_request_ + samples_to_wait)
      request_.stop_skipping();
    take_call();
  }

  void take_call() {
    constexpr std::size_t rounds_to_wait = 8;
    const std::optional<CallRequest::Choice> choice = request_.choose(tools_.random);
    if (!choice) return;
    // By the time that the last of several calls has ended, the first may be too old to walk.
    const bool is_too_old =
        choice->pick != CallRequest::Pick::only_call && rounds_since_request_ > rounds_to_wait;
    if (!is_too_old) watched_ = *choice;
    if (was_reset()) return;
    history_.calls_come_slowly = history_.calls_come_slowly || is_too_old;
    history_.cpu_seconds_per_call =
        ratio_or_zero(seconds_at_request_, static_cast<double>(choice->start->state().call.number));
    if (choice->pick == CallRequest::Pick::only_call) return;
    history_.note_times(choice->spread_of_times,
                        choice->shortest_ticks * tools_.clock.seconds_per_tick());
  }

  [[nodiscard]] bool needs_another_walk() const {
    constexpr std::size_t enough_if_alike = 3;
    constexpr std::size_t most_walks = 12;
    if (history_.rewriting.is_rewritten()) return walks_.empty();
    const auto is_like_first = [&](const WalkResult& walk) {
      return walk.outcome != WalkResult::Outcome::out_of_steps &&
             is_same_work(walk.work, walks_.front().work);
    };
    const bool are_alike = std::all_of(walks_.begin(), walks_.end(), is_like_first);
    return walks_.size() < (are_alike ? enough_if_alike : most_walks);
  }

  LongWalk::Options new_options() {
    LongWalk::Options options;
    // Multiples of the golden ratio spread the walks evenly over the threads of a team.
    options.which_thread = std::fmod(0.618 * history_.calls.count, 1.0);
    options.survey_size = walks_.size() >= 2 ? SurveySize::thorough : SurveySize::usual;
    options.fakes_allocator = fakes_allocator_;
    options.seed = tools_.new_seed();
    return options;
  }

  void walk_call(pid_t reader) {
    const CallStart& start = *watched_.start;
    const std::uint64_t steps = start.hold.is_waiting() ? steps_while_held_ : steps_for_call();
    if (steps == 0) return;
    const LongWalk::Options options = new_options();
    WalkResult counted = count(history_.calls, reader, start.state(), steps, options);
    counted.was_held = start.hold.is_waiting();
    if (counted.outcome == WalkResult::Outcome::counted &&
        (has_strayed(counted) || is_too_much(counted)))
      counted.outcome = WalkResult::Outcome::lost;
    if (walks_.empty()) {
      seconds_at_first_walk_ = history_.seconds;
      history_.rewriting.note_first_walk({start.state(), options, counted, start.age()});
    }
    if (counted.outcome == WalkResult::Outcome::lost) fakes_allocator_ = !fakes_allocator_;
    walks_.push_back(counted);
  }

  /// Whether the last walk has strayed into other code. It has if it met none of the kernel's
  /// sampled addresses, unless the work may have fallen to other threads.
  [[nodiscard]] bool has_strayed(const WalkResult& walk) const {
    return walk.threads == 1 && tools_.counter.coverage_of(history_.places).by_last_walk <= 0;
  }

  /// Whether the walk counted more than any core could do in the call's time. That happens when a
  /// loop's bound was in memory that has since been freed.
  [[nodiscard]] bool is_too_much(const WalkResult& walk) const {
    constexpr double most_per_second = 1e11;
    if (is_running()) return false;
    const double most = most_per_second * call_seconds() * static_cast<double>(walk.threads);
    return walk.work.instructions > most;
  }

  WalkResult repeat(pid_t reader, const RewriteCheck::Walk& first) {
    // If the first walk ran out of steps, the repeat must stop at the same step.
    const bool was_cut = first.counted.outcome == WalkResult::Outcome::out_of_steps;
    const std::uint64_t steps = was_cut ? first.counted.steps : 4 * first.counted.steps + 10'000;
    return count(history_.repeats, reader, first.start, steps, first.options);
  }

  WalkResult count(Attempts& attempts, pid_t reader, const CallState& start, std::uint64_t steps,
                   const LongWalk::Options& options) {
    return tools_.budget.spend(
        attempts, steps, [&] { return tools_.counter.count_call(reader, start, steps, options); });
  }

  void recheck_running_call(pid_t reader) {
    const double since_first_walk = history_.seconds - seconds_at_first_walk_;
    if (!history_.rewriting.wants_recheck_after(since_first_walk)) return;
    const RewriteCheck::Walk& first = history_.rewriting.first_walk();
    // The error is given as 1, since a kernel with a good estimate needs this check just as much.
    if (tools_.budget.steps_for(history_.repeats, history_.seconds, 1) < first.counted.steps)
      return;
    const WalkResult late = repeat(reader, first);
    // If the call has ended meanwhile, its data may have been freed, and the repeat shows nothing.
    if (is_running())
      history_.rewriting.note_recheck(since_first_walk, watched_.start->age(), late);
  }

  WalkedCall describe_call(bool was_walked_in_time) {
    const CallWatch::Call& call = watched_.start->state().call;
    const double seconds = call_seconds();
    const double scale = watched_.scale / static_cast<double>(call.repeats);
    const double frequency =
        watched_.pick == CallRequest::Pick::by_time_of_several ? frequency_up_to(call.number) : 1;
    history_.last_call_seconds = watched_.scale * seconds;
    history_.last_call_number = call.number;
    history_.seconds_at_last_call = history_.seconds;
    return {walks_, scale, scale * seconds, frequency, was_walked_in_time, call.number == 0};
  }

  /// Returns the recent frequency of calls, relative to the mean. Calls are watched at even
  /// intervals of time, so without this weight a phase of slow calls would count for too much.
  [[nodiscard]] double frequency_up_to(std::uint64_t call_number) const {
    const auto calls = static_cast<double>(call_number);
    const double lately = ratio_or_zero(calls - static_cast<double>(history_.last_call_number),
                                        history_.seconds - history_.seconds_at_last_call);
    return lately > 0 ? std::clamp(ratio_or_zero(lately * history_.seconds, calls), 0.25, 4.0) : 1;
  }

  void release_call() {
    if (std::exchange(is_hold_reserved_, false)) {
      const double seconds = watched_.start->hold.seconds_waited();
      tools_.holds.settle(seconds);
      const bool was_counted = !walks_.empty() && walks_.front().was_held &&
                               walks_.front().outcome == WalkResult::Outcome::counted;
      if (!was_reset()) holds_.settle(seconds, was_counted);
    }
    watched_ = {};
    walks_.clear();
    if (FirstCalls::Slot* slot = std::exchange(first_call_, nullptr))
      slot->state = FirstCalls::Slot::free;
  }

  MeterTools& tools_;
  Ledger& ledger_;
  KernelHistory& history_;
  KernelHoldBudget& holds_;
  CallRequest request_;
  FirstCalls::Slot* first_call_ = nullptr;
  CallRequest::Choice watched_;
  unsigned clear_count_ = 0;  // the ledger's count of resets when the call was requested
  std::size_t samples_at_request_ = 0;
  double seconds_at_request_ = 0;
  std::size_t rounds_since_request_ = 0;
  double seconds_at_first_walk_ = 0;
  own::Vector<WalkResult> walks_;  // the walks of the watched call
  std::uint64_t steps_while_held_ = 0;
  bool is_hold_reserved_ = false;
  bool fakes_allocator_ = false;
};

}  // namespace akin::detail::sampler
