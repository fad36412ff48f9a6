// The seam for tests without a GPU. This library takes the driver's name, and defines those of
// CUPTI's functions that need a device. CUPTI's host API, error texts and callback names stay real.
#pragma once

#include <cupti.h>
#include <cupti_profiler_target.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace fake_gpu {

struct Kernel {
  const char* symbol;
  double seconds;
  std::map<std::string, double> metrics;                // the others read as 50
  std::function<bool()> can_end = [] { return true; };  // for one that waits for the host or a peer
};

/// A test sets these before it launches.
struct Setup {
  std::map<std::string, int> errors;  // by the function that returns them
  const char* chip = "GH100";
  CUpti_Profiler_Support_Level vgpu = CUPTI_PROFILER_CONFIGURATION_SUPPORTED;
  CUpti_Profiler_Support_Level wsl = CUPTI_PROFILER_CONFIGURATION_SUPPORTED;
  CUpti_Profiler_Support_Level verdict = CUPTI_PROFILER_CONFIGURATION_SUPPORTED;
  int capability = 90;
  bool has_mps = false;
  bool has_green_streams = false;
  bool omits_records = false;
  bool has_short_queues = false;  // so that a launch blocks until earlier work has ended
  std::uint32_t cupti_version = CUPTI_API_VERSION;
  double replay_seconds = 0;  // that a launch takes while it is counted
  std::function<void()> during_replay = [] {};
  std::size_t dropped_ranges = 0;
  std::size_t dropped_records = 0;
  std::uint32_t last_id = 0;
  int driver_version = CUDA_VERSION;
};
extern Setup setup;

/// What akin has called since the last call, and the program's "launch", "replayed launch" and
/// "copy".
std::vector<std::string> take_calls();

/// What akin has done that can hang or crash a real driver.
std::vector<std::string> faults();

/// Subscriptions, profilers and contexts that were taken and not given back.
int resources_held();

// What a program does. Kernels end only when somebody waits for them.

void use_device(int device);  ///< on the calling thread; there are two
void launch(const Kernel& kernel, CUpti_CallbackId call = CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
void launch_graph(const std::vector<Kernel>& kernels);
void synchronize(const std::function<void()>& meanwhile = [] {});
void copy_memory();                ///< It takes 2 ms.
void fill_memory(double seconds);  ///< It is asynchronous.
void hold_stream(const std::function<bool()>& until);
void begin_capture();
bool end_capture();   ///< False if something has ruined the capture.
void reset_device();  ///< It loses the records that nobody has asked for.

}  // namespace fake_gpu
