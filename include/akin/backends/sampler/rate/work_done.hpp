#pragma once

#include <cmath>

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

}  // namespace akin::detail::sampler
