// Emulates x86's integer operations, flags and condition codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/walk/value.hpp>
#include <akin/detail/sampler/x86_64/instruction.hpp>

namespace akin::detail::sampler {

constexpr std::uint64_t low_bytes(std::size_t bytes) {
  return bytes >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * bytes) - 1;
}

constexpr bool is_negative(std::uint64_t value, std::size_t bytes) {
  return (value & low_bytes(bytes)) > low_bytes(bytes) / 2;
}

constexpr std::uint64_t sign_extended(std::uint64_t value, std::size_t bytes) {
  return is_negative(value, bytes) ? value | ~low_bytes(bytes) : value & low_bytes(bytes);
}

struct Flags {
  bool carry, zero, sign, overflow;
  /// Parity is known after a floating-point comparison, where it means that an operand was NaN.
  std::optional<bool> parity = {};
  /// The result of the integer operation that set the flags. A counted loop ends where it is zero.
  Value result = {};

  static Flags from_register(std::uint64_t bits) {
    const auto bit = [&](unsigned place) { return (bits >> place & 1U) != 0; };
    return {bit(0), bit(6), bit(7), bit(11), bit(2)};
  }

  /// Returns the flags after a comparison of two numbers that differ by `difference`.
  static Flags from_difference(std::int64_t difference) {
    return {difference < 0,
            difference == 0,
            difference < 0,
            false,
            {},
            static_cast<std::uint64_t>(difference)};
  }

  /// Evaluates a condition code. The codes come in pairs, with each odd one the opposite of the
  /// even one before it.
  [[nodiscard]] std::optional<bool> hold(std::uint8_t condition) const {
    const bool opposite = condition % 2 != 0;
    switch (condition / 2) {
      case 0:
        return overflow != opposite;
      case 1:
        return carry != opposite;
      case 2:
        return zero != opposite;
      case 3:
        return (carry || zero) != opposite;
      case 4:
        return sign != opposite;
      case 5:
        return parity ? std::optional{*parity != opposite} : std::nullopt;
      case 6:
        return (sign != overflow) != opposite;
      default:
        return (zero || sign != overflow) != opposite;
    }
  }
};

struct Calculation {
  std::uint64_t value;
  Flags flags;
};

inline std::uint64_t bitwise(Operation operation, std::uint64_t a, std::uint64_t b,
                             std::size_t bytes) {
  const std::uint64_t places = b % (bytes == 8 ? 64 : 32);
  const std::uint64_t bits = 8 * bytes;
  const std::uint64_t rotation = places % bits;
  switch (operation) {
    case Operation::and_:
      return a & b;
    case Operation::and_not:
      return ~a & b;
    case Operation::test_bit:
      return a;
    case Operation::set_bit:
      return a | std::uint64_t{1} << rotation;
    case Operation::clear_bit:
      return a & ~(std::uint64_t{1} << rotation);
    case Operation::flip_bit:
      return a ^ std::uint64_t{1} << rotation;
    case Operation::count_bits:
      return static_cast<std::uint64_t>(__builtin_popcountll(b));
    case Operation::lowest_bit:
      return b == 0 ? bits : static_cast<std::uint64_t>(__builtin_ctzll(b));
    case Operation::highest_bit:
      return 63 - static_cast<std::uint64_t>(__builtin_clzll(b | 1U));
    case Operation::leading_zeros:
      return b == 0 ? bits : static_cast<std::uint64_t>(__builtin_clzll(b)) + bits - 64;
    case Operation::spread_sign:
      return is_negative(b, bytes) ? ~std::uint64_t{0} : 0;
    case Operation::or_:
      return a | b;
    case Operation::xor_:
      return a ^ b;
    case Operation::shift_left:
      return a << places;
    case Operation::shift_right:
      return a >> places;
    case Operation::shift_signed:
      return is_negative(a, bytes) ? ~(~sign_extended(a, bytes) >> places) : a >> places;
    case Operation::rotate_left:
      return a << rotation | a >> (bits - rotation) % bits;
    default:
      return a >> rotation | a << (bits - rotation) % bits;
  }
}

/// Computes a result and its flags. Carry and overflow are exact for addition, subtraction and
/// logic, which are what branches test.
inline Calculation calculate(Operation operation, std::uint64_t a, std::uint64_t b,
                             std::size_t bytes) {
  a &= low_bytes(bytes);
  b &= low_bytes(bytes);
  const auto finish = [&](std::uint64_t value, bool carry, std::uint64_t overflow) {
    value &= low_bytes(bytes);
    const auto result = static_cast<std::int64_t>(sign_extended(value, bytes));
    return Calculation{value,
                       {carry,
                        value == 0,
                        result < 0,
                        is_negative(overflow, bytes),
                        {},
                        static_cast<std::uint64_t>(result)}};
  };
  switch (operation) {
    case Operation::add:
      return finish(a + b, ((a + b) & low_bytes(bytes)) < a, ~(a ^ b) & (a ^ (a + b)));
    case Operation::subtract:
      return finish(a - b, a < b, (a ^ b) & (a ^ (a - b)));
    case Operation::multiply:
      return finish(a * b, false, 0);
    case Operation::test_bit:
    case Operation::set_bit:
    case Operation::clear_bit:
    case Operation::flip_bit:
      return {bitwise(operation, a, b, bytes),
              {(a >> b % (8 * bytes) & 1U) != 0, false, false, false}};
    case Operation::lowest_bit:
    case Operation::highest_bit:
      return {bitwise(operation, a, b, bytes), {b == 0, b == 0, false, false}};
    default:
      return finish(bitwise(operation, a, b, bytes), false, 0);
  }
}

/// A result that x86 keeps in rdx (high) and rax (low).
struct WideResult {
  std::uint64_t high, low;
};

/// Returns the product of `a` and `b`, or the remainder and quotient of `a` divided by `b`.
/// Compilers divide only numbers whose high half is a sign extension or zero, so that half is
/// ignored.
inline std::optional<WideResult> calculate_wide(Operation operation, std::uint64_t a,
                                                std::uint64_t b, std::size_t bytes) {
  __extension__ using Wide = __int128;
  __extension__ using UnsignedWide = unsigned __int128;
  const bool is_signed =
      operation == Operation::wide_signed_multiply || operation == Operation::signed_divide;
  const auto widened = [&](std::uint64_t value) {
    return is_signed ? Wide{static_cast<std::int64_t>(sign_extended(value, bytes))}
                     : Wide{value & low_bytes(bytes)};
  };
  const auto halves = [&](auto high, auto low) {
    return WideResult{static_cast<std::uint64_t>(high) & low_bytes(bytes),
                      static_cast<std::uint64_t>(low) & low_bytes(bytes)};
  };
  if (operation == Operation::divide || operation == Operation::signed_divide) {
    if (widened(b) == 0) return std::nullopt;
    return halves(widened(a) % widened(b), widened(a) / widened(b));
  }
  const auto product =
      static_cast<UnsignedWide>(widened(a)) * static_cast<UnsignedWide>(widened(b));
  return halves(product >> 8 * bytes, product);
}

}  // namespace akin::detail::sampler
