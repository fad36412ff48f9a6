// The few calls that akin makes to the CUDA driver.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <future>
#include <memory>
#include <string>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>

/// The name to look up for a driver function. cuda.h defines the plain name as a macro for its
/// latest version.
#define AKIN_DETAIL_CUDA_NAME(function) AKIN_DETAIL_CUDA_QUOTED(function)
#define AKIN_DETAIL_CUDA_QUOTED(function) #function

namespace akin::detail::cupti {

/// The driver is loaded with `dlopen`, since a program that linked it couldn't start on a machine
/// without one.
class Driver {
 public:
  /// CUPTI must not be called unless this succeeds: that of CUDA 13.2 crashes without a driver.
  Driver() {
    if (library_ == nullptr) {
      fail("there is no NVIDIA driver ({}); run on a GPU node, or in a container with --gpus",
           dlerror());
    }
    call<decltype(cuDriverGetVersion)>("cuDriverGetVersion", &version_);
    if (version_ / 1000 >= CUDA_VERSION / 1000) return;
    fail("the NVIDIA driver is for CUDA {}, and this program was built with {}; update the driver",
         version_ / 1000, CUDA_VERSION / 1000);
  }

  /// The driver's CUDA version, encoded like CUDA_VERSION.
  [[nodiscard]] int version() const { return version_; }

  /// Initialises CUDA and returns device 0. Afterwards, the process can't fork a child that uses
  /// CUDA.
  [[nodiscard]] CUdevice first_device() const {
    const CUresult result = find<decltype(cuInit)>("cuInit")(0);
    if (result == CUDA_ERROR_NO_DEVICE) {
      throw Error{"the driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES"};
    }
    check(result, "cuInit");
    CUdevice device = 0;
    call<decltype(cuDeviceGet)>("cuDeviceGet", &device, 0);
    return device;
  }

  [[nodiscard]] CUdevice current_device() const {
    CUdevice device = 0;
    call<decltype(cuCtxGetDevice)>("cuCtxGetDevice", &device);
    return device;
  }

  [[nodiscard]] std::string name_of(CUdevice device) const {
    std::array<char, 256> name{};
    call<decltype(cuDeviceGetName)>("cuDeviceGetName", name.data(), int{name.size() - 1}, device);
    return name.data();
  }

  [[nodiscard]] int attribute_of(CUdevice device, CUdevice_attribute which) const {
    int value = 0;
    call<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute", &value, which, device);
    return value;
  }

  [[nodiscard]] bool is_of_green_context(CUstream stream) const {
    if (!has("cuStreamGetGreenCtx")) return false;
    CUgreenCtx green = nullptr;
    find<decltype(cuStreamGetGreenCtx)>("cuStreamGetGreenCtx")(stream, &green);
    return green != nullptr;
  }

  [[nodiscard]] bool may_be_capturing(CUstream stream) const {
    CUstreamCaptureStatus status{};
    const auto ask = find<decltype(cuStreamIsCapturing)>("cuStreamIsCapturing");
    return ask(stream, &status) != CUDA_SUCCESS || status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  /// Runs `step` on another thread, on which `context` is current, and waits for it. Inside a
  /// callback, CUPTI supports no driver calls but those that synchronise, and these have no time
  /// limit.
  template <class Step>
  auto outside_callback(CUcontext context, Step step) const {
    const auto on_its_thread = [&] {
      const InsideAkin inside;
      // Otherwise even a query would invalidate a stream capture on any other thread.
      CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
      call<decltype(cuThreadExchangeStreamCaptureMode)>("cuThreadExchangeStreamCaptureMode", &mode);
      const Current current{*this, context};
      return step();
    };
    return std::async(std::launch::async, on_its_thread).get();
  }

  template <class Use>
  void in_primary_context(CUdevice device, Use use) const {
    const auto release = find<decltype(cuDevicePrimaryCtxRelease)>("cuDevicePrimaryCtxRelease_v2");
    CUcontext context = nullptr;
    call<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain", &context, device);
    const auto let_go = [&](CUcontext /*context*/) { release(device); };
    const std::unique_ptr<CUctx_st, decltype(let_go)> retained{context, let_go};
    const Current current{*this, context};
    use(context);
  }

  [[nodiscard]] bool has(const char* name) const { return dlsym(library_, name) != nullptr; }

  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) fail("the NVIDIA driver is too old to have {}; update it", name);
    return reinterpret_cast<Function*>(address);
  }

  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    check(find<Function>(name)(arguments...), name);
  }

 private:
  struct Current {
    Current(const Driver& driver, CUcontext context)
        : pop{driver.find<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2")},
          is_set{driver.find<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2")(context) ==
                 CUDA_SUCCESS} {}
    ~Current() {
      CUcontext popped = nullptr;
      if (is_set) pop(&popped);
    }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

    decltype(cuCtxPopCurrent)* pop;
    bool is_set;
  };

  void check(CUresult result, const char* call) const {
    if (result == CUDA_SUCCESS) return;
    if (result == CUDA_ERROR_STUB_LIBRARY) {
      throw Error{
          "there is no NVIDIA driver, only the toolkit's stub; take it off the library path"};
    }
    const char* name = nullptr;
    find<decltype(cuGetErrorName)>("cuGetErrorName")(result, &name);
    fail("the NVIDIA driver doesn't work ({}: {}, error {}); check nvidia-smi", call,
         name != nullptr ? name : "unknown", static_cast<int>(result));
  }

  void* library_ = dlopen("libcuda.so.1", RTLD_LAZY);  // never closed: it starts threads
  int version_ = 0;
};

}  // namespace akin::detail::cupti
