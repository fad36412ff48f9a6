// Classifies the program's calls to the CUDA driver. Calls to the CUDA runtime end up as these.
#pragma once

#include <cupti.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <akin/detail/support/text.hpp>

namespace akin::detail::cupti {

/// What a driver call does, as far as it matters to akin.
enum class Role : std::uint8_t {
  none,
  launch,
  graph_launch,  // or any other call that may start several kernels
  wait,
  copy,         // or fill
  allocate,     // or free
  hold_stream,  // until an event, a value in memory or a host function releases it
  end_context,
  begin_capture,
  end_capture,
};

inline bool gives_work(Role role) {
  return role == Role::launch || role == Role::graph_launch || role == Role::copy;
}

/// Classifies a call by its name, since each toolkit adds new versions of the calls.
inline Role role_of(std::string_view name) {
  const std::string_view call = name.substr(0, name.find('_'));
  if (call == "cuLaunchKernel" || call == "cuLaunchKernelEx" ||
      call == "cuLaunchCooperativeKernel") {
    return Role::launch;
  }
  if (call == "cuGraphLaunch" || call == "cuLaunchCooperativeKernelMultiDevice") {
    return Role::graph_launch;
  }
  if (starts_with(call, "cuStreamBeginCapture")) return Role::begin_capture;
  if (call == "cuStreamEndCapture") return Role::end_capture;
  if (call == "cuCtxDestroy" || call == "cuDevicePrimaryCtxReset") return Role::end_context;
  if (starts_with(call, "cuMemcpy") || starts_with(call, "cuMemset")) return Role::copy;
  if (starts_with(call, "cuMemAlloc") || starts_with(call, "cuMemFree")) return Role::allocate;
  for (const char* prefix : {"cuStreamWait", "cuStreamBatchMemOp", "cuStreamAddCallback",
                             "cuLaunchHostFunc", "cuWaitExternalSemaphores"}) {
    if (starts_with(call, prefix)) return Role::hold_stream;
  }
  return ends_with(call, "Synchronize") || ends_with(call, "Query") ? Role::wait : Role::none;
}

/// The size of a launch.
struct Shape {
  double blocks = 0;
  double threads_per_block = 0;
};

struct Launch {
  CUfunction function = nullptr;  // null for a version of the call that akin doesn't know
  CUstream stream = nullptr;
  Shape shape;
  bool is_cooperative = false;
};

inline bool is_cooperative(const CUlaunchConfig& config) {
  return std::any_of(config.attrs, config.attrs + config.numAttrs, [](const auto& attribute) {
    return attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && attribute.value.cooperative != 0;
  });
}

inline Launch launch_of(CUpti_CallbackId call, const void* parameters) {
  const auto per_thread = [](Launch launch) {
    if (launch.stream == nullptr) launch.stream = CU_STREAM_PER_THREAD;
    return launch;
  };
  const auto described_by = [](CUfunction function, const auto* p) {
    if (p == nullptr) return Launch{};
    return Launch{function,
                  p->hStream,
                  {1.0 * p->gridDimX * p->gridDimY * p->gridDimZ,
                   1.0 * p->blockDimX * p->blockDimY * p->blockDimZ}};
  };
  const auto plain = [&](const auto* p) { return described_by(p->f, p); };
  const auto cooperative = [&](const auto* p) {
    Launch launch = plain(p);
    launch.is_cooperative = true;
    return launch;
  };
  const auto extended = [&](const auto* p) {
    Launch launch = described_by(p->f, p->config);
    launch.is_cooperative = p->config != nullptr && is_cooperative(*p->config);
    return launch;
  };
  switch (call) {
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel:
      return plain(static_cast<const cuLaunchKernel_params*>(parameters));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz:
      return per_thread(plain(static_cast<const cuLaunchKernel_ptsz_params*>(parameters)));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx:
      return extended(static_cast<const cuLaunchKernelEx_params*>(parameters));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz:
      return per_thread(extended(static_cast<const cuLaunchKernelEx_ptsz_params*>(parameters)));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel:
      return cooperative(static_cast<const cuLaunchCooperativeKernel_params*>(parameters));
    case CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz:
      return per_thread(
          cooperative(static_cast<const cuLaunchCooperativeKernel_ptsz_params*>(parameters)));
    default:
      return {};
  }
}

/// Whether a kernel is one of NCCL or NVSHMEM. It waits for its peers, so it can neither run alone
/// nor be replayed.
inline bool is_collective(const char* symbol) {
  const std::string_view name = symbol != nullptr ? symbol : "";
  return name.find("nccl") != name.npos || name.find("nvshmem") != name.npos;
}

/// Whether cuStreamEndCapture has ended the capture. It does so even if the capture failed, but not
/// if the call itself was invalid.
inline bool has_ended_capture(CUresult result) {
  return result == CUDA_SUCCESS || result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
         result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
}

}  // namespace akin::detail::cupti
