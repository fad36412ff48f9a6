// A walk's position in a counted loop. If two walks reach the same run of a loop, the loop's
// counter gives the number of iterations between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/estimates/branch_history.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// A later iteration in the loop of one of a walk's positions.
struct LoopGoal {
  std::size_t position;   // the index of that position
  Address branch;         // the loop's test
  std::int64_t distance;  // of the test's operands in that iteration
};

class LoopPosition {
 public:
  /// `stack_end` is the address at which the walk's copy of the stack ends.
  LoopPosition(const BranchHistory& test, const Induction& induction, Emulator& emulator,
               Address stack_end)
      : branch_{test.code->address},
        frame_{test.frame ? *test.frame : stack_end},
        distance_{test.execution(0).distance},
        has_branches_{test.earlier != nullptr &&
                      test.earlier->execution(0).step > test.execution(1).step},
        work_{test.execution(0).work},
        per_distance_{(work_ - test.execution(2).work) * (0.5 / static_cast<double>(test.stride))} {
    constexpr std::size_t most_words = 512;
    for (std::size_t i = 0; i < integer_registers; ++i) {
      invariants_.push_back(induction.strides[i] == Value{0} ? emulator.registers[i] : Value{});
    }
    for (Address at = frame_; at + 8 <= stack_end && invariants_.size() < most_words; at += 8) {
      // Values of over 48 bits are floating-point data, and don't identify the run.
      const Value word = emulator.memory.load(at, 8);
      invariants_.push_back(word && *word >> 48U == 0 ? word : Value{});
    }
    for (const Induction::Variable& variable : induction.variables) {
      const std::size_t place = integer_registers + (variable.address - frame_) / 8;
      if (variable.stride != Value{0} && place < invariants_.size()) invariants_[place] = {};
    }
  }

  /// Returns the work from the start of this walk to the start of the other, or nothing unless both
  /// are in the same run of the same loop. A run is recognised by the values that the loop leaves
  /// unchanged: its bounds, and the counters of the loops around it.
  [[nodiscard]] std::optional<WorkDone> work_up_to(const LoopPosition& other) const {
    if (branch_ != other.branch_ || frame_ != other.frame_) return std::nullopt;
    for (std::size_t i = 0; i < std::min(invariants_.size(), other.invariants_.size()); ++i) {
      if (invariants_[i] && other.invariants_[i] && invariants_[i] != other.invariants_[i])
        return std::nullopt;
    }
    const auto distance = static_cast<double>(other.distance_ - distance_);
    return work_ + (per_distance_ + other.per_distance_) * (distance / 2) - other.work_;
  }

  [[nodiscard]] Address branch() const { return branch_; }
  [[nodiscard]] std::int64_t distance() const { return distance_; }
  /// Whether the loop's iterations have branches of their own, and so may differ in work.
  [[nodiscard]] bool has_branches() const { return has_branches_; }
  [[nodiscard]] const WorkDone& work() const { return work_; }

 private:
  Address branch_;
  Address frame_;
  std::int64_t distance_;
  bool has_branches_;
  WorkDone work_;
  WorkDone per_distance_;
  own::Vector<Value> invariants_;  // the registers, then the words of the stack
};

}  // namespace akin::detail::sampler
