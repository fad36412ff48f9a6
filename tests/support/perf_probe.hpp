#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

/// Asks with the plainest of events, so that a mistake in akin's own requests can't pass for a
/// machine that refuses perf.
inline bool is_perf_allowed() {
  perf_event_attr request{};
  request.size = sizeof request;
  request.type = PERF_TYPE_SOFTWARE;
  request.config = PERF_COUNT_SW_TASK_CLOCK;
  request.exclude_kernel = 1;
  request.exclude_hv = 1;
  const long event = syscall(SYS_perf_event_open, &request, 0L, -1L, -1L, 0L);
  return event >= 0 && close(static_cast<int>(event)) == 0;
}

inline bool uses_ring() {
  const char* source = std::getenv("AKIN_SAMPLER");
  return source == nullptr || std::string{source} == "ring";
}

/// Why the sampler can't run here with the source that AKIN_SAMPLER names; empty if it has to.
inline std::string why_no_sampler() {
#ifndef __x86_64__
  return "the sampler needs x86-64";
#elif defined(AKIN_NO_ZYDIS) || !__has_include(<Zydis/Zydis.h>)
  return std::getenv("CI") == nullptr ? "needs Zydis" : "";
#else
  return uses_ring() && !is_perf_allowed() ? "perf is refused here" : "";
#endif
}
