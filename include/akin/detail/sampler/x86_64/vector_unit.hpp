// Emulates the vector registers. Their values decide branches on floating-point data, and carry the
// pointers and sizes that compilers copy in pairs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/x86_64/float_arithmetic.hpp>

namespace akin::detail::sampler {

/// The low 32 bytes of a vector, as four lanes of 8 bytes. Any further lanes are unknown.
class Lanes {
 public:
  static constexpr std::size_t count = 4;

  [[nodiscard]] Value get(std::size_t lane) const {
    return (known_ >> lane & 1U) != 0 ? words_[lane] : Value{};
  }

  /// Sets a lane that is still unknown.
  void set(std::size_t lane, Value value) {
    if (!value) return;
    words_[lane] = *value;
    known_ |= 1U << lane;
  }

  /// Copies lane by lane, since a wider load would have to wait for the narrow stores of `set`.
  void take(const Lanes& other) {
    known_ = other.known_;
    for (std::size_t lane = 0; known_ >> lane != 0; ++lane) words_[lane] = other.words_[lane];
  }

  void forget() { known_ = 0; }

 private:
  std::array<std::uint64_t, count> words_{};
  unsigned known_ = 0;
};

inline Value bitwise_lane(VectorOperation operation, Value a, Value b) {
  if (!a || !b) return {};
  switch (operation) {
    case VectorOperation::and_:
      return *a & *b;
    case VectorOperation::and_not:
      return ~*a & *b;
    case VectorOperation::or_:
      return *a | *b;
    case VectorOperation::xor_:
      return *a ^ *b;
    case VectorOperation::add_dwords:
      return ((*a + *b) & low_bytes(4)) | ((*a >> 32U) + (*b >> 32U)) << 32U;
    case VectorOperation::compare_dwords: {
      const auto mask = [&](unsigned shift) {
        return static_cast<std::int32_t>(*a >> shift) > static_cast<std::int32_t>(*b >> shift)
                   ? low_bytes(4) << shift
                   : 0;
      };
      return mask(0) | mask(32);
    }
    case VectorOperation::add_integers:
      return *a + *b;
    default:
      return *a - *b;
  }
}

inline Value dword_of(Value word, std::size_t half) {
  if (!word) return word;
  const std::size_t shift = 32 * (half % 2);
  return (*word >> shift) & low_bytes(4);
}

inline Value pair_of_dwords(Value low, Value high) {
  return low && high ? (*low & low_bytes(4)) | *high << 32U : Value{};
}

/// Computes one lane of an operation that moves elements as its immediate says.
template <class Operands>
Value shuffled_lane(const Instruction& instruction, const Operands& in, std::size_t lane) {
  const std::size_t low = lane - lane % 2;
  const std::size_t control = instruction.condition;
  const auto right_dword = [&](std::size_t place) {
    return dword_of(in.right(low + place % 4 / 2), place);
  };
  switch (instruction.vector_operation) {
    case VectorOperation::shuffle:
      return lane == low ? in.left(low + (control >> lane & 1U))
                         : in.right(low + (control >> lane & 1U));
    case VectorOperation::permute:
      return in.right(low + (control >> lane & 1U));
    case VectorOperation::shuffle_dwords:
      return pair_of_dwords(right_dword(control >> 4 * (lane % 2)),
                            right_dword(control >> (4 * (lane % 2) + 2)));
    case VectorOperation::extract:
      if (instruction.target.bytes <= 4) return right_dword(control);
      return in.right(instruction.target.bytes == 8 ? control % 2
                                                    : (2 * control + lane) % Lanes::count);
    default:  // insert
      if (instruction.right.bytes > 8)
        return lane / 2 == control % 2 ? in.right(lane % 2) : in.left(lane);
      if (instruction.right.bytes == 8) return lane == control % 2 ? in.right(0) : in.left(lane);
      if (lane != control % 4 / 2) return in.left(lane);
      return control % 2 == 0 ? pair_of_dwords(in.right(0), dword_of(in.left(lane), 1))
                              : pair_of_dwords(in.left(lane), in.right(0));
  }
}

/// Computes one lane of an instruction's result. `in` reads a lane of each operand on demand.
template <class Operands>
Value lane_result(const Instruction& instruction, const Operands& in, std::size_t lane) {
  const std::size_t low = lane - lane % 2;  // most shuffles stay within 16 bytes
  switch (instruction.vector_operation) {
    case VectorOperation::copy:
      return in.right(lane);
    case VectorOperation::copy_low:
      return lane == 0 ? in.right(0) : in.left(lane);
    case VectorOperation::copy_high:
      if (instruction.memory.stores) return in.right(1);
      return lane == 0 ? in.left(0) : in.right(0);
    case VectorOperation::broadcast:
      return in.right(instruction.right.bytes > 16 ? low : 0);
    case VectorOperation::join_lows:
      return lane == low ? in.left(low) : in.right(low);
    case VectorOperation::join_highs:
      return lane == low ? in.left(low + 1) : in.right(low + 1);
    case VectorOperation::high_to_low:
      return lane == 0 ? in.right(1) : in.left(lane);
    case VectorOperation::widen_dwords: {
      const Value narrow = dword_of(in.right(lane / 2), lane);
      return narrow ? sign_extended(*narrow, 4) : narrow;
    }
    case VectorOperation::interleave_high_dwords:
      return pair_of_dwords(dword_of(in.left(low + 1), lane), dword_of(in.right(low + 1), lane));
    case VectorOperation::interleave_low_dwords:
      return pair_of_dwords(dword_of(in.left(low), lane), dword_of(in.right(low), lane));
    case VectorOperation::shuffle:
    case VectorOperation::permute:
    case VectorOperation::shuffle_dwords:
    case VectorOperation::insert:
    case VectorOperation::extract:
      return shuffled_lane(instruction, in, lane);
    case VectorOperation::blend:
      if (!in.mask(lane)) return {};
      return is_negative(in.mask(lane).or_zero(), 8) ? in.right(lane) : in.left(lane);
    case VectorOperation::fused:
      return fuse(instruction, in.target(lane), in.left(lane), in.right(lane));
    case VectorOperation::root:
    case VectorOperation::round:
    case VectorOperation::from_integer:
    case VectorOperation::to_integer:
    case VectorOperation::change_precision:
      return transform(instruction, in.right(lane));
    default:
      if (instruction.vector_operation >= VectorOperation::add) {
        return combine(instruction, in.left(lane), in.right(lane));
      }
      return bitwise_lane(instruction.vector_operation, in.left(lane), in.right(lane));
  }
}

/// Returns the number of lanes to compute. A scalar operation leaves the other lanes unknown, since
/// compilers never use them.
inline std::size_t lanes_of_result(const Instruction& instruction) {
  if (instruction.vector_operation >= VectorOperation::add && !instruction.packed) return 1;
  if (instruction.target.type != Operand::Type::vector_register && instruction.target.bytes <= 8)
    return 1;
  return std::clamp<std::size_t>(instruction.words, 2, Lanes::count);
}

}  // namespace akin::detail::sampler
