// Lets a walk cross a counted loop of any length in a few iterations. It recognises such loops from
// their branches, and starts a `LoopSurvey` for each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/loop_exits.hpp>
#include <akin/detail/sampler/estimates/loop_position.hpp>
#include <akin/detail/sampler/estimates/loop_survey.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// How many iterations a walk tries in an outermost loop.
enum class SurveySize {
  usual,
  spread_out,  // as many where the iterations seem alike as where they differ
  thorough     // more than usual, where iterations are costly to walk
};

class LoopSkipper {
 public:
  LoopSkipper(CodeCache& cache, WalkState& walk, std::size_t number)
      : cache_{cache}, walk_{walk}, number_{number} {}

  /// Starts a new walk. If `stack_end` is known, the walk records loop positions.
  void start(Value stack_end, SurveySize size, std::optional<LoopGoal> goal) {
    goal_ = goal;
    test_of_goal_ = nullptr;
    has_reached_goal_ = false;
    survey_size_ = size;
    histories_.clear();
    surveys_.clear();
    loop_positions_.clear();
    latest_ = nullptr;
    stack_end_ = stack_end;
  }

  /// Notes an execution of a branch. This may move the emulator to a later iteration, and so change
  /// its flags. Returns false if the walk is lost.
  bool note_branch(CachedInstruction& branch, bool is_taken, bool work_counts) {
    BranchHistory& test = record(branch, is_taken);
    const auto is_its = [&](const LoopSurvey& survey) { return &survey.test() == &test; };
    if (std::any_of(surveys_.begin(), surveys_.end(), is_its)) {
      while (!is_its(surveys_.back())) {
        if (!end_innermost()) return false;
      }
      return go_on_with_survey();
    }
    if (test.regular_executions < 3 || test.stride == 0) return true;
    if (!stack_end_) {
      std::int64_t& most =
          surveys_.empty() ? branch.most_other_iterations : branch.most_surveyed_iterations;
      most = std::max(most, test.executions_left() + 3);
    }
    if (stack_end_ && surveys_.empty() && test.regular_executions == 3) record_position(test);
    has_reached_goal_ = &test == test_of_goal_ && iterations_left(test) <= 0;
    const std::optional<SurveyPlan> plan = plan_for(test, work_counts);
    if (!plan) return true;
    Induction induction = induction_of(test);
    if (!induction.explains(test.stride) ||
        (induction.lacks_an_iteration && test.regular_executions == 3))
      return true;
    surveys_.emplace_back(test, std::move(induction), *plan);
    return go_on_with_survey();
  }

  /// Ends the open surveys at the end of a walk. Returns false if some loop ended long before its
  /// counter predicted.
  bool finish() {
    while (!surveys_.empty()) {
      if (!end_innermost()) return false;
    }
    return true;
  }

  /// Whether the last branch ended the survey of a loop, with no survey going on around it.
  [[nodiscard]] bool has_just_crossed_loop() const {
    return surveys_.empty() && end_of_last_survey_ == walk_.step;
  }

  [[nodiscard]] bool has_reached_goal() const { return has_reached_goal_; }

  [[nodiscard]] const own::Vector<LoopPosition>& loop_positions() const { return loop_positions_; }

 private:
  BranchHistory& record(CachedInstruction& branch, bool is_taken) {
    BranchHistory& history =
        latest_ != nullptr && latest_->code == &branch ? *latest_ : histories_[&branch];
    history.code = &branch;
    const Emulator& emulator = walk_.emulator;
    BranchExecution& execution = history.add(emulator.flags ? emulator.flags->result : Value{},
                                             is_taken, emulator.registers[rsp]);
    if (history.regular_executions > 0) execution.registers = emulator.registers;
    execution.stores = walk_.stores.size();
    execution.step = walk_.step;
    doubt_guessed_iteration(history);
    execution.work = walk_.work;
    if (&history == latest_) return history;
    if (history.earlier != nullptr) history.earlier->later = history.later;
    if (history.later != nullptr) history.later->earlier = history.earlier;
    history.earlier = std::exchange(latest_, &history);
    history.later = nullptr;
    if (history.earlier != nullptr) history.earlier->later = &history;
    return history;
  }

  [[nodiscard]] Induction induction_of(const BranchHistory& test) const {
    return {test.execution(2), test.execution(1), test.execution(0), walk_.stores};
  }

  /// Records the walk's position in a loop, at most twice for each loop. That is enough, since the
  /// other walk of the pair is in this run of the loop, in the next run, or in an enclosing loop.
  void record_position(BranchHistory& test) {
    if (test.positions_recorded++ >= 2) return;
    const Induction induction = induction_of(test);
    if (!induction.explains(test.stride)) return;
    if (goal_ && goal_->position == loop_positions_.size() && goal_->branch == test.code->address)
      test_of_goal_ = &test;
    loop_positions_.emplace_back(test, induction, walk_.emulator, stack_end_.or_zero());
  }

  /// A guess in a loop with another exit may have kept the walk in it, so the whole iteration is in
  /// doubt. That happens in a walk from a sample, which lacks the vector registers.
  void doubt_guessed_iteration(const BranchHistory& test) {
    if (!stack_end_ || test.regular_executions < 2 || test.code->facts.loop_ends_early != true)
      return;
    const WorkDone iteration = walk_.work - test.execution(1).work;
    if (iteration.guesses > 0) walk_.work.guesses += iteration.instructions / 2;
  }

  [[nodiscard]] std::int64_t iterations_left(const BranchHistory& test) const {
    if (!goal_ || &test != test_of_goal_) return test.executions_left();
    return (goal_->distance - test.execution(0).distance) / test.stride;
  }

  /// Visits the other branches of the loop's last iteration.
  template <class Visit>
  static void for_each_in_iteration(const BranchHistory& test, Visit visit) {
    const std::uint64_t since = test.execution(1).step;
    for (const BranchHistory* other = test.earlier;
         other != nullptr && other->execution(0).step > since; other = other->earlier) {
      visit(*other);
    }
  }

  /// Plans a survey of the rest of a loop. Returns nothing if the loop is to be run step by step.
  std::optional<SurveyPlan> plan_for(const BranchHistory& test, bool work_counts) {
    const std::int64_t iterations = iterations_left(test);
    const std::uint64_t since = test.execution(1).step;
    const auto steps = static_cast<std::int64_t>(test.execution(0).step - since);
    // A short loop is run to its end, which keeps its sums and other results known.
    constexpr std::int64_t short_loop_steps = 80;
    if (iterations < 2 || iterations <= short_loop_steps / steps ||
        test.code->facts.loop_ends_early == true)
      return std::nullopt;
    if (!surveys_.empty() && surveys_.back().test().execution(0).step > since) return std::nullopt;
    bool is_straight = true;
    bool is_regular = true;
    bool another_ends_first = false;
    for_each_in_iteration(test, [&](const BranchHistory& other) {
      is_straight = false;
      const bool is_in_inner_loop = other.execution(1).step > since;
      if (is_in_inner_loop) return;
      const bool is_even = other.regular_executions >= 3;
      // A branch whose operands don't change may be testing sorted data, which can change later on.
      // That matters only in a long loop.
      constexpr std::int64_t long_loop = 128;
      is_regular = is_regular && is_even && (other.stride != 0 || iterations < long_loop);
      // A branch that has run only twice may end the loop too, so it gets another iteration to show
      // that.
      const bool may_be_counted = is_even || test.regular_executions == 3;
      const std::int64_t left = may_be_counted ? other.executions_left() : 0;
      another_ends_first = another_ends_first || (left > 0 && left < iterations);
    });
    if (another_ends_first) return std::nullopt;
    is_regular = is_regular && has_equal_iterations(test);
    const bool are_all_alike = is_straight || (is_regular && test.had_equal_iterations);
    const bool needs_trials = work_counts && !are_all_alike;
    const SurveyPlan plan =
        size_survey(iterations, needs_trials ? steps : 0, is_regular, &test == test_of_goal_);
    if (iterations < (plan.iterations_per_part + 3) * plan.parts) return std::nullopt;
    if (!is_straight && ends_early(test)) return std::nullopt;
    return plan;
  }

  static bool has_equal_iterations(const BranchHistory& test) {
    return is_same_work(test.execution(0).work - test.execution(1).work,
                        test.execution(1).work - test.execution(2).work);
  }

  /// Chooses the size of a survey. The costlier an iteration is to walk, the fewer are walked,
  /// which keeps deep loop nests affordable.
  [[nodiscard]] SurveyPlan size_survey(std::int64_t iterations, std::int64_t steps_per_iteration,
                                       bool is_regular, bool ends_at_goal) const {
    if (steps_per_iteration == 0) return {iterations, 0, 0};
    const SurveySize size = surveys_.empty() ? survey_size_ : SurveySize::usual;
    const std::int64_t steps_for_survey =
        size == SurveySize::thorough || ends_at_goal ? 20'000 : 2000;
    constexpr std::int64_t steps_for_part = 100;
    const std::int64_t iterations_per_part =
        is_regular ? 1 : std::clamp<std::int64_t>(steps_for_part / steps_per_iteration, 1, 8);
    const std::int64_t enough_parts =
        is_regular && size != SurveySize::spread_out && !ends_at_goal ? 2 : 8;
    const std::int64_t most_parts =
        std::clamp<std::int64_t>(iterations / (4 * iterations_per_part + 4), 1, enough_parts);
    return {iterations,
            std::clamp<std::int64_t>(steps_for_survey / steps_per_iteration, 1, most_parts),
            iterations_per_part};
  }

  CachedInstruction* way_not_taken(const BranchHistory& branch) {
    return branch.is_taken ? cache_.after(*branch.code) : cache_.target_of(*branch.code);
  }

  /// Whether the loop has another exit, which depends on data.
  bool ends_early(const BranchHistory& test) {
    std::optional<bool>& known = test.code->facts.loop_ends_early;
    if (known) return *known;
    LoopExits exits{cache_, {number_, test.execution(2).step}, *test.code, way_not_taken(test)};
    bool leaves = false;
    for_each_in_iteration(test, [&](const BranchHistory& other) {
      if (leaves || other.frame != test.frame || other.executions_left() > 0) return;
      leaves = exits.leaves(way_not_taken(other));
    });
    known = leaves;
    return leaves;
  }

  bool go_on_with_survey() {
    LoopSurvey& survey = surveys_.back();
    const LoopSurvey::Outcome outcome = survey.at_test(walk_);
    if (outcome == LoopSurvey::Outcome::lost) return end_innermost();
    if (outcome == LoopSurvey::Outcome::going_on) return true;
    survey.test().regular_executions = 0;
    survey.test().had_equal_iterations = survey.saw_equal_iterations();
    end_of_last_survey_ = walk_.step;
    has_reached_goal_ = &survey.test() == test_of_goal_;
    surveys_.pop_back();
    return true;
  }

  bool end_innermost() {
    LoopSurvey& survey = surveys_.back();
    survey.test().regular_executions = 0;
    const bool holds = survey.end_between_tests(walk_);
    if (!holds) survey.test().code->facts.loop_ends_early = true;
    surveys_.pop_back();
    return holds;
  }

  CodeCache& cache_;
  WalkState& walk_;
  std::size_t number_;
  Value stack_end_;
  SurveySize survey_size_ = SurveySize::usual;
  own::HashMap<const CachedInstruction*, BranchHistory> histories_;
  BranchHistory* latest_ = nullptr;
  own::Vector<LoopSurvey> surveys_;       // the open surveys, innermost last
  std::uint64_t end_of_last_survey_ = 0;  // the walk's step count at that time
  own::Vector<LoopPosition> loop_positions_;
  std::optional<LoopGoal> goal_;
  const BranchHistory* test_of_goal_ = nullptr;  // null until the walk has found that loop
  bool has_reached_goal_ = false;
};

}  // namespace akin::detail::sampler
