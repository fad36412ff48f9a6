// What the tests of the cupti back end share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <akin/backends/cupti.hpp>
#include <akin/model/features.hpp>

#include "fake_gpu.hpp"
#include "install.hpp"

namespace on_fake_gpu {

using akin::detail::cupti::CuptiBackend;
using fake_gpu::launch;
using fake_gpu::setup;
using Calls = std::vector<std::string>;

/// `intensity` warp instructions for each of a million DRAM sectors per millisecond.
inline fake_gpu::Kernel kernel(const char* symbol, double milliseconds, double intensity) {
  const double sectors = 1e6 * milliseconds;
  return {symbol,
          1e-3 * milliseconds,
          {{"dram__sectors.sum", sectors}, {"smsp__inst_executed.sum", intensity * sectors}}};
}

inline const fake_gpu::Kernel copy = kernel("copy", 1, 0.5);
inline const fake_gpu::Kernel solve = kernel("solve", 3, 40.5);

inline void start() { install(std::make_unique<CuptiBackend>()); }

inline void run(const char* scope, const fake_gpu::Kernel& launched, int times = 1) {
  for (int i = 0; i < times; ++i) {
    AKIN_SCOPE(scope);
    launch(launched);
  }
}

inline double count(const char* scope, const char* name) {
  return count_of(akin::snapshot()[scope], name);
}

inline double intensity(const akin::Kernel& measured) {
  return akin::features(measured).at("gpu_traffic.dram_intensity");
}

inline double intensity(const char* scope) { return intensity(akin::snapshot()[scope]); }

inline long times_in(const Calls& calls, const char* call) {
  return std::count(calls.begin(), calls.end(), call);
}

inline akin::BackendStatus doctor() {
  akin::detail::BackendSet set{akin::detail::Purpose::trial};
  set.add(std::make_unique<CuptiBackend>());
  set.start();
  return set.statuses().front();
}

}  // namespace on_fake_gpu
