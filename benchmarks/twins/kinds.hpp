// Kinds of kernel, each written twice in a different style and size.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

namespace twins {

using Body = std::function<void()>;
using Doubles = std::vector<double>;

/// Each function sets up its data and returns the kernel.
struct Kind {
  const char* name;
  Body (*first)();
  Body (*second)();
};

std::vector<Kind> memory_kinds();
std::vector<Kind> arithmetic_kinds();
std::vector<Kind> integer_kinds();

inline std::vector<Kind> all_kinds() {
  std::vector<Kind> all;
  for (const auto& family : {memory_kinds(), arithmetic_kinds(), integer_kinds()}) {
    all.insert(all.end(), family.begin(), family.end());
  }
  return all;
}

template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(value) : "memory");
}

/// Between 0.5 and 1.5, and the same in every run.
inline Doubles random_doubles(std::size_t count) {
  std::mt19937_64 engine{count};
  std::uniform_real_distribution<double> uniform{0.5, 1.5};
  Doubles values(count);
  for (double& value : values) value = uniform(engine);
  return values;
}

template <class Integer>
std::vector<Integer> random_below(std::size_t limit, std::size_t count) {
  std::mt19937_64 engine{count};
  std::vector<Integer> values(count);
  for (Integer& value : values) value = static_cast<Integer>(engine() % limit);
  return values;
}

inline std::vector<std::size_t> shuffled_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::shuffle(indices.begin(), indices.end(), std::mt19937_64{count});
  return indices;
}

}  // namespace twins
