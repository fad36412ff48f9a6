// Lets a walk cross a counted loop of any length in a few turns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/landmark.hpp>
#include <akin/detail/sampler/estimates/loop_exits.hpp>
#include <akin/detail/sampler/estimates/loop_survey.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// How many turns a walk tries in an outermost loop.
enum class SurveySize {
  usual,
  spread_out,  // as many where the turns seem alike as where they differ
  thorough     // more of the turns that are costly to walk
};

class LoopSkipper {
 public:
  LoopSkipper(CodeCache& cache, WalkState& walk, std::size_t number)
      : cache_{cache}, walk_{walk}, number_{number} {}

  /// With a `stack_end`, the walk leaves landmarks.
  void start(Value stack_end, SurveySize size) {
    survey_size_ = size;
    histories_.clear();
    surveys_.clear();
    landmarks_.clear();
    latest_ = nullptr;
    stack_end_ = stack_end;
  }

  /// Notes a pass of a branch. That may move the machine to a later turn, and so change its flags.
  /// Returns false if the walk has lost its way.
  bool pass(Code& branch, bool is_taken, bool work_counts) {
    BranchHistory& test = record(branch, is_taken);
    const auto is_its = [&](const LoopSurvey& survey) { return &survey.test() == &test; };
    if (std::any_of(surveys_.begin(), surveys_.end(), is_its)) {
      while (!is_its(surveys_.back())) {
        if (!end_innermost()) return false;
      }
      return go_on_with_survey();
    }
    if (test.even_passes < 3 || test.stride == 0) return true;
    if (!stack_end_) {
      std::int64_t& most = surveys_.empty() ? branch.most_other_turns : branch.most_surveyed_turns;
      most = std::max(most, test.passes_left() + 3);
    }
    if (stack_end_ && surveys_.empty() && test.even_passes == 3) leave_landmark(test);
    const std::optional<SurveyPlan> plan = plan_for(test, work_counts);
    if (!plan) return true;
    Induction induction = induction_of(test);
    if (!induction.explains(test.stride) || (induction.lacks_a_pass && test.even_passes == 3))
      return true;
    surveys_.emplace_back(test, std::move(induction), *plan);
    return go_on_with_survey();
  }

  /// At the end of a walk. Returns false if some loop ended long before its count.
  bool finish() {
    while (!surveys_.empty()) {
      if (!end_innermost()) return false;
    }
    return true;
  }

  /// Whether the last pass ended the survey of a loop, and none goes on around it.
  [[nodiscard]] bool has_just_crossed_loop() const {
    return surveys_.empty() && end_of_last_survey_ == walk_.step;
  }

  [[nodiscard]] const own::Vector<Landmark>& landmarks() const { return landmarks_; }

 private:
  BranchHistory& record(Code& branch, bool is_taken) {
    BranchHistory& history =
        latest_ != nullptr && latest_->code == &branch ? *latest_ : histories_[&branch];
    history.code = &branch;
    const Machine& machine = walk_.machine;
    Pass& pass = history.add(machine.flags ? machine.flags->result : Value{}, is_taken,
                             machine.registers[rsp]);
    if (history.even_passes > 0) pass.registers = machine.registers;
    pass.stores = walk_.stores.size();
    pass.step = walk_.step;
    pass.work = walk_.work;
    if (&history == latest_) return history;
    if (history.earlier != nullptr) history.earlier->later = history.later;
    if (history.later != nullptr) history.later->earlier = history.earlier;
    history.earlier = std::exchange(latest_, &history);
    history.later = nullptr;
    if (history.earlier != nullptr) history.earlier->later = &history;
    return history;
  }

  [[nodiscard]] Induction induction_of(const BranchHistory& test) const {
    return {test.pass(2), test.pass(1), test.pass(0), walk_.stores};
  }

  /// Two are enough: the other walk is in this run of the loop, in the next, or in a loop around
  /// it.
  void leave_landmark(BranchHistory& test) {
    if (test.landmarks++ >= 2) return;
    const Induction induction = induction_of(test);
    if (induction.explains(test.stride))
      landmarks_.emplace_back(test, induction, walk_.machine, stack_end_.or_zero());
  }

  /// Visits the other branches of the loop's last turn.
  template <class Visit>
  static void for_each_in_turn(const BranchHistory& test, Visit visit) {
    const std::uint64_t since = test.pass(1).step;
    for (const BranchHistory* other = test.earlier; other != nullptr && other->pass(0).step > since;
         other = other->earlier) {
      visit(*other);
    }
  }

  std::optional<SurveyPlan> plan_for(const BranchHistory& test, bool work_counts) {
    const std::int64_t turns = test.passes_left();
    const std::uint64_t since = test.pass(1).step;
    const auto steps = static_cast<std::int64_t>(test.pass(0).step - since);
    // A short loop is run to its end, which keeps its sums and other results known.
    constexpr std::int64_t short_loop_steps = 80;
    if (turns < 2 || turns <= short_loop_steps / steps ||
        test.code->verdicts.loop_ends_early == true)
      return std::nullopt;
    if (!surveys_.empty() && surveys_.back().test().pass(0).step > since) return std::nullopt;
    bool is_straight = true;
    bool is_regular = true;
    bool another_ends_first = false;
    for_each_in_turn(test, [&](const BranchHistory& other) {
      is_straight = false;
      const bool is_in_inner_loop = other.pass(1).step > since;
      if (is_in_inner_loop) return;
      const bool is_even = other.even_passes >= 3;
      // A test whose values stay put may be of sorted data, which only a long loop has room for.
      constexpr std::int64_t long_loop = 128;
      is_regular = is_regular && is_even && (other.stride != 0 || turns < long_loop);
      // One that has had only two passes gets another turn to show itself.
      const std::int64_t left = is_even || test.even_passes == 3 ? other.passes_left() : 0;
      another_ends_first = another_ends_first || (left > 0 && left < turns);
    });
    if (another_ends_first) return std::nullopt;
    is_regular = is_regular && has_even_turns(test);
    const bool are_all_alike = is_straight || (is_regular && test.had_even_turns);
    const SurveyPlan plan =
        size_survey(turns, are_all_alike || !work_counts ? 0 : steps, is_regular);
    if (turns < (plan.turns_per_part + 3) * plan.parts) return std::nullopt;
    if (!is_straight && ends_early(test)) return std::nullopt;
    return plan;
  }

  static bool has_even_turns(const BranchHistory& test) {
    return is_same_work(test.pass(0).work - test.pass(1).work,
                        test.pass(1).work - test.pass(2).work);
  }

  /// The costlier a turn is to walk, the fewer are walked. That keeps deep nests affordable.
  [[nodiscard]] SurveyPlan size_survey(std::int64_t turns, std::int64_t steps_per_turn,
                                       bool is_regular) const {
    if (steps_per_turn == 0) return {turns, 0, 0};
    const SurveySize size = surveys_.empty() ? survey_size_ : SurveySize::usual;
    const std::int64_t steps_for_survey = size == SurveySize::thorough ? 20'000 : 2000;
    constexpr std::int64_t steps_for_part = 100;
    const std::int64_t turns_per_part =
        is_regular ? 1 : std::clamp<std::int64_t>(steps_for_part / steps_per_turn, 1, 8);
    const std::int64_t enough_parts = is_regular && size != SurveySize::spread_out ? 2 : 8;
    const std::int64_t most_parts =
        std::clamp<std::int64_t>(turns / (4 * turns_per_part + 4), 1, enough_parts);
    return {turns, std::clamp<std::int64_t>(steps_for_survey / steps_per_turn, 1, most_parts),
            turns_per_part};
  }

  Code* way_not_taken(const BranchHistory& branch) {
    return branch.is_taken ? cache_.after(*branch.code) : cache_.target_of(*branch.code);
  }

  bool ends_early(const BranchHistory& test) {
    std::optional<bool>& known = test.code->verdicts.loop_ends_early;
    if (known) return *known;
    LoopExits exits{cache_, {number_, test.pass(2).step}, *test.code, way_not_taken(test)};
    bool leaves = false;
    for_each_in_turn(test, [&](const BranchHistory& other) {
      if (leaves || other.frame != test.frame || other.passes_left() > 0) return;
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
    survey.test().even_passes = 0;
    survey.test().had_even_turns = survey.saw_even_turns();
    end_of_last_survey_ = walk_.step;
    surveys_.pop_back();
    return true;
  }

  bool end_innermost() {
    LoopSurvey& survey = surveys_.back();
    survey.test().even_passes = 0;
    const bool holds = survey.end_unseen(walk_);
    if (!holds) survey.test().code->verdicts.loop_ends_early = true;
    surveys_.pop_back();
    return holds;
  }

  CodeCache& cache_;
  WalkState& walk_;
  std::size_t number_;
  Value stack_end_;
  SurveySize survey_size_ = SurveySize::usual;
  own::HashMap<const Code*, BranchHistory> histories_;
  BranchHistory* latest_ = nullptr;
  own::Vector<LoopSurvey> surveys_;       // the innermost last
  std::uint64_t end_of_last_survey_ = 0;  // as the walk's step count
  own::Vector<Landmark> landmarks_;
};

}  // namespace akin::detail::sampler
