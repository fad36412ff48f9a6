// CPU kernels whose behaviour is known. They are compiled with the same flags in every kind of
// build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace akin::check {

/// An array, larger than any cache, in which each entry holds the index of the next to visit.
std::vector<std::uint32_t> make_chain();
/// Follows the chain, so that each load waits for memory.
void chase(const std::vector<std::uint32_t>& chain, std::size_t steps);

/// Runs divisions that each depend on the one before.
void divide(std::size_t steps);

/// More random bits than any branch predictor can learn.
std::vector<std::uint32_t> make_random_bits();
void branch_on(const std::vector<std::uint32_t>& bits);

void copy(const std::vector<double>& from, std::vector<double>& to);
void touch_new_pages(std::size_t pages);

/// Runs integer additions that nothing stalls. Each step has `instructions_per_step` instructions,
/// which is zero on an unknown kind of CPU.
void add(std::size_t steps);

#if defined(__x86_64__) || defined(__aarch64__)
inline constexpr double instructions_per_step = 18;
#else
inline constexpr double instructions_per_step = 0;
#endif

}  // namespace akin::check
