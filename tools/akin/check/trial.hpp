// Runs each trial in a process of its own, so that a hang or a crash is a result like any other.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <akin/detail/collect/collector.hpp>
#include <akin/detail/startup/builtin_backends.hpp>
#include <akin/detail/support/write_file.hpp>
#include <akin/scope.hpp>

#include "readings.hpp"

namespace akin::check {

struct Trial {
  std::string name;
  std::string backend;                           ///< The only one that runs in the trial.
  std::map<std::string, std::string> variables;  ///< These are set in the trial's environment.
  std::function<Counts()> body;                  ///< Returns what it knows without akin.
};

/// The back ends and the time limit of the trials. Tests give back ends with a simulated PMU.
struct TrialSetup {
  std::function<std::vector<std::unique_ptr<Backend>>()> backends = detail::builtin_backends;
  double timeout_seconds = 15;  ///< A trial takes a few seconds, and CUDA is slow to start.
};

/// Unsets the user's settings, which would change what is measured. Only AKIN_SAMPLER stays, so
/// that each source of samples can be checked.
inline void set_variables(const Trial& trial) {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    names.emplace_back(*entry, std::strcspn(*entry, "="));
  }
  for (const std::string& name : names) {
    if (detail::starts_with(name, "AKIN_") && name != "AKIN_SAMPLER") unsetenv(name.c_str());
  }
  setenv("AKIN_BACKEND", trial.backend.c_str(), 1);
  for (const auto& [name, value] : trial.variables) setenv(name.c_str(), value.c_str(), 1);
}

/// On a hybrid CPU, many events count only on the performance cores.
inline void stay_on_performance_cores() {
  cpu_set_t cores{};
  detail::perf::Linux system;
  for (const std::string& range :
       detail::list_items(detail::perf::pmu_entry(system, "cpu_core/cpus"))) {
    const auto first = detail::parse_number<unsigned>(range.substr(0, range.find('-'))).value_or(0);
    const auto last = detail::parse_number<unsigned>(range.substr(range.find('-') + 1)).value_or(0);
    for (unsigned core = first; core <= last; ++core) CPU_SET(core, &cores);
  }
  sched_setaffinity(0, sizeof cores, &cores);  // An empty set is refused, and changes nothing.
}

inline Reading run_in_this_process(const Trial& trial, const TrialSetup& setup) try {
  set_variables(trial);
  // Standard error is dropped, since the back ends' statuses hold the same messages.
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  Reading reading;
  if (trial.name == doctor_trial) {
    reading.run.origin.backends = detail::trial_statuses(setup.backends());
    return reading;
  }
  detail::Collector::install(setup.backends());
  { AKIN_SCOPE("start"); }
  reset();
  reading.run = snapshot().runs().front();
  if (!status_in(reading, trial.backend).available) return reading;
  if (trial.backend != "cupti") stay_on_performance_cores();
  reading.known = trial.body();
  reading.run = snapshot().runs().front();
  return reading;
} catch (const std::exception& error) {
  return {error.what(), {}, {}};
}

/// Returns whether the writer closed its end in time.
inline bool read_all(int pipe, double timeout_seconds, std::string& text) {
  const detail::Stopwatch stopwatch;
  while (stopwatch.seconds() < timeout_seconds) {
    pollfd request{pipe, POLLIN, 0};
    if (poll(&request, 1, 100) <= 0) continue;
    std::array<char, 65536> buffer{};
    const ssize_t size = read(pipe, buffer.data(), buffer.size());
    if (size == 0) return true;
    if (size > 0) text.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return false;
}

inline constexpr const char* hang = "it hung";

inline Reading run_in_child(const Trial& trial, const TrialSetup& setup) {
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) detail::fail("can't start a process for the checks: {}", std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(ends[0]);
    try {
      detail::write_all(ends[1], text_of({{trial.name, run_in_this_process(trial, setup)}}));
    } catch (const std::exception&) {
      std::_Exit(1);
    }
    std::_Exit(0);
  }
  close(ends[1]);
  std::string text;
  const bool has_ended = read_all(ends[0], setup.timeout_seconds, text);
  close(ends[0]);
  if (!has_ended) {
    kill(child, SIGKILL);  // This doesn't wait, since a process stuck in a driver may never die.
    return {fmt::format("{}, and was ended after {} s", hang, setup.timeout_seconds), {}, {}};
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status))
    return {fmt::format("it crashed: {}", strsignal(WTERMSIG(status))), {}, {}};
  if (status != 0 || text.empty()) return {"it ended without a result", {}, {}};
  return parse_readings(text).at(trial.name);
}

/// Runs the trials in turn. After one hangs, the other trials of its back end are left out, since
/// they would hang too.
inline Readings take_readings(const std::vector<Trial>& trials, const TrialSetup& setup = {}) {
  Readings readings{{doctor_trial, run_in_child({doctor_trial, "auto", {}, {}}, setup)}};
  std::map<std::string, bool> has_hung;
  for (const Trial& trial : trials) {
    if (has_hung[trial.backend]) continue;
    const Reading& reading = readings[trial.name] = run_in_child(trial, setup);
    has_hung[trial.backend] = detail::starts_with(reading.failure, hang);
  }
  return readings;
}

}  // namespace akin::check
