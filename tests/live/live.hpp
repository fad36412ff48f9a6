// What the tests of the running collector share. A process has one collector, which chooses its
// back ends once, so each test case needs a process of its own; CTest gives it one.
#pragma once

#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <akin/detail/profile/counts.hpp>
#include <akin/detail/profile/run_warnings.hpp>
#include <akin/model/features.hpp>
#include <akin/similarity.hpp>

#include "loads.hpp"
#include "support/perf_probe.hpp"
#include "support/skip.hpp"

using Names = std::vector<std::string>;

/// A back end's current status in this process.
inline akin::BackendStatus status_of(const std::string& backend) {
  const akin::Profile profile = akin::snapshot();
  for (const akin::BackendStatus& status : profile.runs().front().origin.backends) {
    if (status.name == backend) return status;
  }
  throw akin::Error{"no back end is named " + backend};
}

inline double count_of(const akin::Kernel& kernel, const char* name) {
  return akin::detail::count_or_zero(kernel.counts(), name);
}

inline bool warns_of(const akin::Profile& profile, const char* code) {
  return akin::detail::has_warning(profile.runs().at(0), code);
}

/// Thread 0 is the calling one.
inline void pin_to(int core, pid_t thread = 0) {
  cpu_set_t only{};
  CPU_SET(static_cast<unsigned>(core), &only);
  sched_setaffinity(thread, sizeof only, &only);
}

/// Runs `body` in a forked child. Returns 0 if it returns true, and the signal negated if it dies.
template <class Body>
int outcome_in_child(Body body) {
  const pid_t child = fork();
  if (child == 0) std::_Exit(body() ? 0 : 1);
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

/// Calls `body(is_last)` on this thread and then on new ones, which all live until the last ends.
template <class Body>
void nest_threads(int threads, Body body) {
  body(threads == 1);
  if (threads > 1) std::thread{nest_threads<Body>, threads - 1, body}.join();
}

/// Which of the two loads the samples show, or else what is wrong with them.
inline std::string load_seen_in(const akin::Kernel& kernel) {
  const auto features = akin::features(kernel);
  if (features.count("sampled.divides") == 0) return "too few samples";
  const bool divides = features.at("sampled.divides") > 0.04;
  const bool hashes = features.at("sampled.integer_multiplies") > 0.04;
  if (divides == hashes) return divides ? "both" : "neither";
  return divides ? "divide" : "hash";
}

inline std::string load_seen_in(const char* kernel) {
  return load_seen_in(akin::snapshot()[kernel]);
}

/// A PMU's features would take the place of the sampler's, so only that is selected. A generator
/// runs its case again in the same process.
inline void select_sampler_once() {
  static bool has_selected = false;
  if (!std::exchange(has_selected, true)) akin::select_backends("sampler");
}

#define NEEDS_SAMPLER()                        \
  select_sampler_once();                       \
  const std::string excuse = why_no_sampler(); \
  SKIP_IF(!excuse.empty(), excuse)
