// The trials of the cupti back end, the most basic first.
#pragma once

#include <array>
#include <future>
#include <vector>

#include <akin/detail/counters/perf/plan.hpp>
#include <akin/model/counts.hpp>
#include <akin/scope.hpp>

#include "gpu.hpp"
#include "trial.hpp"

namespace akin::check {

template <class Step>
void repeat(int times, Step step) {
  for (int i = 0; i < times; ++i) step();
}

template <class Step>
void repeat_in(const char* name, int times, Step step) {
  repeat(times, [&] {
    const Scope scope{name};
    step();
  });
}

inline Counts launch_plainly() {
  constexpr int times = 20;
  const Gpu gpu;
  CUstream stream = gpu.new_stream();
  const CUdeviceptr array = gpu.new_array();
  const auto increment = [&] { gpu.increment(array, stream); };
  const auto fill = [&] { gpu.fill(array, stream); };
  const auto seconds_of = [&](auto step) {
    repeat(10 * times, step);  // This brings the GPU's clocks up.
    return gpu.seconds_of(stream, [&] { repeat(times, step); }) / times;
  };
  Counts known{{"launches", times}, {"words", Gpu::words}};
  known["increment"] = seconds_of(increment);
  known["fill"] = seconds_of(fill);
  repeat_in("fill", times, fill);
  repeat_in("increment", times, increment);
  repeat_in("once", 1, increment);
  repeat_in("nothing", 1, [&] { gpu.do_nothing(stream); });
  known["wrong words"] = gpu.words_unlike(array, times + 1);
  return known;
}

inline Counts launch_from_threads() {
  constexpr int times = 200;
  const Gpu gpu;
  const auto work = [&] {
    gpu.use_on_this_thread();
    const std::array streams{gpu.new_stream(), gpu.new_stream()};
    const std::array arrays{gpu.new_array(), gpu.new_array()};
    repeat_in("increment", times, [&] {
      gpu.increment(arrays[0], streams[0]);
      gpu.increment(arrays[1], streams[1]);
    });
    return gpu.words_unlike(arrays[0], times) + gpu.words_unlike(arrays[1], times);
  };
  std::array<std::future<double>, 3> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  Counts known{{"launches", threads.size() * 2 * times}, {"words", Gpu::words}};
  for (auto& thread : threads) known["wrong words"] += thread.get();
  return known;
}

inline Counts launch_a_graph() {
  constexpr int nodes = 3;
  constexpr int times = 5;
  const Gpu gpu;
  CUstream stream = gpu.new_stream();
  const CUdeviceptr array = gpu.new_array();
  CUgraphExec graph = gpu.captured(
      stream, [&] { repeat_in("capture", nodes, [&] { gpu.increment(array, stream); }); });
  repeat_in("increment", times, [&] { gpu.launch(graph, stream); });
  return {{"launches", nodes * times}, {"wrong words", gpu.words_unlike(array, nodes * times)}};
}

/// Launches kernels before and after a reset of the device. The trial of replay uses it too.
inline Counts launch_around_a_reset() {
  constexpr int times = 2;
  Gpu gpu;
  Counts known{{"launches", 2 * times}, {"words", Gpu::words}};
  const auto work = [&] {
    const CUdeviceptr array = gpu.new_array();
    repeat_in("increment", times, [&] { gpu.increment(array, nullptr); });
    known["wrong words"] += gpu.words_unlike(array, times);
  };
  work();
  gpu.reset();
  work();
  return known;
}

/// One kernel waits only for the host, and the other for a later launch as well.
inline Counts launch_waiting_kernels() {
  const Gpu gpu;
  CUstream waiting = gpu.new_stream();
  CUstream other = gpu.new_stream();
  const CUdeviceptr array = gpu.new_array();
  // A kernel's first launch loads it, which waits for the GPU. So that happens now.
  gpu.increment(array, other);
  Counts known;
  for (const bool is_persistent : {false, true}) {
    volatile std::uint32_t* flags = gpu.new_flags();
    repeat_in(is_persistent ? "persistent" : "waiting", 1, [&] { gpu.wait_for(flags, waiting); });
    if (is_persistent) repeat_in("increment", 5, [&] { gpu.increment(array, other); });
    gpu.wait(other);
    flags[0] = 1;
    gpu.wait();
    known["timeouts"] += flags[1];
  }
  known["launches"] = 5;
  known["wrong words"] = gpu.words_unlike(array, 6);
  return known;
}

inline std::vector<Trial> gpu_trials() {
  return {
      {"launches", "cupti", {}, launch_plainly},
      {"replay", "cupti", {{"AKIN_GPU_FEATURES", "gpu_roofline,gpu_sol"}}, launch_around_a_reset},
      {"threads", "cupti", {}, launch_from_threads},
      {"graph", "cupti", {}, launch_a_graph},
      {"reset", "cupti", {}, launch_around_a_reset},
      {"waiting", "cupti", {{"AKIN_GPU_WAIT", "0.5"}}, launch_waiting_kernels}};
}

}  // namespace akin::check
