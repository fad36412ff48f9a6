#include "bench.hpp"

#include <unistd.h>

#include <utility>

#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>
#include <akin/scope.hpp>

namespace suite {

Index Bench::side(int dimensions, double factor) const {
  constexpr Index shortest = 4;  // leaves a stencil an interior
  const double root = std::pow(factor * static_cast<double>(size_), 1.0 / dimensions);
  return std::max(shortest, static_cast<Index>(std::lround(root)));
}

Call& Bench::run(const char* kernel, akin::Work work, std::function<void()> body) {
  body();
  variant_.wait();
  return calls_.emplace_back(Call{kernel, work, std::move(body)});
}

void Bench::expect(double actual, double expected, double tolerance) {
  const bool holds = std::abs(actual - expected) <= tolerance * std::max(std::abs(expected), 1.0);
  checks_.push_back({calls_.back().kernel, actual, expected, holds});
}

void Bench::expect_count(Index actual, Index expected) {
  expect(static_cast<double>(actual), static_cast<double>(expected), 0);
}

// Knuth's congruential generator: filling arrays with <random> would take longer than the kernels.
double Bench::uniform(double least, double most) {
  random_state_ = random_state_ * 6364136223846793005U + 1442695040888963407U;
  return least + (most - least) * static_cast<double>(random_state_ >> 11U) * 0x1p-53;
}

Index Bench::below(Index limit) {
  return static_cast<Index>(uniform(0, static_cast<double>(limit))) % limit;
}

double* Bench::random(Index count, double least, double most) {
  return filled(count, [&](Index) { return uniform(least, most); });
}

Index* Bench::permutation(Index count) {
  Index* order = filled(count, [](Index i) { return i; });
  for (Index i = 1; i < count; ++i) std::swap(order[i], order[below(i + 1)]);
  return order;
}

void* Bench::allocate(std::size_t bytes) {
  // Linux would grant more than there is, and then kill some process.
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  bytes_ += bytes;
  void* array =
      bytes_ < memory / 2 ? arrays_.emplace_back(variant_.allocate(bytes)).get() : nullptr;
  if (array == nullptr) akin::detail::fail("size {} needs more than half of the memory", size_);
  return array;
}

}  // namespace suite
