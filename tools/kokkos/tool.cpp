// The library that Kokkos loads as a tool. The types are those of Kokkos_Profiling_C_Interface.h.
#include <array>
#include <cerrno>
#include <cstdint>
#include <exception>
#include <string>

#include <akin/detail/collect/store/output_at_exit.hpp>
#include <akin/detail/kokkos/callbacks.hpp>
#include <akin/detail/system/log.hpp>

namespace kokkos = akin::detail::kokkos;
using std::uint32_t;
using std::uint64_t;

struct SpaceHandle {
  std::array<char, 64> name;
};

struct ToolSettings {
  bool requires_global_fencing;
};

struct ToolProgrammingInterface {
  void (*fence)(uint32_t device);
  std::array<void (*)(), 31> padding;
};

#pragma GCC visibility push(default)
extern "C" {

void kokkosp_request_tool_settings(uint32_t /*count*/, ToolSettings* settings) {
  settings->requires_global_fencing = false;
}

void kokkosp_provide_tool_programming_interface(uint32_t /*count*/,
                                                ToolProgrammingInterface actions) {
  kokkos::fence = actions.fence;
}

void kokkosp_begin_parallel_for(const char* name, uint32_t device, uint64_t* id) {
  kokkos::begin_kernel(name, device, id);
}

void kokkosp_begin_parallel_reduce(const char* name, uint32_t device, uint64_t* id) {
  kokkos::begin_kernel(name, device, id);
}

void kokkosp_begin_parallel_scan(const char* name, uint32_t device, uint64_t* id) {
  kokkos::begin_kernel(name, device, id);
}

void kokkosp_end_parallel_for(uint64_t id) { kokkos::end_kernel(id); }
void kokkosp_end_parallel_reduce(uint64_t id) { kokkos::end_kernel(id); }
void kokkosp_end_parallel_scan(uint64_t id) { kokkos::end_kernel(id); }
void kokkosp_push_profile_region(const char* name) { kokkos::push_region(name); }
void kokkosp_pop_profile_region() { kokkos::pop_region(); }

void kokkosp_begin_deep_copy(SpaceHandle, const char*, const void*, SpaceHandle, const char*,
                             const void*, uint64_t) {
  kokkos::begin_deep_copy();
}

void kokkosp_end_deep_copy() { kokkos::end_deep_copy(); }

/// Whoever loads the tool wants a profile, so it writes one under a default name if AKIN_OUTPUT is
/// not set.
void kokkosp_init_library(int, uint64_t, uint32_t, void*) try {
  using namespace akin::detail;
  if (!Collector::installed().settings().output.empty()) return;
  const std::string program = program_invocation_short_name;
  OutputAtExit::arrange(program + (mpi_rank().empty() ? "-%p.akin.json" : "-%r-%p.akin.json"));
} catch (const std::exception& error) {
  akin::detail::log_line(error.what());
}

}  // extern "C"
#pragma GCC visibility pop
