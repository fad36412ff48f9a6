// The rules that the cupti back end's readings of the known kernels must meet.
#pragma once

#include <string>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/model/origin.hpp>

#include "judge.hpp"

namespace akin::check {

inline double per_counted_launch(const Evidence& seen, const char* kernel, const char* metric) {
  const std::string count = detail::gpu::metric_count(metric);
  return seen.count(kernel, count) /
         seen.count(kernel, detail::suffixed(count, detail::gpu::launches_suffix));
}

/// Passes if every launch of "increment" was recorded, and ran exactly once.
inline Verdict lost_nothing(const Evidence& seen) {
  const double launches = seen.count("increment", detail::gpu_launches);
  const std::string status = seen.reason_of("cupti");
  if (says(status, "missing")) return {Result::failed, status};
  return verdict(launches == seen.known("launches") && seen.known("wrong words") == 0,
                 fmt::format("{} of {} launches are timed, and {} words are wrong", launches,
                             seen.known("launches"), seen.known("wrong words")));
}

/// The kernel "increment" reads and writes each word once, and a sector holds eight words.
inline Verdict has_known_sectors(const Evidence& seen, const char* metric, double tolerance) {
  return agreement(per_counted_launch(seen, "increment", metric), 2 * seen.known("words") / 8,
                   tolerance, "sectors");
}

inline void judge_counters(Judge& judge, const std::string& status) {
  const auto check = [&](const char* name, const char* trial, auto rule) {
    judge.check("cupti", name, trial, [&](const Evidence& seen) {
      // The check is skipped only if akin knows why there are no counters. For any other cause, the
      // status quotes CUPTI.
      const bool is_excused = says(status, "only, since") && !says(status, "only, since cupti");
      return is_excused ? Verdict{Result::skipped, status} : rule(seen);
    });
  };
  check("known sectors come back from L1", "launches", [](const Evidence& seen) {
    return has_known_sectors(seen, detail::gpu::l1_sectors, 0.01);
  });
  check("known sectors come back from DRAM", "launches", [](const Evidence& seen) {
    const bool has_dram =
        seen.has("increment", detail::gpu::metric_count(detail::gpu::dram_sectors));
    if (!has_dram && seen.has("increment", "gpu_traffic.l2_intensity")) {
      return Verdict{Result::skipped, "this GPU has no DRAM of its own"};
    }
    return has_known_sectors(seen, detail::gpu::dram_sectors, 0.25);  // Some stay in L2.
  });
  check("tracing adds no instructions", "launches", [](const Evidence& seen) {
    const double each = per_counted_launch(seen, "nothing", detail::gpu::warp_instructions) /
                        (seen.known("words") / 32);
    return verdict(each >= 1 && each <= 4,
                   fmt::format("an empty kernel has {:.2f} for each warp (1 to 4)", each));
  });
  check("a counted launch keeps its time", "launches", [](const Evidence& seen) {
    return agreement(seen.count("once", detail::gpu_covered_seconds), seen.known("increment"), 0.2,
                     "s");
  });
  check("replay leaves results unchanged", "replay", [](const Evidence& seen) {
    Verdict whole = lost_nothing(seen);
    whole.detail +=
        fmt::format("; gpu_sol.memory is {:.2f}", seen.feature("increment", "gpu_sol.memory"));
    return whole;
  });
  check("other threads stay out of the counts", "threads", [](const Evidence& seen) {
    return has_known_sectors(seen, detail::gpu::l1_sectors, 0.01);
  });
  check("counting goes on after a reset", "reset", [](const Evidence& seen) {
    const double counted = seen.count("increment", "gpu.l1tex__t_sectors.sum.launches");
    return verdict(counted > 2,
                   fmt::format("{} launches are counted, of which 2 came before", counted));
  });
}

inline void judge_gpu(Judge& judge) {
  const BackendStatus status = status_in(judge.readings.at(doctor_trial), "cupti");
  if (!status.available) {
    // An error from a driver that is present may be akin's fault, so it fails the check.
    const bool is_absent =
        says(status.reason, "built without") || says(status.reason, "no such back end") ||
        says(status.reason, "no NVIDIA driver") || says(status.reason, "finds no GPU");
    judge.checks.push_back(
        {"cupti", "it starts", {is_absent ? Result::skipped : Result::failed, status.reason}});
    return;
  }
  judge.check("cupti", "every launch is timed", "launches", lost_nothing);
  judge.check("cupti", "times agree with CUDA's events", "launches", [](const Evidence& seen) {
    return agreement(seen.count("increment", detail::gpu_seconds) / seen.known("launches"),
                     seen.known("increment"), 0.1, "s");
  });
  judge.check("cupti", "fills are timed", "launches", [](const Evidence& seen) {
    return agreement(seen.count("fill", detail::gpu_copy_seconds) / seen.known("launches"),
                     seen.known("fill"), 0.2, "s");
  });
  judge.check("cupti", "threads and streams lose nothing", "threads", lost_nothing);
  judge.check("cupti", "a graph loses nothing", "graph", lost_nothing);
  judge.check("cupti", "a reset loses nothing", "reset", lost_nothing);
  judge.check("cupti", "kernels may wait for the host", "waiting", [](const Evidence& seen) {
    if (seen.known("timeouts") > 0) return Verdict{Result::failed, "akin kept the host from them"};
    Verdict whole = lost_nothing(seen);
    whole.detail += fmt::format("; the persistent one took {:.2f} s",
                                seen.count("persistent", detail::gpu_seconds));
    return whole;
  });
  judge_counters(judge, status.reason);
}

}  // namespace akin::check
