// Detects a measured body that changes its own input, so that its first call is unlike the rest.
// Every first call is slow because it is cold, and that alone must not count.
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
#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/system/machine_facts.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

/// The CPU time of one call. Unlike elapsed time, it doesn't grow when the thread has to share its
/// core.
inline double cpu_seconds_of_call(Body body) {
  const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  body.repeat(body.callable, 1);
  return cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
}

/// The CPU time of one call after the caches have been flushed, or nothing if there is no memory to
/// flush them with.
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

/// The process's threads, pages and page faults, whose growth shows a first call's one-off costs.
struct StartUpCounts {
  static StartUpCounts now() {
    StartUpCounts counts;
    counts.threads = list_threads().size();
    const std::string pages = system_file_entry("/proc/self/statm");  // total, then resident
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

/// Tells whether the calling thread has had a floating-point underflow since this object was made.
class UnderflowDetector {
 public:
  UnderflowDetector() noexcept {
    std::fegetexceptflag(&saved_, FE_UNDERFLOW);
    std::feclearexcept(FE_UNDERFLOW);
  }
  ~UnderflowDetector() {
    if (!saw_underflow()) std::fesetexceptflag(&saved_, FE_UNDERFLOW);
  }
  UnderflowDetector(const UnderflowDetector&) = delete;
  UnderflowDetector& operator=(const UnderflowDetector&) = delete;

  [[nodiscard]] static bool saw_underflow() noexcept {
    return std::fetestexcept(FE_UNDERFLOW) != 0;
  }

 private:
  std::fexcept_t saved_{};
};

/// The times of a body whose first calls are unlike the later ones.
struct FirstCallDifference {
  double first_seconds;  // per call
  double later_seconds;
};

/// Compares a body's first calls with its last.
class FirstCallCheck {
 public:
  /// Makes the first call and returns its elapsed time, without that of reading the counts around
  /// it.
  double make_first_call(Body body) {
    const StartUpCounts before = StartUpCounts::now();
    underflow_detector_.emplace();
    const Stopwatch call;
    first_seconds_ = cpu_seconds_of_call(body);
    const double elapsed = call.seconds();
    first_underflowed_ = UnderflowDetector::saw_underflow();
    const StartUpCounts after = StartUpCounts::now();
    const long pages =
        std::max(after.faults - before.faults, after.resident_pages - before.resident_pages);
    start_up_seconds_ = binding_seconds + seconds_per_new_page * static_cast<double>(pages);
    started_threads_ = after.threads > before.threads;
    return elapsed;
  }

  /// Records the mean time of the warm-up's calls, which include the first.
  void note_warm_up(double seconds_per_call) { early_seconds_ = seconds_per_call; }

  /// Starts a new window of rounds, whose fastest is compared with the warm-up.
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

  /// Whether values have decayed to subnormal numbers since the first call. That changes the
  /// features even where it costs no time.
  [[nodiscard]] bool saw_values_decay(const Kernel& kernel) const {
    constexpr double least_subnormals = 0.02;
    const Counts counts = kernel.counts();
    return !first_underflowed_ && UnderflowDetector::saw_underflow() &&
           count_or_zero(counts, "sampled.subnormals") >
               least_subnormals * count_or_zero(counts, work_samples);
  }

  /// Returns the two times if the first calls differ too much from the later ones. `usual_seconds`
  /// is the mean of the measured calls. `time_cold_call` is called only if the first call was slow.
  template <class TimeColdCall>
  [[nodiscard]] std::optional<FirstCallDifference> find(double usual_seconds,
                                                        TimeColdCall time_cold_call) const {
    const double slack = has_team() ? team_seconds : 0;
    if (late_.fastest > least_ratio * early_seconds_ + slack) {
      return FirstCallDifference{early_seconds_, late_.fastest};
    }
    const double work_seconds = first_seconds_ - start_up_seconds_ - slack;
    if (work_seconds <= least_ratio * usual_seconds) return std::nullopt;
    const std::optional<double> cold_seconds = time_cold_call();
    if (!cold_seconds || work_seconds <= least_ratio * *cold_seconds) return std::nullopt;
    return FirstCallDifference{first_seconds_, usual_seconds};
  }

 private:
  static constexpr double least_ratio = 3;  // a busy sibling thread can halve a core's speed
  static constexpr double binding_seconds = 250e-6;
  static constexpr double seconds_per_new_page = 20e-6;  // with a hypervisor's own fault
  static constexpr double team_seconds = 0.03;  // of spinning until every worker has a core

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
  double start_up_seconds_ = 0;  // the most of `first_seconds_` that can be one-off cost
  bool started_threads_ = false;
  std::optional<UnderflowDetector> underflow_detector_;
  bool first_underflowed_ = false;
  double early_seconds_ = 0;
  LateRounds late_;
};

}  // namespace akin::detail
