#pragma once

#include <algorithm>
#include <cmath>

#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::sampler {

/// What a thread did between two points of a walk.
struct WorkDone {
  double instructions = 0;
  double flops = 0;
  double bytes = 0;    // of arrays, and not of variables
  double guesses = 0;  // branches whose direction wasn't known
  double spread = 0;   // of the instructions, where a few turns stand for others that differ

  WorkDone operator+(const WorkDone& more) const {
    return {instructions + more.instructions, flops + more.flops, bytes + more.bytes,
            guesses + more.guesses, spread + more.spread};
  }
  WorkDone operator*(double factor) const {
    return {instructions * factor, flops * factor, bytes * factor, guesses * factor,
            spread * factor};
  }
  WorkDone operator-(const WorkDone& less) const { return *this + less * -1; }
};

inline bool is_same_work(const WorkDone& a, const WorkDone& b) {
  return std::abs(a.instructions - b.instructions) < 0.5;
}

/// Beyond the `noise`, and as a share of the second.
inline double gap_between(const WorkDone& a, const WorkDone& b, double noise) {
  return ratio_or_zero(std::max(std::abs(a.instructions - b.instructions) - noise, 0.0),
                       b.instructions);
}

/// Each guess may add or drop a few instructions.
inline double gap_beyond_guesses(const WorkDone& a, const WorkDone& b) {
  return gap_between(a, b, 2 * (a.guesses + b.guesses));
}

}  // namespace akin::detail::sampler
