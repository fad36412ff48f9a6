// Follows one kernel's calls, one at a time: asks for a call, and walks it until it has ended.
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

struct WalkedCall {
  own::Vector<Counted> walks;
  double scale;    // from their work to that of a mean call
  double seconds;  // of that mean call
  /// How fast the kernel's calls came at that time, against the run so far.
  double call_frequency;
  bool was_walked_in_time;
  bool is_first;  // of the kernel's calls
};

class CallFollower {
 public:
  CallFollower(MeterTools& tools, Ledger& ledger, KernelHistory& history, KernelHolds& holds)
      : tools_{tools}, ledger_{ledger}, seen_{history}, holds_{holds} {}

  void claim_first_call(FirstCalls& first_calls) {
    if (is_busy()) return;
    clearings_ = ledger_.clearings();
    first_call_ = first_calls.claim(ledger_);
    if (first_call_ != nullptr) watched_ = {&first_call_->start};
  }

  void ask_for_call() {
    const bool lacks_check = seen_.rewriting.lacks_check();
    if (is_busy()) return;
    request_.shrink();
    if (seen_.calls.waiting_samples <= 0 && !lacks_check) return;
    // A few calls may be alike by chance, so the times of several are compared once.
    const bool wants_times = !seen_.has_compared_times && calls_come_fast();
    const bool may_walk = steps_for_call() > 0;
    if (!wants_times && !may_walk) return;
    steps_while_held_ = holds_.steps(lacks_check);
    is_hold_booked_ = may_walk && seen_.wants_held_call(steps_while_held_) &&
                      tools_.holds.are_allowed() && holds_.book(lacks_check);
    if (seen_.rewriting.is_rewritten() && !is_hold_booked_ && !wants_times) return;
    clearings_ = ledger_.clearings();
    samples_at_request_ = seen_.samples;
    seconds_at_request_ = seen_.seconds;
    rounds_since_request_ = 0;
    CallRequest::Pick pick = CallRequest::Pick::only_call;
    if (!is_hold_booked_ && calls_come_fast()) {
      if (wants_times) pick = CallRequest::Pick::first_of_several;
      seen_.has_compared_times = true;
      if (seen_.calls_differ) pick = CallRequest::Pick::by_time_of_several;
    }
    ledger_.call_watch() = request_.open(
        pick, seen_.last_call_seconds, is_hold_booked_ ? &tools_.listener : nullptr, tools_.random);
  }

  /// Walks the call that a thread is waiting to begin, if there is one, and lets the thread go.
  void serve_hold(pid_t reader) {
    if (!is_hold_booked_) return;
    if (request_.is_open()) take_call();
    if (watched_.start == nullptr || !watched_.start->hold.is_waiting()) return;
    if (!was_reset()) walk_call(reader);
    watched_.start->hold.release();
  }

  /// Returns the call once it has ended. A long call is walked while it runs, and several times, as
  /// each walk surveys other turns.
  std::optional<WalkedCall> follow(pid_t reader) {
    seen_.rewriting.finish_check(
        [&](const RewriteCheck::Walk& held) { return repeat(reader, held); });
    if (request_.is_open()) wait_for_request();
    serve_hold(reader);
    if (watched_.start == nullptr || !watched_.start->is_filled()) return std::nullopt;
    if (was_reset()) {
      if (!is_running()) let_go();
      return std::nullopt;
    }
    if (is_running()) {
      if (!walks_.empty()) look_at_running_call(reader);
      if (needs_another_walk()) walk_call(reader);
      if (is_running()) return std::nullopt;
    }
    const bool was_walked_in_time = !walks_.empty();
    if (!was_walked_in_time) walk_call(reader);
    if (was_reset() || walks_.empty()) {
      let_go();
      return std::nullopt;
    }
    for (Counted& walk : walks_) {
      if (tools_.counter.is_refuted(reader, walk)) walk.outcome = Counted::Outcome::lost;
    }
    WalkedCall call = describe_call(was_walked_in_time);
    let_go();
    return call;
  }

 private:
  [[nodiscard]] bool is_busy() const { return watched_.start != nullptr || request_.is_open(); }
  [[nodiscard]] bool was_reset() const { return clearings_ != ledger_.clearings(); }
  [[nodiscard]] bool is_running() const { return watched_.start->ticks == 0; }
  [[nodiscard]] double call_seconds() const {
    return static_cast<double>(watched_.start->ticks.load()) * tools_.clock.seconds_per_tick();
  }
  [[nodiscard]] std::uint64_t steps_for_call() const { return seen_.steps_for_call(tools_.budget); }

  /// Several long or rare calls would take too long to come.
  [[nodiscard]] bool calls_come_fast() const {
    constexpr double short_call_seconds = 0.03;
    const double call = seen_.last_call_seconds;
    return call > 0 && call < short_call_seconds &&
           seen_.seconds >= KernelHistory::many_calls * call && !seen_.calls_come_slowly;
  }

  void wait_for_request() {
    constexpr std::size_t samples_to_wait = 8;
    ++rounds_since_request_;
    if (was_reset() || seen_.samples >= samples_at_request_ + samples_to_wait) request_.hurry();
    take_call();
  }

  void take_call() {
    constexpr std::size_t rounds_to_wait = 8;
    const std::optional<CallRequest::Choice> choice = request_.choose(tools_.random);
    if (!choice) return;
    // By now, the first of several calls may be too old to walk.
    const bool is_too_old =
        choice->pick != CallRequest::Pick::only_call && rounds_since_request_ > rounds_to_wait;
    if (!is_too_old) watched_ = *choice;
    if (was_reset()) return;
    seen_.calls_come_slowly = seen_.calls_come_slowly || is_too_old;
    seen_.cpu_seconds_per_call =
        ratio_or_zero(seconds_at_request_, static_cast<double>(choice->start->state().call.number));
    if (choice->pick == CallRequest::Pick::only_call) return;
    seen_.note_times(choice->spread_of_times,
                     choice->shortest_ticks * tools_.clock.seconds_per_tick());
  }

  [[nodiscard]] bool needs_another_walk() const {
    constexpr std::size_t enough_if_alike = 3;
    constexpr std::size_t most_walks = 12;
    if (seen_.rewriting.is_rewritten()) return walks_.empty();
    const auto is_like_first = [&](const Counted& walk) {
      return walk.outcome != Counted::Outcome::out_of_steps &&
             is_same_work(walk.work, walks_.front().work);
    };
    const bool are_alike = std::all_of(walks_.begin(), walks_.end(), is_like_first);
    return walks_.size() < (are_alike ? enough_if_alike : most_walks);
  }

  LongWalk::Options new_options() {
    LongWalk::Options options;
    // Steps of the golden ratio spread the walks evenly over a team's threads.
    options.which_thread = std::fmod(0.618 * seen_.calls.count, 1.0);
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
    Counted counted = count(seen_.calls, reader, start.state(), steps, options);
    counted.was_held = start.hold.is_waiting();
    if (counted.outcome == Counted::Outcome::counted &&
        (has_strayed(counted) || is_too_much(counted)))
      counted.outcome = Counted::Outcome::lost;
    if (walks_.empty()) {
      seconds_at_first_walk_ = seen_.seconds;
      seen_.rewriting.note_first_walk({start.state(), options, counted, start.age()});
    }
    if (counted.outcome == Counted::Outcome::lost) fakes_allocator_ = !fakes_allocator_;
    walks_.push_back(counted);
  }

  /// A walk that meets none of the kernel's samples has strayed into other code, unless the work
  /// fell to other threads.
  [[nodiscard]] bool has_strayed(const Counted& walk) const {
    return walk.threads == 1 && tools_.counter.coverage_of(seen_.places).by_last_walk <= 0;
  }

  /// More than any core could do in the call's time, as when a loop's bound was in memory that has
  /// been freed since.
  [[nodiscard]] bool is_too_much(const Counted& walk) const {
    constexpr double most_per_second = 1e11;
    return !is_running() && walk.work.instructions > most_per_second * call_seconds() *
                                                         static_cast<double>(walk.threads);
  }

  Counted repeat(pid_t reader, const RewriteCheck::Walk& first) {
    // A walk that was cut off is to be cut off at the same step.
    const bool was_cut = first.counted.outcome == Counted::Outcome::out_of_steps;
    const std::uint64_t steps = was_cut ? first.counted.steps : 4 * first.counted.steps + 10'000;
    return count(seen_.repeats, reader, first.start, steps, first.options);
  }

  Counted count(Attempts& attempts, pid_t reader, const CallState& start, std::uint64_t steps,
                const LongWalk::Options& options) {
    return tools_.budget.spend(
        attempts, steps, [&] { return tools_.counter.count_call(reader, start, steps, options); });
  }

  void look_at_running_call(pid_t reader) {
    const double since_first_walk = seen_.seconds - seconds_at_first_walk_;
    if (!seen_.rewriting.wants_look_after(since_first_walk)) return;
    const RewriteCheck::Walk& first = seen_.rewriting.first_walk();
    // A kernel that seems well known needs this check no less.
    if (tools_.budget.steps_for(seen_.repeats, seen_.seconds, 1) < first.counted.steps) return;
    const Counted late = repeat(reader, first);
    // The data of a call that has ended meanwhile may be freed.
    if (is_running()) seen_.rewriting.note_look(since_first_walk, watched_.start->age(), late);
  }

  WalkedCall describe_call(bool was_walked_in_time) {
    const CallWatch::Call& call = watched_.start->state().call;
    const double seconds = call_seconds();
    const double scale = watched_.scale / static_cast<double>(call.repeats);
    const double frequency =
        watched_.pick == CallRequest::Pick::by_time_of_several ? frequency_up_to(call.number) : 1;
    seen_.last_call_seconds = watched_.scale * seconds;
    seen_.last_call_number = call.number;
    seen_.seconds_at_last_call = seen_.seconds;
    return {walks_, scale, scale * seconds, frequency, was_walked_in_time, call.number == 0};
  }

  /// Calls are watched at even steps of time, so a phase of slow calls would count for too much.
  [[nodiscard]] double frequency_up_to(std::uint64_t call_number) const {
    const auto calls = static_cast<double>(call_number);
    const double lately = ratio_or_zero(calls - static_cast<double>(seen_.last_call_number),
                                        seen_.seconds - seen_.seconds_at_last_call);
    return lately > 0 ? std::clamp(ratio_or_zero(lately * seen_.seconds, calls), 0.25, 4.0) : 1;
  }

  void let_go() {
    if (std::exchange(is_hold_booked_, false)) {
      const double seconds = watched_.start->hold.seconds_waited();
      tools_.holds.settle(seconds);
      const bool was_counted = !walks_.empty() && walks_.front().was_held &&
                               walks_.front().outcome == Counted::Outcome::counted;
      if (!was_reset()) holds_.settle(seconds, was_counted);
    }
    watched_ = {};
    walks_.clear();
    if (FirstCalls::Slot* slot = std::exchange(first_call_, nullptr))
      slot->state = FirstCalls::Slot::free;
  }

  MeterTools& tools_;
  Ledger& ledger_;
  KernelHistory& seen_;
  KernelHolds& holds_;
  CallRequest request_;
  FirstCalls::Slot* first_call_ = nullptr;
  CallRequest::Choice watched_;
  unsigned clearings_ = 0;  // of the ledger, when the call was asked for
  std::size_t samples_at_request_ = 0;
  double seconds_at_request_ = 0;
  std::size_t rounds_since_request_ = 0;
  double seconds_at_first_walk_ = 0;
  own::Vector<Counted> walks_;  // of the watched call
  std::uint64_t steps_while_held_ = 0;
  bool is_hold_booked_ = false;
  bool fakes_allocator_ = false;
};

}  // namespace akin::detail::sampler
