// Finds out whether and how a GPU's counters can be read.
#pragma once

#include <cupti_profiler_target.h>
#include <cupti_target.h>
#include <cupti_version.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <string>
#include <utility>

#include <akin/detail/gpu/counting_policy.hpp>
#include <akin/detail/gpu/driver.hpp>
#include <akin/detail/gpu/metric_plan.hpp>

namespace akin::detail::cupti {

struct Device {
  Device(const Driver& driver, CUdevice own_number)
      : number{own_number},
        name{driver.name_of(number)},
        capability{10 * driver.attribute_of(number, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                   driver.attribute_of(number, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)},
        has_mps{driver.attribute_of(number, CU_DEVICE_ATTRIBUTE_MPS_ENABLED) != 0} {}

  [[nodiscard]] std::string capability_text() const {
    return fmt::format("{}.{}", capability / 10, capability % 10);
  }

  /// Under MPS, tracing a cooperative launch can hang a GPU before Hopper.
  [[nodiscard]] bool can_trace_cooperative_launch() const { return !has_mps || capability >= 90; }

  CUdevice number;
  std::string name;
  int capability;  // 75 for 7.5
  bool has_mps;
};

inline bool can_count_green_contexts() {
  std::uint32_t version = 0;
  check(cuptiGetVersion(&version), "cuptiGetVersion");
  return version >= 130300;
}

/// CUPTI 13.3 adds a level, for a GPU that lacks some metrics, which is out of range for the enum
/// of earlier headers.
inline bool is_supported(const CUpti_Profiler_Support_Level& level) {
  constexpr int limited_support = 4;
  int value = 0;
  std::memcpy(&value, &level, sizeof value);
  return value == CUPTI_PROFILER_CONFIGURATION_SUPPORTED || value == limited_support;
}

inline void require_support(const Device& device) {
  // cuptiProfilerDeviceSupported checks neither of these.
  if (device.capability < 75) {
    fail("counters need compute capability 7.5 or later, and this GPU has {}",
         device.capability_text());
  }
  if (device.has_mps) throw Error{"CUPTI has no counters under MPS; run without its daemon"};

  constexpr const char* name = "cuptiProfilerDeviceSupported";
  auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_DeviceSupported);
  call.cuDevice = device.number;
  call.api = CUPTI_PROFILER_RANGE_PROFILING;
  check(cuptiProfilerDeviceSupported(&call), name);
  if (is_supported(call.isSupported)) return;
  if (call.vGpu == CUPTI_PROFILER_CONFIGURATION_DISABLED) {
    fail_with(CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES, name);
  }
  for (const auto& [level, error] :
       {std::pair{call.vGpu, CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED},
        {call.confidentialCompute, CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED},
        {call.cmp, CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED},
        {call.sli, sli_not_supported},
        {call.wsl, wsl_not_supported}}) {
    if (level == CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED) fail_with(error, name);
  }
  throw Error{"CUPTI's Range Profiler doesn't support this GPU; use a toolkit as new as the GPU"};
}

inline Image counter_availability(CUcontext context) {
  constexpr const char* name = "cuptiProfilerGetCounterAvailability";
  auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_GetCounterAvailability);
  call.ctx = context;
  check(cuptiProfilerGetCounterAvailability(&call), name);  // gives only the size
  Image image(call.counterAvailabilityImageSize);
  call.pCounterAvailabilityImage = image.data();
  check(cuptiProfilerGetCounterAvailability(&call), name);
  return image;
}

static void weak_asan_init() __attribute__((weakref("__asan_init")));
static void weak_tsan_init() __attribute__((weakref("__tsan_init")));

/// CUPTI loads its profiler with RTLD_DEEPBIND, for which these sanitizers end the program.
inline bool is_sanitized() { return &weak_asan_init != nullptr || &weak_tsan_init != nullptr; }

/// Keeps CUPTI's profiler loaded.
class Profiler {
 public:
  Profiler() {
    if (is_sanitized()) throw Error{"CUPTI's profiler can't run under ASan or TSan"};
    auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Initialize);
    check(cuptiProfilerInitialize(&call), "cuptiProfilerInitialize");
  }

  ~Profiler() {
    auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_DeInitialize);
    cuptiProfilerDeInitialize(&call);
  }

  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  [[nodiscard]] MetricPlan plan_for(const Device& device, CUcontext context,
                                    const CountingPolicy& policy) const {
    require_support(device);
    auto chip = AKIN_DETAIL_CUPTI_PARAMETERS(Device_GetChipName);
    chip.deviceIndex = static_cast<std::size_t>(device.number);
    check(cuptiDeviceGetChipName(&chip), "cuptiDeviceGetChipName");
    MetricPlan plan{chip.pChipName, counter_availability(context), policy.sets};
    if (plan.replays() && !policy.may_replay()) {
      fail("gpu_traffic takes {} passes on this {}; to allow replay, set AKIN_GPU_FEATURES=gpu_sol",
           plan.passes(), chip.pChipName);
    }
    return plan;
  }
};

inline std::string without_counters(const std::exception& cause) {
  return std::string{"times and launch shapes only, since "} + cause.what();
}

}  // namespace akin::detail::cupti
