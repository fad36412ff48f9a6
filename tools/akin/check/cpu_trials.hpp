// The trials of the CPU back ends. A trial runs known kernels under one back end.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <akin/detail/counters/perf/plan.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/model/counts.hpp>
#include <akin/scope.hpp>

#include "cpu_kernels.hpp"
#include "trial.hpp"

namespace akin::check {

/// Runs the named kernel in its scope, and returns the number of steps if it is "additions". Tests
/// pass one that simulates the kernels.
using Runner = std::function<double(const std::string& kernel)>;

/// Runs the kernel long enough for 100 samples, and for each multiplexed group of events to be
/// counted many times.
inline double run_for_a_while(const std::string& kernel) {
  constexpr double cpu_seconds = 0.5;
  constexpr std::size_t steps = 200'000;
  std::vector<std::uint32_t> data;
  if (kernel == "chase") data = make_chain();
  if (kernel == "branches") data = make_random_bits();
  const Scope scope{kernel};
  const double start = detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  double all_steps = 0;
  do {
    if (kernel == "chase") chase(data, steps);
    if (kernel == "divides") divide(10 * steps);
    if (kernel == "branches") branch_on(data);
    if (kernel == "additions") {
      add(100 * steps);
      all_steps += 100 * steps;
    }
  } while (detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start < cpu_seconds);
  return all_steps;
}

inline Counts count_additions(const Runner& run) {
  return {{"instructions", instructions_per_step * run("additions")}};
}

inline Counts run_known_kernels(const Runner& run) {
  for (const char* kernel : {"chase", "divides", "branches"}) run(kernel);
  const double start = detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  Counts known = count_additions(run);
  known["seconds"] = detail::cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
  return known;
}

inline Counts time_a_sleep() {
  const detail::Stopwatch stopwatch;
  {
    AKIN_SCOPE("sleep");
    usleep(200'000);
  }
  return {{"seconds", stopwatch.seconds()}};
}

inline Counts touch_pages() {
  constexpr std::size_t pages = 5000;
  AKIN_SCOPE("new pages");
  touch_new_pages(pages);
  return {{"pages", pages}};
}

inline Counts stream() {
  const std::vector<double> from(std::size_t{1} << 25U, 1);
  std::vector<double> to(from.size());
  const auto size = static_cast<double>(from.size());
  for (int call = 0; call < 8; ++call) {
    const Scope scope{"stream", Work{size, 2 * sizeof(double) * size}};
    copy(from, to);
  }
  return {};
}

inline std::vector<Trial> cpu_trials(const Runner& run = run_for_a_while) {
  const auto known_kernels = [run] { return run_known_kernels(run); };
  const auto additions = [run] { return count_additions(run); };
  return {{"timer", "timer", {}, time_a_sleep},
          {"sampler", "sampler", {}, known_kernels},
          {"topdown", "topdown", {}, known_kernels},
          {"page faults", "perf", {{"AKIN_PERF_EVENTS", "page-faults"}}, touch_pages},
          {"instructions", "perf", {{"AKIN_PERF_EVENTS", "instructions"}}, additions},
          {"papi", "papi", {{"AKIN_PAPI_EVENTS", "PAPI_TOT_INS"}}, additions},
          {"roofline", "roofline", {}, stream}};
}

}  // namespace akin::check
