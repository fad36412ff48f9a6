// The last three passes of one branch, which show whether it is the test of a counted loop.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/features/estimates/work_done.hpp>
#include <akin/detail/sampler/estimates/induction.hpp>
#include <akin/detail/sampler/walk/code_cache.hpp>

namespace akin::detail::sampler {

struct Pass : Checkpoint {
  std::int64_t distance = 0;  // between the two numbers that were compared
  std::uint64_t step = 0;     // of the walk
  WorkDone work;
};

class BranchHistory {
 public:
  /// Returns the new pass, to be filled in. `difference` is unknown unless integers were compared.
  Pass& add(Value difference, bool taken, Value stack_pointer) {
    // No loop is longer than this, and nothing overflows within it.
    constexpr std::int64_t farthest = std::int64_t{1} << 48U;
    const auto distance = static_cast<std::int64_t>(difference.or_zero());
    const bool is_usable = difference && -farthest < distance && distance < farthest;
    const std::int64_t change = is_usable ? distance - pass(0).distance : 0;
    if (!is_usable || taken != is_taken || stack_pointer != frame) even_passes = 0;
    if (even_passes >= 2 && change != stride) even_passes = 1;
    even_passes += is_usable ? 1 : 0;
    stride = change;
    is_taken = taken;
    frame = stack_pointer;
    latest_ = (latest_ + 1) % passes_.size();
    passes_[latest_].distance = is_usable ? distance : 0;
    return passes_[latest_];
  }

  [[nodiscard]] const Pass& pass(std::size_t ago) const {
    return passes_[(latest_ + passes_.size() - ago) % passes_.size()];
  }

  /// After how many more passes the branch goes the other way, if it keeps its stride. Zero is
  /// never.
  [[nodiscard]] std::int64_t passes_left() const {
    const std::int64_t distance = pass(0).distance;
    const auto is_taken_at = [&](std::int64_t passes) {
      return Flags::from_difference(distance + passes * stride).hold(code->condition);
    };
    if (even_passes < 2 || stride == 0 || is_taken_at(0) != is_taken) return 0;
    const std::int64_t to_zero = -distance / stride;
    if (to_zero < 0) return 0;
    if (is_taken_at(to_zero) != is_taken) return to_zero;
    return is_taken_at(to_zero + 1) != is_taken ? to_zero + 1 : 0;
  }

  Code* code = nullptr;
  Value frame;
  bool is_taken = false;
  std::int64_t stride = 0;
  unsigned even_passes = 0;  // the latest ones, with the same direction and stride
  unsigned landmarks = 0;
  bool had_even_turns = false;  // in its last survey, which then needn't be repeated
  // The branches of a walk form a list, from the one that ran last.
  BranchHistory* earlier = nullptr;
  BranchHistory* later = nullptr;

 private:
  std::array<Pass, 3> passes_;
  std::size_t latest_ = 0;
};

}  // namespace akin::detail::sampler
