// Counts the work in a piece of a kernel with long walks: in a whole call, between a pair of
// samples, or in the rest of a loop. A pair is two consecutive samples of one thread in one call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/estimates/long_walk.hpp>
#include <akin/detail/sampler/x86_64/call_start.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

struct WalkResult {
  /// A walk is `lost` if it can't tell how the code goes on. A pair `went_backwards` if its second
  /// sample seems to come before its first.
  enum class Outcome { counted, lost, out_of_steps, went_backwards };

  [[nodiscard]] bool has_other_kernels() const {
    return outcome == Outcome::counted && work.elsewhere > 0.05 * work.instructions;
  }

  Outcome outcome;
  WorkDone work = {};
  std::uint64_t steps = 0;
  Address loop = 0;  // the test of the loop in which the two walks of a pair met
  /// Whether either of those walks came to the instruction of the first sample again.
  bool repeats_start = false;
  /// The instructions from the first sample to that loop, which may be an estimate.
  double lead = 0;
  // The members below are set only for the walk of a whole call.
  std::uint64_t threads = 1;  // the size of the largest team that the call started
  Address lost_at = 0;
  bool was_held =
      false;  // whether the call was held, so that the walk read the same data as the call
  /// If the walk relied on a provisional fact, the cache's count of retractions at that time.
  std::optional<std::uint64_t> retractions = {};
};

class WorkCounter {
 public:
  explicit WorkCounter(CodeCache& cache)
      : cache_{cache}, call_{cache, 0}, earlier_{cache, 1}, later_{cache, 2} {}

  /// In an unmodified program, the kernel whose work the walks from samples count.
  KernelNumber kernel = 0;

  /// Counts from the start of a call to the end of its scope.
  WalkResult count_call(pid_t reader, const CallState& start, std::uint64_t most_steps,
                        LongWalk::Options options) {
    const ThreadSnapshot snapshot = start.snapshot();
    if (cache_.start_at(reader, snapshot.ip) == nullptr) return {WalkResult::Outcome::lost};
    options.team = start.team;
    options.counts_inner_scopes = start.call.holds_inner_scopes;
    call_.start(reader, snapshot, options);
    const LongWalk::Status status = call_.run(most_steps);
    WalkResult counted{WalkResult::Outcome::counted, call_.work(), call_.steps()};
    counted.threads = call_.largest_team();
    if (call_.is_provisional()) counted.retractions = cache_.retractions();
    if (status == LongWalk::Status::walking) counted.outcome = WalkResult::Outcome::out_of_steps;
    if (status == LongWalk::Status::lost) {
      counted.outcome = WalkResult::Outcome::lost;
      counted.lost_at = call_.last_address();
    }
    return counted;
  }

  /// Whether the walk of a call that has ended relied on a fact that has proved false. A loop's
  /// exit counts as an error path if it calls a function that the program has never called. If the
  /// program has called that function by now, the loop may really have ended there.
  bool is_refuted(pid_t reader, const WalkResult& walk) {
    if (!walk.retractions) return false;
    cache_.review_facts(reader);
    return walk.retractions != cache_.retractions();
  }

  /// Counts the work between two samples. It walks on from both alternately, outwards through their
  /// loops, until both walks are in the same run of a loop.
  /// With `surveys_between`, it takes longer, but is right for iterations that differ too.
  WalkResult count_between(pid_t reader, const Sample& first, const Sample& second,
                           std::uint64_t most_steps, bool surveys_between = false) {
    const CachedInstruction* start = cache_.start_at(reader, first.ip);
    if (start == nullptr) return {WalkResult::Outcome::lost};
    const LongWalk::Options options = options_from_sample();
    earlier_.start(reader, snapshot_of(first), options);
    later_.start(reader, snapshot_of(second), options);
    for (std::uint64_t steps = 0, stride = 64; steps < most_steps;
         steps += 2 * stride, stride += stride / 4) {
      const std::size_t old_earlier = earlier_.loop_positions().size();
      const std::size_t old_later = later_.loop_positions().size();
      const bool earlier_goes_on = earlier_.run(stride) == LongWalk::Status::walking;
      const bool later_goes_on = later_.run(stride) == LongWalk::Status::walking;
      if (const std::optional<Meeting> meeting = meet(old_earlier, old_later)) {
        WalkResult counted = result_of(*meeting);
        counted.repeats_start =
            earlier_.has_run_after_start(*start) || later_.has_run_after_start(*start);
        if (surveys_between && counted.outcome == WalkResult::Outcome::counted)
          survey_between(reader, first, *meeting, most_steps, counted);
        return counted;
      }
      if (!earlier_goes_on && !later_goes_on) return {WalkResult::Outcome::lost};
    }
    return {WalkResult::Outcome::out_of_steps};
  }

  /// Counts from a thread's state at a sample to the end of the loop whose test is at `test`.
  WalkResult count_rest_of_loop(pid_t reader, const ThreadSnapshot& start, Address test,
                                std::uint64_t seed, std::uint64_t most_steps) {
    if (cache_.start_at(reader, start.ip) == nullptr) return {WalkResult::Outcome::lost};
    LongWalk::Options options = options_from_sample();
    options.last_loop = test;
    // The survey covers the whole loop, since only a part of its data may have been rewritten so
    // far.
    options.survey_size = SurveySize::spread_out;
    options.seed = seed;
    later_.start(reader, start, options);
    if (later_.run(most_steps) != LongWalk::Status::at_end) return {WalkResult::Outcome::lost};
    return {WalkResult::Outcome::counted, later_.work()};
  }

  struct Coverage {
    double by_last_walk = 0;
    double by_any_walk = 0;
  };

  /// Returns the share of these addresses that walks of whole calls have reached.
  Coverage coverage_of(const own::Vector<Address>& addresses) {
    Coverage coverage;
    const double each = ratio_or_zero(1, static_cast<double>(addresses.size()));
    for (const Address address : addresses) {
      const CachedInstruction* code = cache_.at(address);
      if (code != nullptr && call_.has_run(*code)) coverage.by_last_walk += each;
      if (code != nullptr && call_.has_ever_run(*code)) coverage.by_any_walk += each;
    }
    return coverage;
  }

  /// Returns the share of these sampled loops that are far longer than surveys have found them to
  /// be. A few long rows of a matrix may hold much of the work, and yet escape every survey.
  double share_of_underestimated(const own::Vector<RunningLoop>& loops) {
    const auto is_underestimated = [&](const RunningLoop& loop) {
      const CachedInstruction* test = loop.iterations_left > 0 ? cache_.at(loop.test) : nullptr;
      if (test == nullptr || test->most_surveyed_iterations == 0) return false;
      // A long run outside all surveys explains the samples only if it is a sizeable part of the
      // call.
      const bool is_large =
          200 * static_cast<double>(test->most_other_iterations) > call_.work().instructions;
      const std::int64_t longest_seen =
          std::max(test->most_surveyed_iterations, is_large ? test->most_other_iterations : 0);
      return loop.iterations_left / 4 > 16 + longest_seen;
    };
    return ratio_or_zero(
        static_cast<double>(std::count_if(loops.begin(), loops.end(), is_underestimated)),
        static_cast<double>(loops.size()));
  }

 private:
  [[nodiscard]] LongWalk::Options options_from_sample() const {
    LongWalk::Options options;
    options.kernel = kernel;
    options.is_from_sample = true;
    options.fakes_allocator = true;
    return options;
  }

  /// Two positions in the same run of a loop, by their indices, and the work between the samples.
  struct Meeting {
    std::size_t earlier;
    std::size_t later;
    WorkDone work;
  };

  /// Returns a meeting if the two walks have reached the same run of a loop. The arguments are the
  /// numbers of loop positions that have already been compared.
  [[nodiscard]] std::optional<Meeting> meet(std::size_t old_earlier, std::size_t old_later) const {
    for (std::size_t i = 0; i < earlier_.loop_positions().size(); ++i) {
      const LoopPosition& from = earlier_.loop_positions()[i];
      const std::size_t first_uncompared = i < old_earlier ? old_later : 0;
      for (std::size_t j = first_uncompared; j < later_.loop_positions().size(); ++j) {
        const std::optional<WorkDone> work = from.work_up_to(later_.loop_positions()[j]);
        if (work) return Meeting{i, j, *work};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] WalkResult result_of(const Meeting& meeting) const {
    const LoopPosition& from = earlier_.loop_positions()[meeting.earlier];
    // A small difference between two large estimates is mostly noise.
    if (from.work().instructions > 32 * std::abs(meeting.work.instructions))
      return {WalkResult::Outcome::lost};
    return {meeting.work.instructions > 0 ? WalkResult::Outcome::counted
                                          : WalkResult::Outcome::went_backwards,
            meeting.work,
            earlier_.steps() + later_.steps(),
            from.branch(),
            false,
            from.work().instructions};
  }

  /// Samples favour costly iterations, so those next to two samples overstate the ones between
  /// them. This surveys those instead.
  void survey_between(pid_t reader, const Sample& first, const Meeting& meeting,
                      std::uint64_t most_steps, WalkResult& counted) {
    const LoopPosition& to = later_.loop_positions()[meeting.later];
    if (!to.has_branches()) return;
    LongWalk::Options options = options_from_sample();
    options.goal = LoopGoal{meeting.earlier, to.branch(), to.distance()};
    earlier_.start(reader, snapshot_of(first), options);
    earlier_.run(most_steps);
    counted.steps += earlier_.steps();
    const WorkDone work = earlier_.work() - to.work();
    if (earlier_.has_reached_goal() && work.instructions > 0) counted.work = work;
  }

  CodeCache& cache_;
  LongWalk call_;
  LongWalk earlier_;
  LongWalk later_;
};

}  // namespace akin::detail::sampler
