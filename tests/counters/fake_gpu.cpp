// A simulated GPU behind the functions of the CUDA driver and CUPTI; see fake_gpu.hpp.
#include "fake_gpu.hpp"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <array>
#include <chrono>
#include <cstring>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <thread>
#include <utility>

namespace fake_gpu {

Setup setup;

namespace {

using Guard = std::lock_guard<std::recursive_mutex>;

union Record {
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemset4 fill;
  CUpti_ActivityMemcpy5 copy;
};

struct Work {
  std::uint64_t serial;
  std::function<bool()> can_end;
  std::optional<Record> record;
};

struct Device {
  std::size_t resets = 0;
  std::array<char, 8> contexts{};
  std::vector<Work> running;
  double seconds = 0;  // of all work so far
  bool is_counting = false;
  bool replays = false;
  std::vector<Kernel> counted;
};

struct Event {
  Device* device;
  std::uint64_t serial;
  double seconds;
};

struct State {
  std::recursive_mutex lock;
  std::vector<std::string> calls;
  std::vector<std::string> faults;
  int resources = 0;
  CUpti_CallbackFunc callback = nullptr;
  void* subscriber = nullptr;
  std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> enabled;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::array<Device, 2> devices;
  std::deque<Event> events;
  std::uint64_t serial = 0;
  std::vector<Record> ended;
  bool is_capturing = false;
  bool capture_is_ruined = false;
  std::set<CUpti_ActivityKind> traced;
  Kernel decoded;
};
State& gpu = *new State;  // akin flushes at exit

thread_local Device* current = gpu.devices.data();
thread_local Device* before_push = nullptr;
thread_local bool is_in_callback = false;
thread_local bool has_relaxed_capture = false;

CUcontext context_of(Device& device) {
  return reinterpret_cast<CUcontext>(&device.contexts.at(device.resets));
}

Device& device_of(CUcontext context) {
  for (Device& device : gpu.devices) {
    if (context == context_of(device)) return device;
  }
  gpu.faults.emplace_back("use of a destroyed context");
  return *current;
}

Device& device_of(CUpti_RangeProfiler_Object* profiler) {
  return *reinterpret_cast<Device*>(profiler);
}

Event& event_of(CUevent event) { return *reinterpret_cast<Event*>(event); }

/// CUPTI supports no call to the driver in a callback but those that synchronise. Before 13.0
/// Update 1, turning tracing off there can deadlock too.
void check_place_of(std::string_view function) {
  const bool is_of_driver = function.substr(0, 5) != "cupti" && function != "cuCtxSynchronize";
  const bool can_deadlock = function == "cuptiActivityDisable" && setup.cupti_version < 130001;
  if (is_in_callback && (is_of_driver || can_deadlock)) {
    gpu.faults.push_back(std::string{function} + " in a callback");
  }
}

/// Notes the call, and does its work unless the test wants it to fail.
template <class Result, class Step>
Result serve(const char* function, Step work) {
  const Guard guard{gpu.lock};
  check_place_of(function);
  gpu.calls.emplace_back(function);
  const auto error = setup.errors.find(function);
  if (error != setup.errors.end()) return static_cast<Result>(error->second);
  work();
  return Result{};
}

template <class Parameters, class Step>
CUptiResult serve(const char* function, Parameters* call, std::size_t size, Step work) {
  if (call->structSize != size || call->pPriv != nullptr) return CUPTI_ERROR_INVALID_PARAMETER;
  return serve<CUptiResult>(function, work);
}

/// Returns whether all work up to `serial` has ended.
bool end_work(Device& device, std::uint64_t serial = UINT64_MAX) {
  const Guard guard{gpu.lock};
  std::vector<Work> left;
  for (Work& work : device.running) {
    if (work.serial > serial || !work.can_end()) {
      left.push_back(std::move(work));
    } else if (work.record) {
      gpu.ended.push_back(*work.record);
    }
  }
  device.running = std::move(left);
  return device.running.empty() || device.running.front().serial > serial;
}

/// Waits without a time limit.
void wait_until_idle(Device& device) {
  while (!end_work(device)) std::this_thread::sleep_for(std::chrono::microseconds{100});
  const Guard guard{gpu.lock};
  gpu.capture_is_ruined |= gpu.is_capturing;
}

template <class Activity>
Activity activity(CUpti_ActivityKind kind, std::uint32_t id, double seconds) {
  Activity record{};
  record.kind = kind;
  record.correlationId = id;
  record.start = 1000;
  record.end = 1000 + static_cast<std::uint64_t>(1e9 * seconds);
  return record;
}

void submit(const Record& record, CUpti_ActivityKind kind, const Kernel& work) {
  const bool is_traced = gpu.traced.count(kind) != 0 && !setup.omits_records;
  current->seconds += work.seconds;
  current->running.push_back(
      {++gpu.serial, work.can_end, is_traced ? std::optional{record} : std::nullopt});
}

void start_kernel(const Kernel& kernel, std::uint32_t id) {
  constexpr CUpti_ActivityKind kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  const Guard guard{gpu.lock};
  if (gpu.is_capturing) return;
  const bool is_replayed = current->is_counting && current->replays;
  gpu.calls.emplace_back(is_replayed ? "replayed launch" : "launch");
  if (current->is_counting) {
    // Tracing adds instructions to a kernel: on an H200, eight to each warp.
    Kernel& counted = current->counted.emplace_back(kernel);
    if (gpu.traced.count(kind) != 0) counted.metrics["smsp__inst_executed.sum"] *= 1.5;
  }
  Record record{activity<CUpti_ActivityKernel9>(kind, id, kernel.seconds)};
  record.kernel.gridX = record.kernel.gridY = record.kernel.gridZ = 2;
  record.kernel.blockX = record.kernel.blockY = record.kernel.blockZ = 4;
  submit(record, kind, kernel);
}

/// A user range lasts from its push to its pop, so it is longer than its kernels.
void decode(const Device& device) {
  const double idle_seconds = device.replays ? 0 : 70e-6;
  gpu.decoded = device.counted.empty() ? Kernel{} : device.counted.front();
  auto& metrics = gpu.decoded.metrics;
  for (std::size_t i = 1; i < device.counted.size(); ++i) {
    for (const auto& [name, value] : device.counted[i].metrics) metrics[name] += value;
  }
  metrics.emplace("gpu__time_duration.sum", 1e9 * (gpu.decoded.seconds + idle_seconds));
  metrics.emplace("tpc__cycles_elapsed.max", 2e9 * (gpu.decoded.seconds + idle_seconds));
  metrics.emplace("tpc__cycles_active.max", 2e9 * gpu.decoded.seconds);
}

void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId call, const void* data) {
  is_in_callback = true;
  gpu.callback(gpu.subscriber, domain, call, data);
  is_in_callback = false;
}

template <class Step>
void call_driver(CUpti_CallbackId call, const void* parameters, const char* symbol, Step work) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{CUPTI_API_ENTER,      "", parameters, &result, symbol,
                          context_of(*current), 1,  {},         0};
  bool is_watched = false;
  {
    const Guard guard{gpu.lock};
    data.correlationId = ++setup.last_id;
    is_watched = gpu.enabled.count({CUPTI_CB_DOMAIN_DRIVER_API, call}) != 0;
  }
  if (is_watched) call_back(CUPTI_CB_DOMAIN_DRIVER_API, call, &data);
  result = work(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  if (is_watched) call_back(CUPTI_CB_DOMAIN_DRIVER_API, call, &data);
}

/// All records share a buffer, so one running kernel holds all back. Force delivers it untimed.
void deliver(bool by_force) {
  for (Device& device : gpu.devices) {
    for (Work& work : device.running) {
      if (!work.record) continue;
      if (!by_force) return;
      gpu.ended.emplace_back(*std::exchange(work.record, std::nullopt)).kernel.end = 0;
    }
  }
  for (std::size_t done = 0; done < gpu.ended.size();) {
    std::uint8_t* buffer = nullptr;
    std::size_t size = 0;
    std::size_t most_records = 0;
    gpu.request(&buffer, &size, &most_records);
    const std::size_t count = std::min(gpu.ended.size() - done, size / sizeof(Record));
    std::memcpy(buffer, &gpu.ended[done], count * sizeof(Record));
    gpu.complete(nullptr, 0, buffer, size, count * sizeof(Record));
    done += count;
  }
  gpu.ended.clear();
}

}  // namespace

std::vector<std::string> take_calls() {
  const Guard guard{gpu.lock};
  return std::exchange(gpu.calls, {});
}

std::vector<std::string> faults() {
  const Guard guard{gpu.lock};
  return gpu.faults;
}

void use_device(int device) { current = &gpu.devices.at(static_cast<std::size_t>(device)); }

int resources_held() { return gpu.resources; }

void launch(const Kernel& kernel, CUpti_CallbackId call) {
  auto* const function = reinterpret_cast<CUfunction>(const_cast<char*>(kernel.symbol));
  const cuLaunchKernel_params plain{function, 2, 2, 2, 4, 4, 4, 0, nullptr, nullptr, nullptr};
  const CUlaunchConfig config{2, 2, 2, 4, 4, 4, 0, nullptr, nullptr, 0};
  const cuLaunchKernelEx_params extended{&config, function, nullptr, nullptr};
  const bool is_extended = call == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx ||
                           call == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz;
  const void* parameters = is_extended ? static_cast<const void*>(&extended) : &plain;
  call_driver(call, parameters, kernel.symbol, [&](std::uint32_t id) {
    if (setup.has_short_queues) wait_until_idle(*current);
    const auto result = serve<CUresult>("cuLaunchKernel", [] {});
    bool is_counted = false;
    {
      const Guard guard{gpu.lock};
      if (result == CUDA_SUCCESS) start_kernel(kernel, id);
      is_counted = current->is_counting;
      const bool is_cooperative = call == CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel;
      if (is_cooperative && setup.has_mps && setup.capability < 90 &&
          gpu.traced.count(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) != 0) {
        gpu.faults.emplace_back("a traced cooperative launch under MPS");
      }
      if (is_counted &&
          (setup.has_mps || (setup.has_green_streams && setup.cupti_version < 130300))) {
        gpu.faults.emplace_back("profiling where it is unsupported");
      }
    }
    if (is_counted && current->replays) wait_until_idle(*current);  // as all automatic ranges do
    if (is_counted) setup.during_replay();
    if (is_counted)
      std::this_thread::sleep_for(std::chrono::duration<double>{setup.replay_seconds});
    return result;
  });
}

void launch_graph(const std::vector<Kernel>& kernels) {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, nullptr, nullptr, [&](std::uint32_t id) {
    for (const Kernel& kernel : kernels) start_kernel(kernel, id);
    return CUDA_SUCCESS;
  });
}

void synchronize(const std::function<void()>& meanwhile) {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize, nullptr, nullptr, [&](std::uint32_t) {
    meanwhile();
    wait_until_idle(*current);
    return CUDA_SUCCESS;
  });
}

void copy_memory() {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuMemcpyHtoD_v2, nullptr, nullptr, [](std::uint32_t id) {
    return serve<CUresult>("copy", [&] {
      Record record{};
      record.copy = activity<CUpti_ActivityMemcpy5>(CUPTI_ACTIVITY_KIND_MEMCPY, id, 2e-3);
      submit(record, CUPTI_ACTIVITY_KIND_MEMCPY, {"", 2e-3, {}});
    });
  });
}

void fill_memory(double seconds) {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuMemsetD8Async, nullptr, nullptr, [&](std::uint32_t id) {
    return serve<CUresult>("fill", [&] {
      Record record{};
      record.fill = activity<CUpti_ActivityMemset4>(CUPTI_ACTIVITY_KIND_MEMSET, id, seconds);
      submit(record, CUPTI_ACTIVITY_KIND_MEMSET, {"", seconds, {}});
    });
  });
}

void hold_stream(const std::function<bool()>& until) {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamWaitValue32_v2, nullptr, nullptr, [&](std::uint32_t) {
    return serve<CUresult>("hold", [&] { current->running.push_back({++gpu.serial, until, {}}); });
  });
}

void begin_capture() {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, nullptr, nullptr, [](std::uint32_t) {
    gpu.is_capturing = true;
    return CUDA_SUCCESS;
  });
}

bool end_capture() {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, nullptr, nullptr, [](std::uint32_t) {
    gpu.is_capturing = false;
    return CUDA_SUCCESS;
  });
  return !gpu.capture_is_ruined;
}

void reset_device() {
  call_driver(CUPTI_DRIVER_TRACE_CBID_cuDevicePrimaryCtxReset_v2, nullptr, nullptr,
              [](std::uint32_t) {
                const CUpti_ResourceData data{context_of(*current), {}, nullptr};
                constexpr CUpti_CallbackId call = CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING;
                if (gpu.enabled.count({CUPTI_CB_DOMAIN_RESOURCE, call}) != 0) {
                  call_back(CUPTI_CB_DOMAIN_RESOURCE, call, &data);
                }
                current->running.clear();
                gpu.ended.clear();
                ++current->resets;
                return CUDA_SUCCESS;
              });
}

// The headers' declarations give these C linkage, whatever their namespace.
extern "C" {

#define DRIVER(function, parameters, ...)                   \
  CUresult function parameters {                            \
    return serve<CUresult>(__func__, [&] { __VA_ARGS__; }); \
  }
#define CUPTI(function, parameters, ...)                       \
  CUptiResult function parameters {                            \
    return serve<CUptiResult>(__func__, [&] { __VA_ARGS__; }); \
  }
#define PROFILER(function, type, ...)                                                      \
  CUptiResult function(CUpti_##type##_Params* call) {                                      \
    return serve(__func__, call, CUpti_##type##_Params_STRUCT_SIZE, [&] { __VA_ARGS__; }); \
  }
#define WAITING_PROFILER(function, type, ...)                                              \
  CUptiResult function(CUpti_##type##_Params* call) {                                      \
    Device& device = device_of(call->pRangeProfilerObject);                                \
    wait_until_idle(device);                                                               \
    return serve(__func__, call, CUpti_##type##_Params_STRUCT_SIZE, [&] { __VA_ARGS__; }); \
  }

DRIVER(cuInit, (unsigned), {})
DRIVER(cuDriverGetVersion, (int* version), *version = setup.driver_version)
DRIVER(cuGetErrorName, (CUresult, const char** name), *name = "CUDA_ERROR_MADE_UP")
DRIVER(cuDeviceGet, (CUdevice * device, int ordinal), *device = ordinal)
DRIVER(cuCtxGetDevice, (CUdevice * device),
       *device = static_cast<CUdevice>(current - gpu.devices.data()))
DRIVER(cuDeviceGetName, (char* name, int size, CUdevice),
       std::strncpy(name, "Fake GPU", static_cast<std::size_t>(size)))
DRIVER(cuDeviceGetAttribute, (int* value, CUdevice_attribute which, CUdevice),
       *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? setup.capability / 10
                : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? setup.capability % 10
                                                                        : int{setup.has_mps})
DRIVER(cuStreamGetGreenCtx, (CUstream, CUgreenCtx* green),
       *green = setup.has_green_streams ? reinterpret_cast<CUgreenCtx>(&gpu) : nullptr)
DRIVER(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode * mode),
       has_relaxed_capture = *mode == CU_STREAM_CAPTURE_MODE_RELAXED)
DRIVER(cuStreamIsCapturing, (CUstream, CUstreamCaptureStatus* status),
       *status = gpu.is_capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE)
DRIVER(cuCtxPushCurrent, (CUcontext pushed), ++gpu.resources;
       before_push = std::exchange(current, &device_of(pushed)))
DRIVER(cuCtxPopCurrent, (CUcontext*), --gpu.resources; current = before_push)
DRIVER(cuDevicePrimaryCtxRetain, (CUcontext * primary, CUdevice), *primary = context_of(*current);
       ++gpu.resources)
DRIVER(cuDevicePrimaryCtxRelease, (CUdevice), --gpu.resources)
DRIVER(cuEventCreate, (CUevent * event, unsigned),
       *event = reinterpret_cast<CUevent>(&gpu.events.emplace_back());
       ++gpu.resources)
DRIVER(cuEventDestroy, (CUevent), --gpu.resources)
DRIVER(cuCtxRecordEvent, (CUcontext context, CUevent event), Device& device = device_of(context);
       event_of(event) = Event({&device, gpu.serial, device.seconds});
       gpu.capture_is_ruined |= gpu.is_capturing)
DRIVER(cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent end),
       *milliseconds = static_cast<float>(1e3 * (event_of(end).seconds - event_of(start).seconds)))

CUresult cuEventQuery(CUevent event) {
  bool has_ended = false;
  const auto result = serve<CUresult>(__func__, [&] {
    gpu.capture_is_ruined |= gpu.is_capturing && !has_relaxed_capture;
    has_ended = end_work(*event_of(event).device, event_of(event).serial);
  });
  return result != CUDA_SUCCESS || has_ended ? result : CUDA_ERROR_NOT_READY;
}

CUresult cuCtxSynchronize() {
  wait_until_idle(*current);
  return serve<CUresult>(__func__, [] {});
}

CUPTI(cuptiGetVersion, (std::uint32_t * version), *version = setup.cupti_version)
CUPTI(cuptiSubscribe, (CUpti_SubscriberHandle * handle, CUpti_CallbackFunc callback, void* data),
      *handle = reinterpret_cast<CUpti_SubscriberHandle>(&gpu);
      gpu.callback = callback; gpu.subscriber = data; ++gpu.resources)
CUPTI(cuptiUnsubscribe, (CUpti_SubscriberHandle), gpu.enabled.clear(); --gpu.resources)
CUPTI(cuptiEnableCallback,
      (std::uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain, CUpti_CallbackId call),
      gpu.enabled.emplace(domain, call))
CUPTI(cuptiActivityRegisterCallbacks,
      (CUpti_BuffersCallbackRequestFunc request, CUpti_BuffersCallbackCompleteFunc complete),
      gpu.request = request;
      gpu.complete = complete)
CUPTI(cuptiActivityEnable, (CUpti_ActivityKind kind), gpu.traced.insert(kind))
CUPTI(cuptiActivityDisable, (CUpti_ActivityKind kind), gpu.traced.erase(kind))
CUPTI(cuptiActivityFlushAll, (std::uint32_t flag), deliver(flag != 0))
CUPTI(cuptiActivityGetNumDroppedRecords, (CUcontext, std::uint32_t, std::size_t* dropped),
      *dropped = setup.dropped_records)

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t used,
                                       CUpti_Activity** record) {
  auto* next =
      *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + sizeof(Record);
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

PROFILER(cuptiProfilerInitialize, Profiler_Initialize, ++gpu.resources)
PROFILER(cuptiProfilerDeInitialize, Profiler_DeInitialize, --gpu.resources)
PROFILER(cuptiProfilerDeviceSupported, Profiler_DeviceSupported, call->vGpu = setup.vgpu;
         call->wsl = setup.wsl;
         std::memcpy(&call->isSupported, &setup.verdict, sizeof setup.verdict);
         if (std::min(setup.vgpu, setup.wsl) != CUPTI_PROFILER_CONFIGURATION_SUPPORTED)
             call->isSupported = std::min(setup.vgpu, setup.wsl))
PROFILER(cuptiDeviceGetChipName, Device_GetChipName, call->pChipName = setup.chip)
PROFILER(cuptiProfilerGetCounterAvailability, Profiler_GetCounterAvailability, {})
PROFILER(cuptiRangeProfilerEnable, RangeProfiler_Enable,
         call->pRangeProfilerObject =
             reinterpret_cast<CUpti_RangeProfiler_Object*>(&device_of(call->ctx));
         ++gpu.resources)
WAITING_PROFILER(cuptiRangeProfilerDisable, RangeProfiler_Disable, device.is_counting = false;
                 --gpu.resources)
PROFILER(cuptiRangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize,
         call->counterDataSize = 16)
PROFILER(cuptiRangeProfilerCounterDataImageInitialize, RangeProfiler_CounterDataImage_Initialize,
         {})
PROFILER(cuptiRangeProfilerSetConfig, RangeProfiler_SetConfig,
         device_of(call->pRangeProfilerObject).replays = call->range == CUPTI_AutoRange)
WAITING_PROFILER(cuptiRangeProfilerStart, RangeProfiler_Start, device.is_counting = true;
                 device.counted.clear())
PROFILER(cuptiRangeProfilerPushRange, RangeProfiler_PushRange, {})
WAITING_PROFILER(cuptiRangeProfilerPopRange, RangeProfiler_PopRange, {})
WAITING_PROFILER(cuptiRangeProfilerStop, RangeProfiler_Stop, device.is_counting = false;
                 call->isAllPassSubmitted = 1)
PROFILER(cuptiRangeProfilerDecodeData, RangeProfiler_DecodeData,
         decode(device_of(call->pRangeProfilerObject));
         call->numOfRangeDropped = setup.dropped_ranges)
PROFILER(cuptiRangeProfilerGetCounterDataInfo, RangeProfiler_GetCounterDataInfo,
         call->numTotalRanges = 1)

CUptiResult cuptiProfilerHostEvaluateToGpuValues(
    CUpti_Profiler_Host_EvaluateToGpuValues_Params* call) {
  return serve(__func__, call, CUpti_Profiler_Host_EvaluateToGpuValues_Params_STRUCT_SIZE, [&] {
    for (std::size_t i = 0; i < call->numMetrics; ++i) {
      call->pMetricValues[i] =
          gpu.decoded.metrics.emplace(call->ppMetricNames[i], 50).first->second;
    }
  });
}

}  // extern "C"

}  // namespace fake_gpu
