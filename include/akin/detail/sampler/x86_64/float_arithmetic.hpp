// Emulates x86's floating-point operations on one element, which is passed as its bits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include <akin/detail/sampler/walk/value.hpp>
#include <akin/detail/sampler/x86_64/integer_arithmetic.hpp>

namespace akin::detail::sampler {

/// While this object lives, arithmetic on the program's data can't trap, and leaves no exception
/// flag for the program to find.
class QuietFloatingPoint {
 public:
  QuietFloatingPoint() { __builtin_ia32_ldmxcsr(all_exceptions_masked); }
  ~QuietFloatingPoint() { __builtin_ia32_ldmxcsr(saved_); }
  QuietFloatingPoint(const QuietFloatingPoint&) = delete;
  QuietFloatingPoint& operator=(const QuietFloatingPoint&) = delete;

 private:
  static constexpr unsigned all_exceptions_masked = 0x1f80;
  unsigned saved_ = __builtin_ia32_stmxcsr();
};

/// Converts bits to a number. Infinity and NaN count as unknown, since this file may be compiled
/// with -ffast-math.
inline std::optional<double> as_number(Value bits, bool is_single) {
  const std::uint64_t exponent = is_single ? 0x7f80'0000 : 0x7ff0'0000'0000'0000;
  if (!bits || (*bits & exponent) == exponent) return std::nullopt;
  const std::uint64_t word = *bits;
  float narrow = 0;
  double wide = 0;
  std::memcpy(&narrow, &word, sizeof narrow);
  std::memcpy(&wide, &word, sizeof wide);
  return is_single ? double{narrow} : wide;
}

inline Value as_bits(double number, bool is_single) {
  std::uint64_t bits = 0;
  if (is_single) {
    const auto narrow = static_cast<float>(number);
    std::memcpy(&bits, &narrow, sizeof narrow);
  } else {
    std::memcpy(&bits, &number, sizeof number);
  }
  return bits;
}

inline bool is_subnormal(std::uint64_t bits, bool is_single) {
  const std::uint64_t all_but_sign = low_bytes(is_single ? 4 : 8) >> 1U;
  const std::uint64_t magnitude = bits & all_but_sign;
  const std::uint64_t exponent = magnitude >> (is_single ? 23U : 52U);
  return magnitude != 0 && exponent == 0;
}

/// Evaluates a predicate of `cmpsd` and the like. NaN never gets here, so predicates that differ
/// only for NaN share a case.
inline bool predicate_holds(std::uint8_t predicate, double a, double b) {
  switch (predicate % 16) {
    case 0:
    case 8:
      return a <= b && a >= b;
    case 1:
    case 9:
      return a < b;
    case 2:
    case 10:
      return a <= b;
    case 3:
    case 11:
      return false;
    case 4:
    case 12:
      return a < b || a > b;
    case 5:
    case 13:
      return a >= b;
    case 6:
    case 14:
      return a > b;
    default:
      return true;
  }
}

inline double rounded(double number, std::uint8_t mode) {
  if (mode % 8 == 1) return std::floor(number);
  if (mode % 8 == 2) return std::ceil(number);
  return mode % 8 == 3 ? std::trunc(number) : std::nearbyint(number);
}

inline Value fuse(const Instruction& instruction, Value target, Value left, Value right) {
  const bool is_single = instruction.single_precision;
  const Fusion& fusion = instruction.fusion;
  if (fusion.addend == 1) std::swap(target, left);
  if (fusion.addend == 2) std::swap(target, right);
  const auto addend = as_number(target, is_single);
  const auto a = as_number(left, is_single);
  const auto b = as_number(right, is_single);
  if (!addend || !a || !b) return {};
  const double product = fusion.negates_product ? -*a * *b : *a * *b;
  return as_bits(fusion.negates_addend ? product - *addend : product + *addend, is_single);
}

/// Computes an operation that has one source.
inline Value transform(const Instruction& instruction, Value source) {
  const bool is_single = instruction.single_precision;
  const VectorOperation operation = instruction.vector_operation;
  if (source && operation == VectorOperation::from_integer) {
    const auto integer = static_cast<std::int64_t>(sign_extended(*source, instruction.right.bytes));
    return as_bits(static_cast<double>(integer), is_single);
  }
  const bool changes_precision = operation == VectorOperation::change_precision;
  const bool is_source_single = changes_precision ? !is_single : is_single;
  const auto number = as_number(source, is_source_single);
  if (!number) return {};
  switch (operation) {
    case VectorOperation::root:
      return *number >= 0 ? as_bits(std::sqrt(*number), is_single) : Value{};
    case VectorOperation::round:
      return as_bits(rounded(*number, instruction.condition), is_single);
    case VectorOperation::to_integer:
      if (std::abs(*number) >= 0x1p63) return {};
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(*number));
    default:
      return as_bits(*number, is_single);
  }
}

/// Computes an operation that has two sources.
inline Value combine(const Instruction& instruction, Value left, Value right) {
  const bool is_single = instruction.single_precision;
  const auto a = as_number(left, is_single);
  const auto b = as_number(right, is_single);
  if (!a || !b) return {};
  switch (instruction.vector_operation) {
    case VectorOperation::add:
      return as_bits(*a + *b, is_single);
    case VectorOperation::subtract:
      return as_bits(*a - *b, is_single);
    case VectorOperation::multiply:
      return as_bits(*a * *b, is_single);
    case VectorOperation::divide:
      return std::abs(*b) > 0 ? as_bits(*a / *b, is_single) : Value{};
    case VectorOperation::minimum:
      return as_bits(std::min(*a, *b), is_single);
    case VectorOperation::maximum:
      return as_bits(std::max(*a, *b), is_single);
    default:
      return predicate_holds(instruction.condition, *a, *b) ? ~std::uint64_t{0} : 0;
  }
}

inline std::optional<Flags> compare(const Instruction& instruction, Value left, Value right) {
  const auto a = as_number(left, instruction.single_precision);
  const auto b = as_number(right, instruction.single_precision);
  if (!a || !b) return std::nullopt;
  return Flags{*a < *b, *a <= *b && *a >= *b, false, false, false};
}

}  // namespace akin::detail::sampler
