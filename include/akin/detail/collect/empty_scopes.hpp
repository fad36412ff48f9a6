// Warns of scopes whose work the compiler has moved elsewhere. A memory barrier doesn't hold back a
// call that touches no memory, so a compiler may sink it to the use of its result, or hoist it out
// of a loop.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/sets/estimated.hpp>
#include <akin/detail/features/sets/gpu.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/model/error.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// An empty scope takes 10 to 30 ns, but a name's first few calls are cold and take up to 2 µs.
inline bool is_as_fast_as_empty_scope(const Kernel& kernel) {
  constexpr double warm_seconds = 35e-9;
  constexpr double cold_seconds = 2e-6;
  constexpr double cold_calls = 3;
  if (kernel.call_times.empty()) return false;
  // This limit allows for interrupts, but not for a scope that does work only now and then.
  const double most_seconds = 3 * warm_seconds * kernel.calls + 10e-6 * std::min(kernel.calls, 5.0);
  if (kernel.seconds > most_seconds) return false;
  const double cold_share = std::min(cold_calls / kernel.calls, 1.0);
  return kernel.call_times.quantile(0.5) <= warm_seconds ||
         kernel.call_times.shortest <= cold_seconds * cold_share * cold_share;
}

inline bool holds_no_work(const Kernel& kernel) {
  constexpr double instructions_per_call = 40;
  if (!is_as_fast_as_empty_scope(kernel)) return false;
  const Counts counts = kernel.counts();
  return count_or_zero(counts, gpu_launches) == 0 && count_or_zero(counts, gpu_copy_seconds) == 0 &&
         count_or_zero(counts, estimated_instructions) <= instructions_per_call * kernel.calls;
}

/// The process's CPU time, or zero if other threads spent much of it. The time of an OpenMP team
/// would otherwise be taken for time outside all kernels.
inline double cpu_seconds_if_serial() {
  const double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
  return cpu_seconds(CLOCK_THREAD_CPUTIME_ID) > 0.8 * all ? all : 0;
}

/// Names the kernels that hold no work, although much time was spent right around them: in their
/// parents, or outside all kernels if they have none. `run_seconds` is the run's CPU time.
inline std::optional<Warning> empty_scopes_warning(const Run& run,
                                                   double run_seconds = cpu_seconds_if_serial()) {
  constexpr double least_seconds_around = 0.05;
  constexpr double least_ratio = 50;
  // Without a compiler, all kernels were reported by a tool, so there is no scope in the source
  // that work could have been moved out of.
  if (run.origin.compiler.empty()) return std::nullopt;
  // Unlike the process's clock, the sampler's total leaves out akin's time for naming hot spots.
  if (run.outside_scopes) run_seconds = std::min(run_seconds, run.outside_scopes->run_seconds);
  std::map<std::string_view, double> self_seconds;
  std::set<std::string_view> parents;
  double seconds_outside = run_seconds;
  for (const Kernel& kernel : run.kernels) {
    self_seconds[kernel.name] = kernel.seconds;
    parents.insert(kernel.parents.begin(), kernel.parents.end());
    seconds_outside -= kernel.seconds;
  }

  std::vector<std::string> names;
  for (const Kernel& kernel : run.kernels) {
    if (starts_with(kernel.name, "Kokkos::")) continue;
    if (parents.count(kernel.name) != 0 || !holds_no_work(kernel)) continue;
    double seconds_around = kernel.parents.empty() ? seconds_outside : 0;
    for (const std::string& parent : kernel.parents) {
      const auto ended = self_seconds.find(parent);  // an open scope has no time yet
      seconds_around += ended != self_seconds.end() ? ended->second : seconds_outside;
    }
    if (seconds_around < std::max(least_seconds_around, least_ratio * kernel.seconds)) continue;
    names.push_back('\'' + kernel.name + '\'');
  }
  if (names.empty()) return std::nullopt;
  return Warning{
      "empty_scopes",
      fmt::format("the scopes of {} hold next to nothing, so any work that they mark ran outside "
                  "them; a compiler may move a function that has no side effects, unless the scope "
                  "reads an argument from a volatile variable and writes the result to one",
                  listed(names))};
}

}  // namespace akin::detail
