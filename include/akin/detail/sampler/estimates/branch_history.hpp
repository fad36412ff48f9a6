// Keeps the last three executions of a branch, which show whether it is the test of a counted loop.
//
// A loop's test is the branch that decides whether it goes on. In a counted loop, the difference
// between the two integers that the test compares changes by a fixed stride in each iteration.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/features/estimates/work_done.hpp>
#include <akin/detail/sampler/estimates/induction.hpp>
#include <akin/detail/sampler/walk/code_cache.hpp>

namespace akin::detail::sampler {

/// A walk's state at one execution of a branch.
struct BranchExecution : Checkpoint {
  std::int64_t distance = 0;  // the difference between the two compared integers
  std::uint64_t step = 0;     // the walk's step count
  WorkDone work;
};

class BranchHistory {
 public:
  /// Adds an execution, and returns it for the caller to fill in. `difference` is unknown unless
  /// integers were compared.
  BranchExecution& add(Value difference, bool taken, Value stack_pointer) {
    // No loop is longer than this, and no arithmetic on a smaller distance overflows.
    constexpr std::int64_t farthest = std::int64_t{1} << 48U;
    const auto distance = static_cast<std::int64_t>(difference.or_zero());
    const bool is_usable = difference && -farthest < distance && distance < farthest;
    const std::int64_t change = is_usable ? distance - execution(0).distance : 0;
    if (!is_usable || taken != is_taken || stack_pointer != frame) regular_executions = 0;
    if (regular_executions >= 2 && change != stride) regular_executions = 1;
    regular_executions += is_usable ? 1 : 0;
    stride = change;
    is_taken = taken;
    frame = stack_pointer;
    latest_ = (latest_ + 1) % executions_.size();
    executions_[latest_].distance = is_usable ? distance : 0;
    return executions_[latest_];
  }

  [[nodiscard]] const BranchExecution& execution(std::size_t ago) const {
    return executions_[(latest_ + executions_.size() - ago) % executions_.size()];
  }

  /// Returns after how many more executions the branch changes direction, if it keeps its stride.
  /// Returns zero if it never does.
  [[nodiscard]] std::int64_t executions_left() const {
    const std::int64_t distance = execution(0).distance;
    const auto is_taken_at = [&](std::int64_t executions) {
      return Flags::from_difference(distance + executions * stride).hold(code->condition);
    };
    if (regular_executions < 2 || stride == 0 || is_taken_at(0) != is_taken) return 0;
    const std::int64_t to_zero = -distance / stride;
    if (to_zero < 0) return 0;
    if (is_taken_at(to_zero) != is_taken) return to_zero;
    return is_taken_at(to_zero + 1) != is_taken ? to_zero + 1 : 0;
  }

  CachedInstruction* code = nullptr;
  Value frame;
  bool is_taken = false;
  std::int64_t stride = 0;
  /// The number of consecutive executions, up to the latest, with the same direction and stride.
  unsigned regular_executions = 0;
  unsigned positions_recorded = 0;
  /// Whether all iterations did the same work in the loop's last survey, which then needn't be
  /// repeated.
  bool had_equal_iterations = false;
  // The branches of a walk form a linked list, in the order of their latest executions.
  BranchHistory* earlier = nullptr;
  BranchHistory* later = nullptr;

 private:
  std::array<BranchExecution, 3> executions_;
  std::size_t latest_ = 0;
};

}  // namespace akin::detail::sampler
