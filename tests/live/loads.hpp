// Work of two kinds that the sampler can't mistake for one another. It is measured out in CPU
// time, so a busy machine gives the tests as many samples as an idle one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace loads {

/// About 50 samples from either source.
inline constexpr double enough_seconds = 0.2;

void divide(std::size_t steps);
void hash(std::size_t steps);
void divide_for(double cpu_seconds = enough_seconds);
void hash_for(double cpu_seconds = enough_seconds);

/// A few milliseconds, without a call into another library.
void divide_on_a_tiny_stack();

/// Calls generated code, which has none of the marks that a sanitizer would look for.
std::uint64_t call(const void* code, std::uint64_t first, std::uint64_t second = 0,
                   std::uint64_t third = 0);

/// Runs pushf, popf and rep movsb for a while, and returns every flag that was seen. x86-64 only.
unsigned long flags_and_block_moves();

/// Spends its time in the C library.
void call_sine(std::size_t calls);

/// Its scope is "sum". With GCC 12, half of its loop has a line of <akin/scope.hpp>.
double sum_in_a_scope(const std::vector<double>& values);

void triad(double* a, const double* b, const double* c, std::size_t size);
void damp(double* values, std::size_t size);
void sort(double* values, std::size_t size);

/// What `measure` runs, in an optimised build, for a body whose work was removed.
void repeat_nothing(void* callable, std::size_t times);

/// Faults in this many new pages.
void touch_pages(std::size_t pages);

double thread_cpu_seconds();

/// The same, as Linux's ticks have counted it.
double thread_ticked_seconds();

/// Repeats `step` until the calling thread has spent the time. Reading the exact clock lets Linux
/// switch threads between ticks, so that one of several can miss the signal source's samples
/// altogether. A load that is long enough therefore goes by the ticks first.
template <class Step>
void repeat_for(double cpu_seconds, Step step) {
  const double end = thread_cpu_seconds() + cpu_seconds;
  if (cpu_seconds >= enough_seconds / 4) {
    const double ticked_end = thread_ticked_seconds() + cpu_seconds;
    while (thread_ticked_seconds() < ticked_end) step();
  }
  while (thread_cpu_seconds() < end) step();
}

}  // namespace loads
