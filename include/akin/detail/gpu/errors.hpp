// CUPTI's errors, each with its cause and cure.
#pragma once

#include <cupti_result.h>

#include <string>

#include <akin/detail/support/format.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::cupti {

// The headers of CUDA 12.6 lack these.
inline constexpr auto mig_not_supported = static_cast<CUptiResult>(43);
inline constexpr auto sli_not_supported = static_cast<CUptiResult>(44);
inline constexpr auto wsl_not_supported = static_cast<CUptiResult>(45);

/// Returns an empty string for an error of no known cause.
inline std::string cause_of(CUptiResult result) {
  switch (static_cast<int>(result)) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      return "the driver keeps GPU counters for administrators; load the nvidia module with "
             "NVreg_RestrictProfilingToAdminUsers=0, or run with CAP_SYS_ADMIN";
    case CUPTI_ERROR_HARDWARE_BUSY:
      return "another process holds the GPU's counters; if it is DCGM, run `dcgmi profile --pause`";
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
      return "CUPTI serves one tool at a time, and another has it, such as Nsight, cuda-gdb or "
             "PyTorch's profiler; run without that tool";
    case CUPTI_ERROR_NOT_INITIALIZED:
      return "CUPTI can't reach the driver; check with nvidia-smi that there is a GPU, and that "
             "its driver is as new as the toolkit";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
      return "this virtual GPU has no counters; have the whole GPU passed through";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      return "profiling is off for this virtual GPU; the host's administrator can turn it on";
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
      return "confidential computing hides the counters; switch the GPU out of that mode";
    case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
      return "a crypto-mining (CMP) card can't be profiled; use another GPU";
    case mig_not_supported:
      return "this MIG instance can't be profiled; use a whole GPU";
    case sli_not_supported:
      return "GPUs that are linked by SLI can't be profiled; turn SLI off";
    case wsl_not_supported:
      return "this WSL can't be profiled; update Windows and its driver, or run on Linux itself";
    default:
      return {};
  }
}

/// Another process holds the counters. It is the only refusal that may be temporary.
struct CountersBusy : Error {
  using Error::Error;
};

[[noreturn]] inline void fail_with(CUptiResult result, const char* call) {
  const char* name = "unknown";
  cuptiGetResultString(result, &name);
  const std::string facts = fmt::format("{}: {}, error {}", call, name, static_cast<int>(result));
  const std::string cause = cause_of(result);
  const std::string message = cause.empty() ? facts : fmt::format("{} ({})", cause, facts);
  if (result == CUPTI_ERROR_HARDWARE_BUSY) throw CountersBusy{message};
  throw Error{message};
}

inline void check(CUptiResult result, const char* call) {
  if (result != CUPTI_SUCCESS) fail_with(result, call);
}

}  // namespace akin::detail::cupti
