// Waits for the GPU with a time limit, since a kernel may be waiting for the host in turn.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <future>
#include <memory>
#include <thread>
#include <utility>

#include <akin/detail/gpu/driver.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::cupti {

class Gpu;

struct Context {
  Context(CUcontext own_handle, Gpu& own_gpu) : handle{own_handle}, gpu{own_gpu} {}

  CUcontext handle;
  Gpu& gpu;
  std::atomic<bool> has_ended{false};
};

enum class Progress : std::uint8_t { done, running, failed };

/// Completes when all work that a context had been given so far, on any stream, has ended. Creating
/// one invalidates a stream capture, but waiting for one doesn't.
class ContextFence {
 public:
  ContextFence(const Driver& driver, std::shared_ptr<Context> context)
      : driver_{driver}, context_{std::move(context)} {
    CUresult result = CUDA_ERROR_NOT_SUPPORTED;
    if (driver.has("cuCtxRecordEvent")) {
      result = driver.outside_callback(context_->handle, [&] { return record_event(); });
    }
    is_placed_ = result == CUDA_SUCCESS;
    if (result == CUDA_ERROR_NOT_SUPPORTED) start_waiter();
  }

  ~ContextFence() {
    if (event_ == nullptr || context_->has_ended) return;
    try {
      driver_.outside_callback(context_->handle, [&] {
        driver_.call<decltype(cuEventDestroy)>(AKIN_DETAIL_CUDA_NAME(cuEventDestroy), event_);
      });
    } catch (const std::exception&) {  // the context's end frees it
    }
  }

  ContextFence(const ContextFence&) = delete;
  ContextFence& operator=(const ContextFence&) = delete;

  /// Waits for at most this long. If the work has failed, the error is left for the program to
  /// find.
  [[nodiscard]] Progress wait(double most_seconds) const {
    if (context_->has_ended) return Progress::done;
    if (waiter_.valid()) {
      const auto status = waiter_.wait_for(std::chrono::duration<double>{most_seconds});
      return status == std::future_status::ready ? waiter_.get().progress : Progress::running;
    }
    if (!is_placed_) return Progress::failed;
    return driver_.outside_callback(context_->handle, [&] {
      const auto query = driver_.find<decltype(cuEventQuery)>("cuEventQuery");
      const Stopwatch stopwatch;
      while (!context_->has_ended) {
        const CUresult result = query(event_);
        if (result == CUDA_SUCCESS) break;
        if (result != CUDA_ERROR_NOT_READY) return Progress::failed;
        if (stopwatch.seconds() >= most_seconds) return Progress::running;
        const double pause_seconds = std::min(stopwatch.seconds() / 16, 1e-3);
        std::this_thread::sleep_for(std::chrono::duration<double>{pause_seconds});
      }
      return Progress::done;
    });
  }

  /// The time between two fences, both of which must be complete.
  [[nodiscard]] double seconds_since(const ContextFence& earlier) const {
    if (waiter_.valid()) return waiter_.get().seconds;
    float milliseconds = 0;
    driver_.outside_callback(context_->handle, [&] {
      driver_.call<decltype(cuEventElapsedTime)>(AKIN_DETAIL_CUDA_NAME(cuEventElapsedTime),
                                                 &milliseconds, earlier.event_, event_);
    });
    return 1e-3 * milliseconds;
  }

 private:
  struct Wait {
    Progress progress;
    double seconds;
  };

  CUresult record_event() {
    const CUresult result = driver_.find<decltype(cuEventCreate)>("cuEventCreate")(&event_, 0);
    if (result != CUDA_SUCCESS) return result;
    return driver_.find<decltype(cuCtxRecordEvent)>("cuCtxRecordEvent")(context_->handle, event_);
  }

  /// A driver for CUDA 12.4 or earlier has no context events. There a detached thread synchronises,
  /// so that the caller can stop waiting for it.
  void start_waiter() {
    std::packaged_task<Wait()> task{[driver = driver_, handle = context_->handle] {
      const Stopwatch stopwatch;
      const auto synchronize = driver.find<decltype(cuCtxSynchronize)>("cuCtxSynchronize");
      const bool is_done = driver.outside_callback(handle, synchronize) == CUDA_SUCCESS;
      return Wait{is_done ? Progress::done : Progress::failed, stopwatch.seconds()};
    }};
    waiter_ = task.get_future();
    std::thread{std::move(task)}.detach();
  }

  const Driver& driver_;
  std::shared_ptr<Context> context_;
  CUevent event_ = nullptr;
  bool is_placed_ = false;
  std::shared_future<Wait> waiter_;
};

}  // namespace akin::detail::cupti
