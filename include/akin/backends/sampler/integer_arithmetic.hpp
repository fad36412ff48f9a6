// x86's integer operations and conditions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/backends/sampler/instruction.hpp>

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

  static Flags from_register(std::uint64_t bits) {
    const auto bit = [&](unsigned place) { return (bits >> place & 1U) != 0; };
    return {bit(0), bit(6), bit(7), bit(11)};
  }

  /// Conditions come in pairs, the odd one being the opposite of the even one. Parity isn't kept.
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
      case 6:
        return (sign != overflow) != opposite;
      case 7:
        return (zero || sign != overflow) != opposite;
      default:
        return std::nullopt;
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
  const std::uint64_t turn = places % bits;
  switch (operation) {
    case Operation::and_:
      return a & b;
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
      return a << turn | a >> (bits - turn) % bits;
    default:
      return a >> turn | a << (bits - turn) % bits;
  }
}

/// Carry and overflow are exact for addition, subtraction and logic, which is what branches test.
inline Calculation calculate(Operation operation, std::uint64_t a, std::uint64_t b,
                             std::size_t bytes) {
  a &= low_bytes(bytes);
  b &= low_bytes(bytes);
  const auto finish = [&](std::uint64_t value, bool carry, std::uint64_t overflow) {
    value &= low_bytes(bytes);
    return Calculation{
        value, {carry, value == 0, is_negative(value, bytes), is_negative(overflow, bytes)}};
  };
  switch (operation) {
    case Operation::add:
      return finish(a + b, ((a + b) & low_bytes(bytes)) < a, ~(a ^ b) & (a ^ (a + b)));
    case Operation::subtract:
      return finish(a - b, a < b, (a ^ b) & (a ^ (a - b)));
    case Operation::multiply:
      return finish(a * b, false, 0);
    default:
      return finish(bitwise(operation, a, b, bytes), false, 0);
  }
}

}  // namespace akin::detail::sampler
