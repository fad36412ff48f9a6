// Tells whether a measured body changes its own input, so that its first call is unlike the rest.
// Every first call is slow for being cold, and that alone must not count.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/environment.hpp>
#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

/// CPU time, unlike elapsed time, doesn't grow when the thread has to share its core.
inline double cpu_seconds_of_call(Body body) {
  const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  body.repeat(body.callable, 1);
  return cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
}

/// Pushes the body's data out of the caches first. Nothing if there is no memory for that.
inline std::optional<double> cpu_seconds_of_cold_call(Body body) {
  constexpr long mebibyte = 1L << 20U;
  long last_level = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
  last_level = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
  const auto size =
      static_cast<std::size_t>(std::clamp(2 * last_level, 64 * mebibyte, 128 * mebibyte));
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return std::nullopt;
  constexpr std::size_t line = 64;  // a large memset would bypass the caches
  for (std::size_t at = 0; at < size; at += line) static_cast<volatile char*>(memory)[at] = 1;
  munmap(memory, size);
  return cpu_seconds_of_call(body);
}

/// What a first call may have to pay for once.
struct StartUpCounts {
  static StartUpCounts now() {
    StartUpCounts counts;
    counts.threads = list_threads().size();
    const std::string pages = system_file_entry("/proc/self/statm");  // all, then resident
    char* resident = nullptr;
    static_cast<void>(std::strtol(pages.c_str(), &resident, 10));
    counts.resident_pages = std::strtol(resident, nullptr, 10);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    counts.faults = usage.ru_minflt + usage.ru_majflt;
    return counts;
  }

  std::size_t threads = 0;
  long resident_pages = 0;  // one fault may bring a huge page
  long faults = 0;
};

/// Tells whether the calling thread has underflowed since this was made.
class UnderflowWatch {
 public:
  UnderflowWatch() noexcept {
    std::fegetexceptflag(&saved_, FE_UNDERFLOW);
    std::feclearexcept(FE_UNDERFLOW);
  }
  ~UnderflowWatch() {
    if (!saw_underflow()) std::fesetexceptflag(&saved_, FE_UNDERFLOW);
  }
  UnderflowWatch(const UnderflowWatch&) = delete;
  UnderflowWatch& operator=(const UnderflowWatch&) = delete;

  [[nodiscard]] static bool saw_underflow() noexcept {
    return std::fetestexcept(FE_UNDERFLOW) != 0;
  }

 private:
  std::fexcept_t saved_{};
};

struct Drift {
  double first_seconds;  // per call
  double later_seconds;
};

/// Compares a body's first calls with its last.
class DriftWatch {
 public:
  /// Returns the call's elapsed time, without that of reading the counts around it.
  double make_first_call(Body body) {
    const StartUpCounts before = StartUpCounts::now();
    underflow_watch_.emplace();
    const Stopwatch call;
    first_seconds_ = cpu_seconds_of_call(body);
    const double elapsed = call.seconds();
    first_underflowed_ = UnderflowWatch::saw_underflow();
    const StartUpCounts after = StartUpCounts::now();
    const long pages =
        std::max(after.faults - before.faults, after.resident_pages - before.resident_pages);
    start_up_seconds_ = binding_seconds + seconds_per_new_page * static_cast<double>(pages);
    started_threads_ = after.threads > before.threads;
    return elapsed;
  }

  /// The first call is part of the warm-up.
  void note_warm_up(double seconds_per_call) { early_seconds_ = seconds_per_call; }

  /// Forgets the rounds so far.
  void begin_late_rounds() {
    late_ = {};
    late_.cpu_start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  }

  void note_round(double seconds, std::size_t calls) {
    late_.calls += static_cast<double>(calls);
    late_.fastest = std::min(late_.fastest, seconds / static_cast<double>(calls));
  }

  void end_late_rounds() {
    const double spent = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - late_.cpu_start;
    late_.fastest = std::min(late_.fastest, spent / late_.calls);
  }

  /// Values that decay from call to call change the features even where they cost no time.
  [[nodiscard]] bool saw_values_decay(const Kernel& kernel) const {
    constexpr double least_subnormals = 0.02;
    const Counts counts = kernel.counts();
    return !first_underflowed_ && UnderflowWatch::saw_underflow() &&
           count_or_zero(counts, "sampled.subnormals") >
               least_subnormals * count_or_zero(counts, work_samples);
  }

  /// `usual_seconds` is the mean of the measured calls. `time_cold_call` is used only if the first
  /// call was slow.
  template <class TimeColdCall>
  [[nodiscard]] std::optional<Drift> find(double usual_seconds, TimeColdCall time_cold_call) const {
    const double slack = has_team() ? team_seconds : 0;
    if (late_.fastest > least_ratio * early_seconds_ + slack) {
      return Drift{early_seconds_, late_.fastest};
    }
    const double work_seconds = first_seconds_ - start_up_seconds_ - slack;
    if (work_seconds <= least_ratio * usual_seconds) return std::nullopt;
    const std::optional<double> cold_seconds = time_cold_call();
    if (!cold_seconds || work_seconds <= least_ratio * *cold_seconds) return std::nullopt;
    return Drift{first_seconds_, usual_seconds};
  }

 private:
  static constexpr double least_ratio = 3;  // a busy sibling thread can halve a core's speed
  static constexpr double binding_seconds = 250e-6;
  static constexpr double seconds_per_new_page = 20e-6;  // with a hypervisor's own fault
  static constexpr double team_seconds = 0.03;  // of spinning until every worker has had a core

  struct LateRounds {
    double cpu_start = 0;
    double calls = 0;
    double fastest = std::numeric_limits<double>::max();  // seconds per call
  };

  [[nodiscard]] bool has_team() const {
    const double own = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - own_start_;
    const double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - all_start_;
    return started_threads_ || all - own > own / 2;
  }

  double own_start_ = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  double all_start_ = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
  double first_seconds_ = 0;
  double start_up_seconds_ = 0;  // at most so much of `first_seconds_` was paid only once
  bool started_threads_ = false;
  std::optional<UnderflowWatch> underflow_watch_;
  bool first_underflowed_ = false;
  double early_seconds_ = 0;
  LateRounds late_;
};

}  // namespace akin::detail
