// All that the perf back ends ask of Linux and the CPU. Tests put a simulated PMU behind this
// interface.
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace akin::detail::perf {

class System {
 public:
  virtual ~System() = default;

  /// Returns the event's descriptor, or else `-errno`. Thread 0 is the calling one.
  virtual int open(const perf_event_attr& request, int leader, pid_t thread) = 0;
  virtual void enable(int leader) = 0;
  virtual void close(int event) = 0;

  /// Returns the number of bytes, or else `-errno`.
  virtual long read(int leader, std::uint64_t* words, std::size_t bytes) = 0;

  /// Maps an event's control page, followed by `ring_pages` for samples. Returns null on failure.
  /// The mapping keeps the event alive once the descriptor is closed.
  virtual perf_event_mmap_page* map(int event, std::size_t ring_pages) = 0;
  virtual void unmap(perf_event_mmap_page* page, std::size_t ring_pages) = 0;

  /// Whether `rdpmc` is safe where a page offers it.
  virtual bool allows_rdpmc() = 0;
  virtual std::uint64_t rdpmc(std::uint32_t counter) = 0;
  virtual std::uint64_t rdtsc() = 0;

  /// What follows `prefix` in a file of /proc or /sys; empty if there is no such line.
  virtual std::string entry(const std::string& path, std::string_view prefix) = 0;

  /// Closes the events that a forked child has inherited.
  virtual void forked() {}
};

/// Reads a file of a PMU in /sys. Returns an empty string if Linux has no such PMU.
inline std::string pmu_entry(System& system, const std::string& path) {
  return system.entry("/sys/bus/event_source/devices/" + path, "");
}

/// Whether the CPU has two core types. An event then stops counting while its thread is on the
/// other type.
inline bool is_hybrid(System& system) { return !pmu_entry(system, "cpu_atom/type").empty(); }

}  // namespace akin::detail::perf
