// The value of a register or of a word of memory in a walk.
#pragma once

#include <cstdint>

namespace akin::detail::sampler {

/// An integer that may be unknown. It is used like `std::optional`, which GCC passes through memory
/// in a way that halves the speed of a walk.
class Value {
 public:
  constexpr Value() = default;
  constexpr Value(std::uint64_t bits) : bits_{bits}, is_known_{1} {}

  constexpr explicit operator bool() const { return is_known_ != 0; }
  constexpr std::uint64_t operator*() const { return bits_; }
  [[nodiscard]] constexpr std::uint64_t or_zero() const { return bits_; }

  /// An unknown value stays unknown.
  constexpr Value& operator+=(std::uint64_t more) {
    bits_ += more * is_known_;
    return *this;
  }

  friend constexpr bool operator==(Value a, Value b) {
    return a.bits_ == b.bits_ && a.is_known_ == b.is_known_;
  }
  friend constexpr bool operator!=(Value a, Value b) { return !(a == b); }

 private:
  std::uint64_t bits_ = 0;  // zero while unknown
  std::uint64_t is_known_ = 0;
};

}  // namespace akin::detail::sampler
