// Checks the ranges of the numbers in an analysis's options.
#pragma once

#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

inline void require_share(const char* what, double value) {
  if (!is_finite(value) || value < 0 || value > 1)
    fail("{} must be from 0 to 1, not {}", what, value);
}

inline void require_amount(const char* what, double value) {
  if (!is_finite(value) || value < 0) fail("{} must be zero or more, not {}", what, value);
}

}  // namespace akin::detail
