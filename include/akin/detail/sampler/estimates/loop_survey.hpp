// Estimates the work in the rest of a loop by stratified sampling, which is called a survey here. A
// survey divides the remaining iterations into equal parts, walks a few iterations at a random
// place in each part, and skips the others.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/estimates/branch_history.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::sampler {

/// The part of a walk's state that changes when iterations are skipped.
struct WalkState {
  explicit WalkState(std::size_t most_blocks) : emulator{most_blocks} {}

  Emulator emulator;
  StoreLog stores;
  WorkDone work;
  std::uint64_t step = 0;       // keeps rising from one walk to the next
  std::uint64_t last_skip = 0;  // the step at which iterations were last skipped
  Random random;
};

struct SurveyPlan {
  std::int64_t iterations;  // the number that are left in the loop
  std::int64_t parts;       // zero if all iterations are known to be alike
  std::int64_t iterations_per_part;
};

class LoopSurvey {
 public:
  LoopSurvey(BranchHistory& test, Induction induction, SurveyPlan plan)
      : test_{&test},
        induction_{std::move(induction)},
        plan_{plan},
        is_at_end_of_iteration_{test.is_taken && test.code->left.constant <= test.code->address},
        stride_{test.stride},
        origin_{test.execution(0).distance},
        per_iteration_{test.execution(0).work - test.execution(1).work},
        estimated_work_{test.execution(0).work} {}

  [[nodiscard]] BranchHistory& test() const { return *test_; }

  [[nodiscard]] bool saw_equal_iterations() const { return saw_equal_iterations_; }

  enum class Outcome { going_on, done, lost };

  /// Advances the survey. Called each time that the walk reaches the loop's test, including the
  /// first.
  Outcome at_test(WalkState& walk) {
    const std::int64_t iteration = current_iteration();
    // Either the counter is somewhere that the walk can't advance it, or the loop has restarted.
    if (iteration < expected_iteration_) return Outcome::lost;
    expected_iteration_ = iteration;
    work_at_last_test_ = walk.work;
    if (estimated_iteration_ == plan_.iterations) {
      walk.work = estimated_work_;
      return Outcome::done;
    }
    if (is_warming_up_) {
      is_warming_up_ = false;
      first_measured_ = iteration;
      work_before_measured_ = walk.work;
      return Outcome::going_on;
    }
    if (part_ > 0) {
      if (iteration - first_measured_ < plan_.iterations_per_part) return Outcome::going_on;
      const WorkDone measured = (walk.work - work_before_measured_) *
                                (1 / static_cast<double>(iteration - first_measured_));
      saw_equal_iterations_ = saw_equal_iterations_ && is_same_work(measured, per_iteration_);
      const double difference = std::min(
          std::abs(measured.instructions - per_iteration_.instructions), measured.instructions);
      per_iteration_ = measured;
      // The errors of the parts are independent, so their sum grows with the square root of their
      // number.
      per_iteration_.spread =
          std::hypot(measured.spread, difference / 2) / std::sqrt(static_cast<double>(plan_.parts));
    }
    extrapolate_to(part_ < plan_.parts ? end_of_part(part_) : plan_.iterations);
    if (part_ == plan_.parts && !is_at_end_of_iteration_ && iteration < plan_.iterations) {
      // The last iteration is really run, since the code after the test needs its values.
      jump(walk, iteration, plan_.iterations - 1);
      return Outcome::going_on;
    }
    if (part_ == plan_.parts) {
      jump(walk, iteration, plan_.iterations);
      induction_.forget_results(walk.emulator, plan_.iterations);
      walk.work = estimated_work_;
      return Outcome::done;
    }
    // After a jump, all but the induction variables are stale, so the first iteration isn't
    // measured.
    const std::int64_t room =
        end_of_part(part_ + 1) - end_of_part(part_) - plan_.iterations_per_part - 2;
    // The offset is drawn as a fraction, so that a repeat with slightly more or less room tries
    // nearly the same iterations.
    const auto offset =
        static_cast<std::int64_t>(walk.random.fraction() * static_cast<double>(room));
    const std::int64_t start_of_part = end_of_part(part_);
    ++part_;
    jump(walk, iteration, start_of_part + offset);
    is_warming_up_ = true;
    return Outcome::going_on;
  }

  /// Ends the survey of a loop that has exited between two executions of its test, as a loop with
  /// several copies of its test may. Returns whether it was near enough to its end for the estimate
  /// to hold.
  bool end_between_tests(WalkState& walk) {
    if (plan_.iterations - expected_iteration_ > 8 + plan_.iterations / 16) return false;
    extrapolate_to(plan_.iterations);
    walk.work = estimated_work_ + (walk.work - work_at_last_test_);
    return true;
  }

 private:
  [[nodiscard]] std::int64_t current_iteration() const {
    return (test_->execution(0).distance - origin_) / stride_;
  }

  [[nodiscard]] std::int64_t end_of_part(std::int64_t parts) const {
    return plan_.iterations * parts / plan_.parts;
  }

  /// Adds the estimated work of the iterations up to `iteration`.
  void extrapolate_to(std::int64_t iteration) {
    estimated_work_ =
        estimated_work_ + per_iteration_ * static_cast<double>(iteration - estimated_iteration_);
    estimated_iteration_ = iteration;
  }

  void jump(WalkState& walk, std::int64_t from, std::int64_t to) {
    if (to <= from) return;
    induction_.advance(walk.emulator, walk.stores, to - from);
    walk.emulator.flags =
        Flags::from_difference(test_->execution(0).distance + (to - from) * stride_);
    expected_iteration_ = to;
    walk.last_skip = walk.step;
  }

  BranchHistory* test_;
  Induction induction_;
  SurveyPlan plan_;
  bool is_at_end_of_iteration_;
  std::int64_t stride_;
  std::int64_t origin_;
  std::int64_t part_ = 0;  // the number of parts that have been begun
  std::int64_t expected_iteration_ = 0;
  bool is_warming_up_ = false;
  bool saw_equal_iterations_ = true;
  std::int64_t first_measured_ = 0;
  WorkDone work_before_measured_;
  WorkDone work_at_last_test_;
  WorkDone per_iteration_;
  WorkDone estimated_work_;  // the walk's total work at the end of `estimated_iteration_`
  std::int64_t estimated_iteration_ = 0;
};

}  // namespace akin::detail::sampler
