// The ways to count a stretch of a kernel's work.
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

struct Counted {
  enum class Outcome { counted, lost, out_of_steps, went_backwards };
  Outcome outcome;
  WorkDone work = {};
  std::uint64_t steps = 0;
  Address loop = 0;  // the test of the loop in which the walks of a pair met
  // The rest is known only of the walk of a whole call.
  std::uint64_t threads = 1;  // of the largest team that the call started
  Address lost_at = 0;
  bool was_held = false;  // and so read the data as the call found it
  /// If it followed a provisional verdict, the cache's reversals up to then.
  std::optional<std::uint64_t> reversals = {};
};

class WorkCounter {
 public:
  explicit WorkCounter(CodeCache& cache)
      : cache_{cache}, call_{cache, 0}, earlier_{cache, 1}, later_{cache, 2} {}

  /// From the start of a call to the end of its scope.
  Counted count_call(pid_t reader, const CallState& start, std::uint64_t most_steps,
                     LongWalk::Options options) {
    const ThreadSnapshot snapshot = start.snapshot();
    if (cache_.start_at(reader, snapshot.ip) == nullptr) return {Counted::Outcome::lost};
    options.team = start.team;
    options.counts_inner_scopes = start.call.holds_inner_scopes;
    call_.start(reader, snapshot, options);
    const LongWalk::Status status = call_.run(most_steps);
    Counted counted{Counted::Outcome::counted, call_.work(), call_.steps()};
    counted.threads = call_.largest_team();
    if (call_.is_provisional()) counted.reversals = cache_.reversals();
    if (status == LongWalk::Status::walking) counted.outcome = Counted::Outcome::out_of_steps;
    if (status == LongWalk::Status::lost) {
      counted.outcome = Counted::Outcome::lost;
      counted.lost_at = call_.last_address();
    }
    return counted;
  }

  /// For the walk of a call that has ended. A way out of a loop was taken for an error's if it
  /// calls a function that the host had never called. If the host has called it by now, the loop
  /// may have ended there.
  bool is_refuted(pid_t reader, const Counted& walk) {
    if (!walk.reversals) return false;
    cache_.review_verdicts(reader);
    return walk.reversals != cache_.reversals();
  }

  /// Walks on from both samples in turn, outwards through their loops, until they share one.
  Counted count_between(pid_t reader, const Sample& first, const Sample& second,
                        std::uint64_t most_steps) {
    if (cache_.start_at(reader, first.ip) == nullptr) return {Counted::Outcome::lost};
    const LongWalk::Options options = options_from_sample();
    earlier_.start(reader, snapshot_of(first), options);
    later_.start(reader, snapshot_of(second), options);
    for (std::uint64_t steps = 0, stride = 64; steps < most_steps;
         steps += 2 * stride, stride += stride / 4) {
      const std::size_t old_earlier = earlier_.landmarks().size();
      const std::size_t old_later = later_.landmarks().size();
      const bool earlier_goes_on = earlier_.run(stride) == LongWalk::Status::walking;
      const bool later_goes_on = later_.run(stride) == LongWalk::Status::walking;
      if (const auto counted = meet(old_earlier, old_later)) return *counted;
      if (!earlier_goes_on && !later_goes_on) return {Counted::Outcome::lost};
    }
    return {Counted::Outcome::out_of_steps};
  }

  /// From a thread's state at a sample to the end of the loop with this test.
  Counted count_rest_of_loop(pid_t reader, const ThreadSnapshot& start, Address test,
                             std::uint64_t seed, std::uint64_t most_steps) {
    if (cache_.start_at(reader, start.ip) == nullptr) return {Counted::Outcome::lost};
    LongWalk::Options options = options_from_sample();
    options.last_loop = test;
    // Only a part of the loop's data may be rewritten so far.
    options.survey_size = SurveySize::spread_out;
    options.seed = seed;
    later_.start(reader, start, options);
    if (later_.run(most_steps) != LongWalk::Status::at_end) return {Counted::Outcome::lost};
    return {Counted::Outcome::counted, later_.work()};
  }

  struct Coverage {
    double by_last_walk = 0;
    double by_any_walk = 0;
  };

  /// The share of these addresses that walks of whole calls have come by.
  Coverage coverage_of(const own::Vector<Address>& addresses) {
    Coverage coverage;
    const double each = ratio_or_zero(1, static_cast<double>(addresses.size()));
    for (const Address address : addresses) {
      const Code* code = cache_.at(address);
      if (code != nullptr && call_.has_run(*code)) coverage.by_last_walk += each;
      if (code != nullptr && call_.has_ever_run(*code)) coverage.by_any_walk += each;
    }
    return coverage;
  }

  /// The share of these loops that are far longer than surveys have found them. A few
  /// long rows of a matrix may hold much of the work, and yet escape every survey.
  double share_of_unmet(const own::Vector<RunningLoop>& loops) {
    const auto is_unmet = [&](const RunningLoop& loop) {
      const Code* test = loop.turns_left > 0 ? cache_.at(loop.test) : nullptr;
      if (test == nullptr || test->most_surveyed_turns == 0) return false;
      // A long run outside all surveys explains the samples only if it is a real part of the call.
      const bool is_large =
          200 * static_cast<double>(test->most_other_turns) > call_.work().instructions;
      return loop.turns_left / 4 >
             16 + std::max(test->most_surveyed_turns, is_large ? test->most_other_turns : 0);
    };
    return ratio_or_zero(static_cast<double>(std::count_if(loops.begin(), loops.end(), is_unmet)),
                         static_cast<double>(loops.size()));
  }

 private:
  static LongWalk::Options options_from_sample() {
    LongWalk::Options options;
    options.is_from_sample = true;
    options.fakes_allocator = true;
    return options;
  }

  /// Looks at the pairs of landmarks that are new.
  [[nodiscard]] std::optional<Counted> meet(std::size_t old_earlier, std::size_t old_later) const {
    for (std::size_t i = 0; i < earlier_.landmarks().size(); ++i) {
      const Landmark& from = earlier_.landmarks()[i];
      for (std::size_t j = i < old_earlier ? old_later : 0; j < later_.landmarks().size(); ++j) {
        const std::optional<WorkDone> work = from.work_up_to(later_.landmarks()[j]);
        if (!work) continue;
        // A small difference of two large estimates is mostly their noise.
        if (from.work().instructions > 32 * std::abs(work->instructions))
          return Counted{Counted::Outcome::lost};
        return Counted{
            work->instructions > 0 ? Counted::Outcome::counted : Counted::Outcome::went_backwards,
            *work, earlier_.steps() + later_.steps(), from.branch()};
      }
    }
    return std::nullopt;
  }

  CodeCache& cache_;
  LongWalk call_;
  LongWalk earlier_;
  LongWalk later_;
};

}  // namespace akin::detail::sampler
