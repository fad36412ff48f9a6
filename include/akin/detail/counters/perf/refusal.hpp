// Explains why Linux refuses a perf event.
#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include <akin/detail/counters/perf/system.hpp>
#include <akin/detail/support/format.hpp>

namespace akin::detail::perf {

/// The cause and the cure of an error from `perf_event_open`.
inline std::string why_refused(int error, System& system) {
  if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP) {
    if (system.entry("/proc/cpuinfo", "flags").find(" hypervisor") == std::string::npos) {
      return "Linux has no PMU that counts this; in a virtual machine, turn its virtual PMU on";
    }
    return "no PMU in this virtual machine counts this; turn its virtual PMU on, or use bare metal";
  }
  if (error == EMFILE) return "the process is short of file descriptors; raise `ulimit -n`";
  if (error != EACCES && error != EPERM && error != ENOSYS) return std::strerror(error);
  const std::string level = system.entry("/proc/sys/kernel/perf_event_paranoid", "");
  if (error == EACCES && (level == "3" || level == "4")) {
    return fmt::format("kernel.perf_event_paranoid is {}; set it to 2 with sysctl", level);
  }
  if (system.entry("/proc/self/status", "Seccomp:") == "2") {
    return "a seccomp filter refuses it; allow that call, as Docker's --cap-add PERFMON does";
  }
  if (error == ENOSYS) return "this Linux or emulator has no perf; it needs CONFIG_PERF_EVENTS";
  return fmt::format("{}, by a security module's policy; grant CAP_PERFMON", std::strerror(error));
}

}  // namespace akin::detail::perf
