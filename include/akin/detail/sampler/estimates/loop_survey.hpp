// Estimates the work in the rest of a loop from a few of its turns, which lie at random places in
// equal parts of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/estimates/branch_history.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::sampler {

/// The part of a walk that skipping turns changes.
struct WalkState {
  explicit WalkState(std::size_t most_blocks) : machine{most_blocks} {}

  Machine machine;
  StoreLog stores;
  WorkDone work;
  std::uint64_t step = 0;       // rises over all walks
  std::uint64_t last_skip = 0;  // the step at which turns were last skipped
  Random random;
};

struct SurveyPlan {
  std::int64_t turns;  // that are left
  std::int64_t parts;  // none, if all turns are known to be alike
  std::int64_t turns_per_part;
};

class LoopSurvey {
 public:
  LoopSurvey(BranchHistory& test, Induction induction, SurveyPlan plan)
      : test_{&test},
        induction_{std::move(induction)},
        plan_{plan},
        is_at_end_of_turn_{test.is_taken && test.code->left.constant <= test.code->address},
        stride_{test.stride},
        origin_{test.pass(0).distance},
        per_turn_{test.pass(0).work - test.pass(1).work},
        settled_work_{test.pass(0).work} {}

  [[nodiscard]] BranchHistory& test() const { return *test_; }

  [[nodiscard]] bool saw_even_turns() const { return saw_even_turns_; }

  enum class Outcome { going_on, done, lost };

  /// Called each time that the walk stands at the loop's test, the first time included.
  Outcome at_test(WalkState& walk) {
    const std::int64_t turn = current_turn();
    // The counter is somewhere that the walk can't advance, or the loop has started over.
    if (turn < expected_turn_) return Outcome::lost;
    expected_turn_ = turn;
    work_at_last_test_ = walk.work;
    if (settled_turn_ == plan_.turns) {
      walk.work = settled_work_;
      return Outcome::done;
    }
    if (is_warming_up_) {
      is_warming_up_ = false;
      first_measured_ = turn;
      work_before_measured_ = walk.work;
      return Outcome::going_on;
    }
    if (part_ > 0) {
      if (turn - first_measured_ < plan_.turns_per_part) return Outcome::going_on;
      const WorkDone measured =
          (walk.work - work_before_measured_) * (1 / static_cast<double>(turn - first_measured_));
      saw_even_turns_ = saw_even_turns_ && is_same_work(measured, per_turn_);
      const double difference =
          std::min(std::abs(measured.instructions - per_turn_.instructions), measured.instructions);
      per_turn_ = measured;
      // The errors of the parts are independent, so their sum grows with the root of their number.
      per_turn_.spread =
          std::hypot(measured.spread, difference / 2) / std::sqrt(static_cast<double>(plan_.parts));
    }
    settle(part_ < plan_.parts ? end_of_part(part_) : plan_.turns);
    if (part_ == plan_.parts && !is_at_end_of_turn_ && turn < plan_.turns) {
      // The code after the test needs the values of a turn that was really run.
      jump(walk, turn, plan_.turns - 1);
      return Outcome::going_on;
    }
    if (part_ == plan_.parts) {
      jump(walk, turn, plan_.turns);
      induction_.forget_results(walk.machine, plan_.turns);
      walk.work = settled_work_;
      return Outcome::done;
    }
    // What isn't an induction variable is stale after a jump, so the first turn doesn't count.
    const std::int64_t room =
        end_of_part(part_ + 1) - end_of_part(part_) - plan_.turns_per_part - 2;
    // As a fraction, so that a repeat with a little more or less room tries nearly the same turns.
    const auto offset =
        static_cast<std::int64_t>(walk.random.fraction() * static_cast<double>(room));
    jump(walk, turn, end_of_part(part_++) + offset);
    is_warming_up_ = true;
    return Outcome::going_on;
  }

  /// For a loop that has ended between two tests, as one with copies of its test may. Returns
  /// whether it was near enough to its end for the estimate to hold.
  bool end_unseen(WalkState& walk) {
    if (plan_.turns - expected_turn_ > 8 + plan_.turns / 16) return false;
    settle(plan_.turns);
    walk.work = settled_work_ + (walk.work - work_at_last_test_);
    return true;
  }

 private:
  [[nodiscard]] std::int64_t current_turn() const {
    return (test_->pass(0).distance - origin_) / stride_;
  }

  [[nodiscard]] std::int64_t end_of_part(std::int64_t parts) const {
    return plan_.turns * parts / plan_.parts;
  }

  void settle(std::int64_t turn) {
    settled_work_ = settled_work_ + per_turn_ * static_cast<double>(turn - settled_turn_);
    settled_turn_ = turn;
  }

  void jump(WalkState& walk, std::int64_t from, std::int64_t to) {
    if (to <= from) return;
    induction_.advance(walk.machine, walk.stores, to - from);
    walk.machine.flags = Flags::from_difference(test_->pass(0).distance + (to - from) * stride_);
    expected_turn_ = to;
    walk.last_skip = walk.step;
  }

  BranchHistory* test_;
  Induction induction_;
  SurveyPlan plan_;
  bool is_at_end_of_turn_;
  std::int64_t stride_;
  std::int64_t origin_;
  std::int64_t part_ = 0;  // how many have been begun
  std::int64_t expected_turn_ = 0;
  bool is_warming_up_ = false;
  bool saw_even_turns_ = true;
  std::int64_t first_measured_ = 0;
  WorkDone work_before_measured_;
  WorkDone work_at_last_test_;
  WorkDone per_turn_;
  WorkDone settled_work_;  // the walk's total at the end of `settled_turn_`
  std::int64_t settled_turn_ = 0;
};

}  // namespace akin::detail::sampler
