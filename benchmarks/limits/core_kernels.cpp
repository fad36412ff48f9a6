// Kernels that memory doesn't hold back: they wait for their own results or for mispredicted
// branches, or they hardly wait at all.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels.hpp"

namespace limits {
namespace {

using twins::Body;
using twins::Doubles;
using twins::keep;

constexpr std::size_t small = 1000;           // fits in the L1 cache
constexpr std::size_t unlearnable = 200'000;  // more outcomes than a branch predictor holds

template <class Step>
Body recurrence(Step step) {
  return [values = twins::random_doubles(small), step] {
    double state = 1;
    for (const double value : values) state = step(state, value);
    keep(state);
  };
}

template <class Function>
Body elementwise(Function function, std::size_t size = small) {
  return [from = twins::random_doubles(size), to = Doubles(size), function]() mutable {
    for (std::size_t i = 0; i < from.size(); ++i) to[i] = function(from[i]);
  };
}

Body chained_sum() {
  return recurrence([](double sum, double value) { return sum + value; });
}

Body horner() {
  return recurrence([](double sum, double value) { return 0.5 * sum + value; });
}

Body divides() {
  return elementwise([](double x) { return 1 / (x + 1 / x); });
}

Body roots_of_a_stream() {
  return elementwise([](double x) { return std::sqrt(std::sqrt(std::sqrt(x))); }, 8'000'000);
}

Body remainders() {
  return [divisors = twins::random_below<std::uint64_t>(1000, small)] {
    std::uint64_t sum = 0;
    for (const std::uint64_t divisor : divisors) sum += 0x1234'5678'9abcU % (divisor + 1);
    keep(sum);
  };
}

Body generator() {
  return [state = std::uint64_t{1}]() mutable {
    std::uint64_t x = state;
    for (std::size_t i = 0; i < small; ++i) x = (x * x + 1) * 6364136223846793005U;
    state = x;
  };
}

Body chase_in_cache() {
  return [next = twins::shuffled_indices(small)] {
    std::size_t at = 0;
    for (std::size_t step = 0; step < small; ++step) at = next[at];
    keep(at);
  };
}

Body atomics() {
  return [counter = 0L]() mutable {
    for (std::size_t i = 0; i < small; ++i) __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
  };
}

Body filter(std::vector<int> values, int limit) {
  return [from = std::move(values), to = std::vector<int>(unlearnable), limit]() mutable {
    std::size_t kept = 0;
    for (const int value : from) {
      if (value < limit) to[kept++] = value;
    }
    keep(kept);
  };
}

Body random_filter() { return filter(twins::random_below<int>(1000, unlearnable), 500); }

Body empty_filter() { return filter(twins::random_below<int>(1000, 4 * small), 0); }

Body sorted_filter() {
  std::vector<int> values = twins::random_below<int>(1000, 4 * small);
  std::sort(values.begin(), values.end());
  return filter(values, 500);
}

Body sort() {
  return [keys = twins::random_below<int>(1'000'000, unlearnable / 4),
          sorted = std::vector<int>{}]() mutable {
    sorted = keys;
    std::sort(sorted.begin(), sorted.end());
  };
}

Body interpreter() {
  return [program = twins::random_below<std::uint8_t>(6, unlearnable)] {
    std::array<std::uint64_t, 6> counts{};
    for (const std::uint8_t operation : program) {
      // Each case keeps a branch of its own.
      switch (operation) {
        case 0:
          keep(++counts[0]);
          break;
        case 1:
          keep(counts[1] += 3);
          break;
        case 2:
          keep(counts[2] ^= 5);
          break;
        case 3:
          keep(--counts[3]);
          break;
        case 4:
          keep(counts[4] |= 8);
          break;
        default:
          keep(counts[5] -= 7);
      }
    }
  };
}

Body random_signs() {
  return [values = twins::random_doubles(unlearnable)] {
    double above = 0;
    for (const double value : values) {
      if (value > 1) keep(above += value);
    }
  };
}

Body triad_in_cache() {
  return [a = Doubles(small), b = Doubles(small, 1), c = Doubles(small, 2)]() mutable {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = b[i] + 3 * c[i];
  };
}

Body polynomial() {
  return elementwise([](double x) { return ((0.5 * x + 1) * x + 2) * x + 3; });
}

Body bit_mixing() {
  return [words = twins::random_below<std::uint32_t>(1'000'000, small)]() mutable {
    for (std::uint32_t& word : words) word = ((word ^ word >> 7U) + (word << 3U)) | 1U;
  };
}

Body small_product() {
  constexpr std::size_t side = 32;
  return [a = Doubles(side * side, 1), b = Doubles(side * side, 0),
          c = Doubles(side * side)]() mutable {
    for (std::size_t i = 0; i < side; ++i) {
      for (std::size_t k = 0; k < side; ++k) {
        const double factor = a[i * side + k];
        for (std::size_t j = 0; j < side; ++j) c[i * side + j] += factor * b[k * side + j];
      }
    }
  };
}

}  // namespace

std::vector<KnownKernel> core_kernels() {
  return {{"chained_sum", "core", chained_sum},
          {"horner", "core", horner},
          {"divides", "core", divides},
          {"roots_of_a_stream", "core", roots_of_a_stream},
          {"remainders", "core", remainders},
          {"generator", "core", generator},
          {"chase_in_cache", "core", chase_in_cache},
          {"atomics", "core", atomics},
          {"random_filter", "branches", random_filter},
          {"sort", "branches", sort},
          {"interpreter", "branches", interpreter},
          {"random_signs", "branches", random_signs},
          {"empty_filter", "instructions", empty_filter},
          {"sorted_filter", "instructions", sorted_filter},
          {"triad_in_cache", "instructions", triad_in_cache},
          {"polynomial", "instructions", polynomial},
          {"bit_mixing", "instructions", bit_mixing},
          {"small_product", "instructions", small_product}};
}

}  // namespace limits
