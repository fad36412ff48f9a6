// Divides a kernel's samples into work, waiting and the rest, and explains why a kernel has too few
// samples of work.
#pragma once

#include <string>

#include <akin/detail/features/sample_counts.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/profile/kernel_kind.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// A kernel's totals of the counts in sample_counts.hpp.
struct SampleSplit {
  explicit SampleSplit(const Kernel& kernel) {
    for (const Batch& batch : kernel.batches) {
      const Counts& counts = batch.counts;
      work += count_or_zero(counts, work_samples);
      mpi += count_or_zero(counts, mpi_samples);
      openmp += count_or_zero(counts, openmp_samples);
      spinning += count_or_zero(counts, spinning_samples);
      unreadable += count_or_zero(counts, unreadable_samples);
      scope_code += count_or_zero(counts, scope_code_samples);
      cpu_seconds += count_or_zero(counts, sampled_seconds);
      doubtful += count_or_zero(counts, doubtful_seconds);
      delegated += count_or_zero(counts, delegated_seconds);
      seconds += batch.seconds;
      has_forked = has_forked || count_or_zero(counts, forked_scopes) > 0;
      is_refused = is_refused || count_or_zero(counts, refused_samples) > 0;
      is_interleaved = is_interleaved || count_or_zero(counts, interleaved_scopes) > 0;
    }
    if (kernel.batches.empty()) seconds = kernel.seconds;
  }

  [[nodiscard]] double waiting() const { return mpi + openmp + spinning; }
  [[nodiscard]] double all() const { return work + unreadable + scope_code + waiting(); }
  [[nodiscard]] double share_of(double samples) const { return ratio_or_zero(samples, all()); }
  [[nodiscard]] double seconds_of(double samples) const { return cpu_seconds * share_of(samples); }

  /// Returns whether the kernel ran long enough to be sampled, but spent almost none of that time
  /// in user mode.
  [[nodiscard]] bool is_off_cpu() const {
    constexpr double ample_seconds = 0.1;
    const bool knows_cpu_time = cpu_seconds > 0 || all() <= 0;
    return knows_cpu_time && seconds >= ample_seconds && cpu_seconds < seconds / 10;
  }

  /// Returns whether most of the kernel's work may have been done by threads that can't be
  /// attributed to it.
  [[nodiscard]] bool has_unattributed_threads() const { return doubtful > 2 * seconds_of(work); }

  /// Returns whether threads without a scope did so much of the kernel's work that hardware
  /// counters, which don't follow such threads, can't describe it.
  [[nodiscard]] bool is_delegated() const { return 2 * delegated > seconds_of(work); }

  double work = 0, mpi = 0, openmp = 0, spinning = 0, unreadable = 0, scope_code = 0;
  double cpu_seconds = 0;  // in user mode
  double seconds = 0;      // self time, over the same batches
  double doubtful = 0;     // the count `doubtful_seconds`
  double delegated = 0;    // the count `delegated_seconds`
  bool has_forked = false;
  bool is_refused = false;
  bool is_interleaved = false;
};

// These reasons contain none of a kernel's own numbers, so that a report can group kernels by
// reason.

inline constexpr const char* interleaved_reason =
    "fibers or coroutines interleaved its scope with others on one thread, so its work can't be "
    "told from theirs; end the scope before each switch";

inline constexpr const char* unattributed_reason =
    "threads without a scope ran beside it, and akin can't tell whether they worked for it; if "
    "they did, open a scope on them";

inline constexpr const char* delegated_reason =
    "a pool or tasks did most of its work, and only the sampler follows those; open a scope on "
    "their threads";

inline constexpr const char* forked_reason =
    "it forked, and a child is sampled only from its own first scope on; open a scope in the child";

inline constexpr const char* unreadable_reason =
    "its code was replaced or unloaded, or its process ended, before the code could be read";

inline constexpr const char* off_cpu_reason =
    "it spent nearly all its time asleep, in system calls or waiting for threads that akin could "
    "not tie to it; if other threads do its work, open a scope on them";

/// Returns why the kernel's counts can't be attributed to it, or null if they can.
inline const char* why_unattributed(const Kernel& kernel) {
  const SampleSplit split{kernel};
  if (split.is_interleaved) return interleaved_reason;
  return split.has_unattributed_threads() ? unattributed_reason : nullptr;
}

inline std::string refusal_reason(const Kernel& kernel) {
  std::string reason = "a thread that ran it could not be sampled";
  if (kernel.origin == nullptr) return reason;
  const auto cause = kernel.origin->metadata.find(unsampled_threads_key);
  return cause == kernel.origin->metadata.end() ? reason : reason + ": " + cause->second;
}

inline const char* waiting_reason_of(const SampleSplit& split) {
  if (split.mpi >= split.openmp && split.mpi >= split.spinning)
    return "it mostly waited in MPI, which gives no features";
  return split.openmp >= split.spinning
             ? "it mostly waited in OpenMP's runtime, which gives no features"
             : "it mostly spun while it waited for other threads, which gives no features";
}

/// Returns why a kernel has too few samples of work, although the sampler ran.
inline std::string why_few_samples(const Kernel& kernel) {
  const SampleSplit split{kernel};
  const double least = least_work_samples;
  if (split.is_refused) return refusal_reason(kernel);
  if (split.has_forked) return forked_reason;
  if (split.unreadable > 0 && split.work + split.unreadable >= least) return unreadable_reason;
  // A wait in MPI or OpenMP may be spent in system calls, which give no samples.
  if (split.waiting() > split.work && (split.all() >= least || split.is_off_cpu()))
    return waiting_reason_of(split);
  if (split.is_off_cpu()) return off_cpu_reason;
  if (split.unreadable > split.work) return unreadable_reason;
  if (is_unmodified(kernel)) {
    return fmt::format(
        "too few samples (under {:.0f}); run the program for longer, or raise AKIN_SAMPLER_HZ",
        least);
  }
  return fmt::format(
      "too few samples (under {:.0f}); give it more CPU time with more calls or a larger "
      "problem, raise AKIN_SAMPLER_HZ, or use akin::measure",
      least);
}

}  // namespace akin::detail
