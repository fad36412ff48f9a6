// One thread's sampling period, and the CPU time that each of its samples represents.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace akin::detail::sampler {

struct StreamPace {
  using Seconds = std::chrono::duration<double>;

  /// The first sample comes after a whole period, which a thread that runs one task may never
  /// reach. So such a thread starts with a random period, between this fraction of the full one and
  /// all of it.
  static constexpr double least_part = 1.0 / 256;
  /// A period below this fraction gives only one sample. More samples would slow the thread down,
  /// and so would fall too early in its work.
  static constexpr double least_lasting_part = 1.0 / 16;

  /// Sets `seconds` and `weight` for the stream's next sample.
  void note_sample() {
    ++samples;
    const bool is_random = drawn_from > period;
    seconds = is_random ? seconds_at(samples * (period / drawn_from)) : period.count();
    seconds += std::exchange(head_start, 0);
    weight = seconds / usual_period.count();
  }

  Seconds period{};
  Seconds usual_period{1};
  Seconds drawn_from{};   // the full period, if `period` was drawn at random
  double head_start = 0;  // the thread's CPU time before it was found
  double samples = 0;     // the number since the thread was armed
  /// The CPU time that the current sample represents.
  double seconds = 0;
  double weight = 1;  // the same, in periods of the usual rate

 private:
  /// Returns the CPU time that a sample represents when the period is random. Only the shortest
  /// periods give a sample early in a thread's life, so such a sample represents more. `age` is the
  /// thread's age in full periods; the nth sample falls there if the period is `age / n`.
  [[nodiscard]] double seconds_at(double age) const {
    constexpr double age_of_even_density = 4;
    double density = age < age_of_even_density ? 0 : -std::log(least_lasting_part);
    const double last = std::min(age / least_part, std::max(1.0, age / least_lasting_part));
    for (double n = std::ceil(age); age < age_of_even_density && n <= last; ++n) density += 1 / n;
    return (1 - least_part) * drawn_from.count() / std::max(density, 1.0);
  }
};

}  // namespace akin::detail::sampler
