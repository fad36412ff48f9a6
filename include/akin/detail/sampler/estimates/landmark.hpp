// A place in a counted loop that two walks can both reach. The loop's counter then says how many
// turns lie between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/estimates/branch_history.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class Landmark {
 public:
  /// `stack_end` is where the walk's copy of the stack ends.
  Landmark(const BranchHistory& test, const Induction& induction, Machine& machine,
           Address stack_end)
      : branch_{test.code->address},
        frame_{test.frame ? *test.frame : stack_end},
        distance_{test.pass(0).distance},
        work_{test.pass(0).work},
        per_distance_{(work_ - test.pass(2).work) * (0.5 / static_cast<double>(test.stride))} {
    constexpr std::size_t most_words = 512;
    for (std::size_t i = 0; i < integer_registers; ++i) {
      invariants_.push_back(induction.strides[i] == Value{0} ? machine.registers[i] : Value{});
    }
    for (Address at = frame_; at + 8 <= stack_end && invariants_.size() < most_words; at += 8) {
      // Larger values are floating-point data.
      const Value word = machine.memory.load(at, 8);
      invariants_.push_back(word && *word >> 48U == 0 ? word : Value{});
    }
    for (const Induction::Variable& variable : induction.variables) {
      const std::size_t place = integer_registers + (variable.address - frame_) / 8;
      if (variable.stride != Value{0} && place < invariants_.size()) invariants_[place] = {};
    }
  }

  /// The work from the start of this walk to the start of the other. Empty unless both are in the
  /// same run of the same loop, which shows in what the loop leaves alone: its bounds, and the
  /// counters of the loops around it.
  [[nodiscard]] std::optional<WorkDone> work_up_to(const Landmark& other) const {
    if (branch_ != other.branch_ || frame_ != other.frame_) return std::nullopt;
    for (std::size_t i = 0; i < std::min(invariants_.size(), other.invariants_.size()); ++i) {
      if (invariants_[i] && other.invariants_[i] && invariants_[i] != other.invariants_[i])
        return std::nullopt;
    }
    const auto distance = static_cast<double>(other.distance_ - distance_);
    return work_ + (per_distance_ + other.per_distance_) * (distance / 2) - other.work_;
  }

  [[nodiscard]] Address branch() const { return branch_; }
  [[nodiscard]] const WorkDone& work() const { return work_; }

 private:
  Address branch_;
  Address frame_;
  std::int64_t distance_;
  WorkDone work_;
  WorkDone per_distance_;
  own::Vector<Value> invariants_;  // the registers, then the stack
};

}  // namespace akin::detail::sampler
