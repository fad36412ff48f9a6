// The rules that the CPU back ends' readings of the known kernels must meet. The bounds are meant
// to hold on any working CPU, but those for counters have been tried only on a simulated PMU.
#pragma once

#include <algorithm>
#include <string>

#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/support/text.hpp>

#include "judge.hpp"

namespace akin::check {

inline Verdict at_least(const Evidence& evidence, const char* kernel, const char* feature,
                        double least) {
  const double value = evidence.feature(kernel, feature);
  return verdict(value >= least, fmt::format("{} is {:.2f} (at least {})", feature, value, least));
}

/// Passes if the feature is high for the kernel and clearly lower for the additions. Nothing stalls
/// the additions, so they show that the feature can be low too.
inline Verdict stands_out(const Evidence& evidence, const char* kernel, const char* feature,
                          double least) {
  const double value = evidence.feature(kernel, feature);
  const double other = evidence.feature("additions", feature);
  return verdict(value >= least && other <= value / 2 + least / 2,
                 fmt::format("{} is {:.2g} (at least {}), and {:.2g} for additions", feature, value,
                             least, other));
}

inline Verdict has_known_instructions(const Evidence& seen, const char* count,
                                      double tolerance = 0.03, const char* unit = "instructions") {
  if (seen.known("instructions") == 0) return {Result::skipped, "the CPU is of an unknown kind"};
  return agreement(seen.count("additions", count), seen.known("instructions"), tolerance, unit);
}

inline void judge_sampler(Judge& judge) {
  const auto check = [&](const char* name, auto rule) {
    judge.check("sampler", name, "sampler", rule);
  };
  check("samples add up to the CPU time", [](const Evidence& seen) {
    return agreement(seen.count("additions", detail::sampled_seconds), seen.known("seconds"), 0.25,
                     "s");
  });
  check("a chase waits for its pointers",
        [](const Evidence& seen) { return stands_out(seen, "chase", "sampled.memory_time", 0.5); });
  check("divides take the time",
        [](const Evidence& seen) { return stands_out(seen, "divides", "sampled.divides", 0.1); });
  check("random branches are decisions", [](const Evidence& seen) {
    return stands_out(seen, "branches", "sampled.decisions", 0.1);
  });
}

/// The name `fine` of a share of top-down level 2 if this CPU has that level, and else the name of
/// the whole back-end-bound share.
inline const char* share_of(const Evidence& seen, const char* fine) {
  return seen.has("chase", fine) ? fine : "topdown.backend_bound";
}

inline bool has_topdown(const Evidence& seen) {
  return !says(seen.reason_of("topdown"), "no top-down");
}

inline Verdict compare_with_sampler(const Evidence& real, const Evidence& sampled) {
  struct Pair {
    const char* kernel;
    const char* estimate;
    const char* share;
  };
  std::string detail;
  bool agrees = true;
  for (const Pair& pair :
       {Pair{"chase", "estimated.memory_bound", share_of(real, "topdown.memory_bound")},
        {"divides", "estimated.core_bound", share_of(real, "topdown.core_bound")},
        {"branches", "estimated.branch_bound", "topdown.bad_speculation"}}) {
    const double estimate = sampled.feature(pair.kernel, pair.estimate);
    const double share = real.feature(pair.kernel, pair.share);
    // Both the estimate and the measured share must be higher than for the additions.
    agrees = agrees && estimate > sampled.feature("additions", pair.estimate) &&
             share > real.feature("additions", pair.share);
    detail::append_item(detail,
                        fmt::format("{}: {} {:.2f}, {} {:.2f}", pair.kernel, pair.estimate,
                                    estimate, pair.share, share),
                        "; ");
  }
  return verdict(agrees, detail);
}

inline void judge_topdown(Judge& judge) {
  const auto check = [&](const char* name, auto rule) {
    judge.check("topdown", name, "topdown", rule);
  };
  // The back end refuses a PMU whose counts make no sense. That is a failure, and not a missing
  // PMU.
  const std::string reason = status_in(judge.readings.at(doctor_trial), "topdown").reason;
  if (says(reason, "impossible counts") || says(reason, "counts no cycles")) {
    judge.checks.push_back({"topdown", "the PMU counts sensibly", {Result::failed, reason}});
  }
  check("known instructions come back", [](const Evidence& seen) {
    if (!has_topdown(seen)) return has_known_instructions(seen, "pmu.instructions");
    // A core may fuse some instructions, and the shares of slots are coarse.
    return has_known_instructions(seen, "topdown.retiring", 0.2, "retired slots");
  });
  check("a chase is memory bound", [](const Evidence& seen) {
    if (has_topdown(seen))
      return stands_out(seen, "chase", share_of(seen, "topdown.memory_bound"), 0.5);
    if (seen.has("chase", "counters.cache_misses"))
      return stands_out(seen, "chase", "counters.cache_misses", 0.02);
    const double ipc = seen.feature("chase", "counters.ipc");
    return verdict(ipc < 0.2, fmt::format("counters.ipc is {:.2f} (under 0.2)", ipc));
  });
  check("divides are core bound", [](const Evidence& seen) {
    // A busy sibling thread takes slots of its own.
    if (has_topdown(seen))
      return at_least(seen, "divides", share_of(seen, "topdown.core_bound"), 0.35);
    const double ipc = seen.feature("divides", "counters.ipc");
    return verdict(ipc < 0.8, fmt::format("counters.ipc is {:.2f} (under 0.8)", ipc));
  });
  check("random branches are mispredicted", [](const Evidence& seen) {
    return has_topdown(seen) ? stands_out(seen, "branches", "topdown.bad_speculation", 0.15)
                             : stands_out(seen, "branches", "counters.branch_misses", 0.02);
  });
  const auto sampler = judge.readings.find("sampler");
  if (sampler == judge.readings.end() || !status_in(sampler->second, "sampler").available) return;
  check("the sampler's estimates agree", [&](const Evidence& seen) {
    if (!has_topdown(seen)) return Verdict{Result::skipped, seen.reason_of("topdown")};
    return compare_with_sampler(seen, Evidence{sampler->second});
  });
}

inline void judge_cpu(Judge& judge) {
  judge.check("timer", "times agree with the clock", "timer", [](const Evidence& seen) {
    return agreement(seen.find("sleep").seconds, seen.known("seconds"), 0.05, "s");
  });
  judge_sampler(judge);
  judge_topdown(judge);
  judge.check("perf", "known page faults come back", "page faults", [](const Evidence& seen) {
    return agreement(seen.count("new pages", "perf.page-faults"), seen.known("pages"), 0.02,
                     "faults");
  });
  judge.check("perf", "known instructions come back", "instructions", [](const Evidence& seen) {
    return has_known_instructions(seen, "perf.instructions");
  });
  judge.check("papi", "known instructions come back", "papi", [](const Evidence& seen) {
    return has_known_instructions(seen, "papi.PAPI_TOT_INS");
  });
  judge.check("roofline", "a stream is near the roof", "roofline", [](const Evidence& seen) {
    const double share = seen.feature("stream", "roofline.bandwidth_share");
    return verdict(share > 0.2 && share < 2,
                   fmt::format("roofline.bandwidth_share is {:.2f} (0.2 to 2)", share));
  });
}

}  // namespace akin::check
