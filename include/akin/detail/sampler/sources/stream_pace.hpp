// How much of its thread's time a sample stands for.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace akin::detail::sampler {

struct StreamPace {
  using Seconds = std::chrono::duration<double>;

  /// The first sample comes after a whole period, which a thread per task may never reach. Such
  /// threads start with a period that is drawn by chance, from the longest down to this part of it.
  static constexpr double least_part = 1.0 / 256;
  /// A period under this part gives only one sample. More would slow the thread down, so that
  /// they fell too early in its work.
  static constexpr double least_lasting_part = 1.0 / 16;

  /// Sets `seconds` and `weight` for the stream's next sample.
  void note_sample() {
    ++samples;
    seconds = (drawn_from > period ? seconds_at(samples * (period / drawn_from)) : period.count()) +
              std::exchange(head_start, 0);
    weight = seconds / usual_period.count();
  }

  Seconds period{};
  Seconds usual_period{1};
  Seconds drawn_from{};   // the longest period, if this one was drawn by chance
  double head_start = 0;  // the CPU time before the thread was found
  double samples = 0;     // since it was armed
  double seconds = 0;
  double weight = 1;  // in samples at the usual rate

 private:
  /// Only the shortest periods give a sample early in a thread's life, so such a sample stands for
  /// more. `age` is in longest periods, and the `n`th sample falls there if the period is `age /
  /// n`.
  [[nodiscard]] double seconds_at(double age) const {
    constexpr double age_of_even_density = 4;
    double density = age < age_of_even_density ? 0 : -std::log(least_lasting_part);
    const double last = std::min(age / least_part, std::max(1.0, age / least_lasting_part));
    for (double n = std::ceil(age); age < age_of_even_density && n <= last; ++n) density += 1 / n;
    return (1 - least_part) * drawn_from.count() / std::max(density, 1.0);
  }
};

}  // namespace akin::detail::sampler
