// A GPU with three kernels whose behaviour is known. They are written in PTX, which any driver
// compiles, so the command needs no CUDA compiler.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <akin/detail/gpu/driver.hpp>

namespace akin::check {

inline constexpr const char* gpu_kernels = R"(
.version 6.4
.target sm_70
.address_size 64

.visible .entry nothing(.param .u64 unused) { ret; }

// Each thread adds 1 to its own word.
.visible .entry increment(.param .u64 words) {
  .reg .u32 block, size, thread, value;
  .reg .u64 base, address;
  ld.param.u64 base, [words];
  cvta.to.global.u64 base, base;
  mov.u32 block, %ctaid.x;
  mov.u32 size, %ntid.x;
  mov.u32 thread, %tid.x;
  mad.lo.u32 thread, block, size, thread;
  mad.wide.u32 address, thread, 4, base;
  ld.global.u32 value, [address];
  add.u32 value, value, 1;
  st.global.u32 [address], value;
  ret;
}

// Waits until a word is no longer 0. It gives up after 5 s, and then sets the word after it.
.visible .entry wait_for(.param .u64 flag) {
  .reg .u32 value;
  .reg .u64 address, now, deadline;
  .reg .pred is_set, is_early;
  ld.param.u64 address, [flag];
  mov.u64 deadline, %globaltimer;
  add.u64 deadline, deadline, 5000000000;
again:
  ld.volatile.u32 value, [address];
  setp.ne.u32 is_set, value, 0;
  @is_set ret;
  mov.u64 now, %globaltimer;
  setp.lt.u64 is_early, now, deadline;
  @is_early bra again;
  st.volatile.u32 [address + 4], 1;
  ret;
}
)";

#define AKIN_CHECK_CALL(function, ...) \
  driver_.call<decltype(function)>(AKIN_DETAIL_CUDA_NAME(function), __VA_ARGS__)

/// Nothing is freed, since a trial's process ends with it.
class Gpu {
 public:
  static constexpr unsigned block_size = 256;
  static constexpr unsigned words = 1U << 26U;  // Several times the size of any GPU's cache.

  Gpu() { open(); }

  void use_on_this_thread() const { AKIN_CHECK_CALL(cuCtxSetCurrent, context_); }

  void reset() {
    AKIN_CHECK_CALL(cuDevicePrimaryCtxReset, device_);
    open();
  }

  [[nodiscard]] CUstream new_stream() const {
    CUstream stream = nullptr;
    AKIN_CHECK_CALL(cuStreamCreate, &stream, unsigned{CU_STREAM_NON_BLOCKING});
    return stream;
  }

  [[nodiscard]] CUdeviceptr new_array() const {
    CUdeviceptr array = 0;
    AKIN_CHECK_CALL(cuMemAlloc, &array, bytes);
    fill(array, nullptr);
    wait();
    return array;
  }

  /// Two words of zero that both the host and the GPU see.
  [[nodiscard]] volatile std::uint32_t* new_flags() const {
    void* memory = nullptr;
    AKIN_CHECK_CALL(cuMemHostAlloc, &memory, 2 * sizeof(std::uint32_t),
                    unsigned{CU_MEMHOSTALLOC_DEVICEMAP});
    auto* flags = static_cast<std::uint32_t*>(memory);
    flags[0] = flags[1] = 0;
    return flags;
  }

  void fill(CUdeviceptr array, CUstream stream) const {
    AKIN_CHECK_CALL(cuMemsetD32Async, array, 0U, std::size_t{words}, stream);
  }

  void increment(CUdeviceptr array, CUstream stream) const {
    launch(increment_, words / block_size, block_size, array, stream);
  }

  void do_nothing(CUstream stream) const {
    launch(nothing_, words / block_size, block_size, 0, stream);
  }

  void wait_for(const volatile std::uint32_t* flags, CUstream stream) const {
    launch(wait_for_, 1, 1, reinterpret_cast<CUdeviceptr>(flags), stream);
  }

  void wait(CUstream stream) const { AKIN_CHECK_CALL(cuStreamSynchronize, stream); }
  void wait() const { driver_.call<decltype(cuCtxSynchronize)>("cuCtxSynchronize"); }

  /// The GPU's time for the work that `submit` adds to the stream, as CUDA's events measure it.
  template <class Submit>
  [[nodiscard]] double seconds_of(CUstream stream, Submit submit) const {
    std::array<CUevent, 2> events{};
    for (CUevent& event : events) AKIN_CHECK_CALL(cuEventCreate, &event, 0U);
    AKIN_CHECK_CALL(cuEventRecord, events[0], stream);
    submit();
    AKIN_CHECK_CALL(cuEventRecord, events[1], stream);
    wait(stream);
    float milliseconds = 0;
    driver_.call<decltype(cuEventElapsedTime)>("cuEventElapsedTime", &milliseconds, events[0],
                                               events[1]);
    return 1e-3 * milliseconds;
  }

  template <class Submit>
  [[nodiscard]] CUgraphExec captured(CUstream stream, Submit submit) const {
    AKIN_CHECK_CALL(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    submit();
    CUgraph graph = nullptr;
    AKIN_CHECK_CALL(cuStreamEndCapture, stream, &graph);
    CUgraphExec executable = nullptr;
    AKIN_CHECK_CALL(cuGraphInstantiateWithFlags, &executable, graph, 0ULL);
    return executable;
  }

  void launch(CUgraphExec graph, CUstream stream) const {
    AKIN_CHECK_CALL(cuGraphLaunch, graph, stream);
  }

  /// The number of the array's words that differ from `value`.
  [[nodiscard]] double words_unlike(CUdeviceptr array, std::uint32_t value) const {
    wait();
    std::vector<std::uint32_t> copy(words);
    AKIN_CHECK_CALL(cuMemcpyDtoH, static_cast<void*>(copy.data()), array, bytes);
    return static_cast<double>(words - std::count(copy.begin(), copy.end(), value));
  }

 private:
  static constexpr std::size_t bytes = sizeof(std::uint32_t) * words;

  void open() {
    AKIN_CHECK_CALL(cuDevicePrimaryCtxRetain, &context_, device_);
    use_on_this_thread();
    CUmodule module = nullptr;
    AKIN_CHECK_CALL(cuModuleLoadData, &module, static_cast<const void*>(gpu_kernels));
    AKIN_CHECK_CALL(cuModuleGetFunction, &nothing_, module, "nothing");
    AKIN_CHECK_CALL(cuModuleGetFunction, &increment_, module, "increment");
    AKIN_CHECK_CALL(cuModuleGetFunction, &wait_for_, module, "wait_for");
  }

  void launch(CUfunction function, unsigned blocks, unsigned threads, CUdeviceptr argument,
              CUstream stream) const {
    void* arguments = &argument;
    AKIN_CHECK_CALL(cuLaunchKernel, function, blocks, 1U, 1U, threads, 1U, 1U, 0U, stream,
                    &arguments, nullptr);
  }

  detail::cupti::Driver driver_;
  CUdevice device_ = driver_.first_device();
  CUcontext context_ = nullptr;
  CUfunction nothing_ = nullptr;
  CUfunction increment_ = nullptr;
  CUfunction wait_for_ = nullptr;
};

#undef AKIN_CHECK_CALL

}  // namespace akin::check
