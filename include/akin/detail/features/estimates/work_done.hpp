// The work that a walk counts, and how two such counts are compared.
#pragma once

#include <algorithm>
#include <cmath>

#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::sampler {

/// What a thread did between two points of a walk.
struct WorkDone {
  double instructions = 0;
  double flops = 0;
  double bytes = 0;    // the bytes of array accesses, without those of scalar variables
  double guesses = 0;  // the branches whose direction had to be guessed
  /// The uncertainty of `instructions`, where a few iterations represent others that differ.
  double spread = 0;
  double elsewhere = 0;  // the instructions of other kernels, which the rest leaves out

  WorkDone operator+(const WorkDone& more) const {
    return {instructions + more.instructions, flops + more.flops,   bytes + more.bytes,
            guesses + more.guesses,           spread + more.spread, elsewhere + more.elsewhere};
  }
  WorkDone operator*(double factor) const {
    return {instructions * factor, flops * factor,  bytes * factor,
            guesses * factor,      spread * factor, elsewhere * factor};
  }
  WorkDone operator-(const WorkDone& less) const { return *this + less * -1; }
};

inline bool is_same_work(const WorkDone& a, const WorkDone& b) {
  return std::abs(a.instructions - b.instructions) < 0.5;
}

/// Returns the difference in instructions that exceeds `noise`, as a share of `b`'s instructions.
inline double gap_between(const WorkDone& a, const WorkDone& b, double noise) {
  return ratio_or_zero(std::max(std::abs(a.instructions - b.instructions) - noise, 0.0),
                       b.instructions);
}

/// Returns the relative difference that guessed branches can't explain. Each guess may add or drop
/// a few instructions.
inline double gap_beyond_guesses(const WorkDone& a, const WorkDone& b) {
  return gap_between(a, b, 2 * (a.guesses + b.guesses));
}

}  // namespace akin::detail::sampler
