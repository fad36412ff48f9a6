// Subscribes to CUPTI's Callback and Activity APIs, which report the program's driver calls and
// when its kernels ran.
#pragma once

#include <cupti.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/gpu/driver.hpp>
#include <akin/detail/gpu/driver_calls.hpp>
#include <akin/detail/gpu/errors.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail::cupti {

/// Records of CUPTI_ACTIVITY_KIND_KERNEL would make kernels run one at a time.
inline constexpr CUpti_ActivityKind kernel_records = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
inline constexpr std::array record_kinds{kernel_records, CUPTI_ACTIVITY_KIND_MEMSET,
                                         CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2};

/// When a kernel, a copy or a fill ran, in nanoseconds.
struct ActivityRecord {
  std::uint32_t id;  // CUPTI's correlation id, which is that of the program's call
  std::uint64_t start;
  std::uint64_t end;
  std::optional<Shape> shape;  // only for a kernel
};

/// Reads one of CUPTI's records. Their later versions only add fields at the end, so these casts
/// stay valid.
inline std::optional<ActivityRecord> record_of(const CUpti_Activity& activity) {
  const auto timed = [](const auto& any) {
    return ActivityRecord{any.correlationId, any.start, any.end, {}};
  };
  switch (activity.kind) {
    case kernel_records: {
      const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(activity);
      ActivityRecord record = timed(kernel);
      record.shape = {1.0 * kernel.gridX * kernel.gridY * kernel.gridZ,
                      1.0 * kernel.blockX * kernel.blockY * kernel.blockZ};
      return record;
    }
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return timed(reinterpret_cast<const CUpti_ActivityMemset4&>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return timed(reinterpret_cast<const CUpti_ActivityMemcpy5&>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return timed(reinterpret_cast<const CUpti_ActivityMemcpyPtoP4&>(activity));
    default:
      return std::nullopt;
  }
}

/// Turns kernel tracing off while it lives, since tracing adds instructions that the counters would
/// count. Before CUDA 13.0 Update 1, turning it off can deadlock, so that is done outside the
/// callback and with the launch lock held exclusively.
class PausedTracing {
 public:
  PausedTracing(const Driver& driver, CUcontext context) {
    driver.outside_callback(
        context, [] { check(cuptiActivityDisable(kernel_records), "cuptiActivityDisable"); });
  }

  ~PausedTracing() { cuptiActivityEnable(kernel_records); }
  PausedTracing(const PausedTracing&) = delete;
  PausedTracing& operator=(const PausedTracing&) = delete;
};

/// Receives what CUPTI reports. Activity records come late, and on any thread.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_call(Role /*role*/, CUpti_CallbackId /*call*/,
                       const CUpti_CallbackData& /*data*/) noexcept {}
  virtual void on_context_end(CUcontext /*context*/) noexcept {}
  virtual void on_record(const ActivityRecord& /*record*/) noexcept {}
  virtual void on_lost_records() noexcept {}
};

/// Throws if the program runs under one of NVIDIA's tools. They subscribe only when CUDA starts,
/// which may be after akin's first scope, and CUPTI would then refuse them.
inline void require_no_other_tool() {
  for (const char* variable : {"NV_NSIGHT_INJECTION_TRANSPORT_TYPE", "NSYS_PROFILING_SESSION_ID",
                               "CUDA_INJECTION64_PATH"}) {
    if (environment(variable).empty()) continue;
    fail("{} ({} is set)", cause_of(CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED), variable);
  }
}

/// A process has at most one subscription.
class Subscription {
 public:
  explicit Subscription(Listener& listener) : listener_{listener} {
    require_no_other_tool();
    CUpti_SubscriberHandle handle = nullptr;
    check(cuptiSubscribe(&handle, pass_on_call, this), "cuptiSubscribe");
    subscriber_.reset(handle);
    current = this;
    check(cuptiActivityRegisterCallbacks(provide_buffer, take_buffer),
          "cuptiActivityRegisterCallbacks");
    for (const CUpti_ActivityKind kind : record_kinds) {
      check(cuptiActivityEnable(kind), "cuptiActivityEnable");
    }
    enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    enable(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
    for (CUpti_CallbackId call = 0; call < roles_.size(); ++call) {
      const char* name = nullptr;
      if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, call, &name) != CUPTI_SUCCESS) continue;
      roles_[call] = role_of(name != nullptr ? name : "");
      if (roles_[call] != Role::none) enable(CUPTI_CB_DOMAIN_DRIVER_API, call);
    }
  }

  static bool exists() { return current != nullptr; }

  /// Delivers the buffers in which every kernel has ended or, if forced, all buffers.
  static void flush(bool by_force) {
    check(cuptiActivityFlushAll(by_force ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0),
          "cuptiActivityFlushAll");
  }

 private:
  struct Release {
    void operator()(CUpti_SubscriberHandle handle) const noexcept {
      for (const CUpti_ActivityKind kind : record_kinds) cuptiActivityDisable(kind);
      cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
      current = nullptr;
      cuptiUnsubscribe(handle);
    }
  };

  void enable(CUpti_CallbackDomain domain, CUpti_CallbackId call) {
    check(cuptiEnableCallback(1, subscriber_.get(), domain, call), "cuptiEnableCallback");
  }

  static void pass_on_call(void* subscription, CUpti_CallbackDomain domain, CUpti_CallbackId call,
                           const void* data) noexcept {
    const auto& self = *static_cast<const Subscription*>(subscription);
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      self.listener_.on_context_end(static_cast<const CUpti_ResourceData*>(data)->context);
    } else if (domain == CUPTI_CB_DOMAIN_STATE) {
      self.listener_.on_lost_records();  // CUPTI has shut itself down
    } else if (domain == CUPTI_CB_DOMAIN_DRIVER_API && call < self.roles_.size()) {
      self.listener_.on_call(self.roles_[call], call,
                             *static_cast<const CUpti_CallbackData*>(data));
    }
  }

  static void provide_buffer(std::uint8_t** buffer, std::size_t* size,
                             std::size_t* most_records) noexcept {
    constexpr std::size_t buffer_size = std::size_t{1} << 20U;
    const InsideAkin inside;
    *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_size));
    *size = *buffer != nullptr ? buffer_size : 0;
    *most_records = 0;  // as many as fit
  }

  static void take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) noexcept {
    const InsideAkin inside;
    if (const Subscription* self = current) {
      CUpti_Activity* activity = nullptr;
      while (cuptiActivityGetNextRecord(buffer, used, &activity) == CUPTI_SUCCESS) {
        if (const auto record = record_of(*activity)) self->listener_.on_record(*record);
      }
      std::size_t dropped = 0;
      cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
      if (dropped > 0) self->listener_.on_lost_records();
    }
    std::free(buffer);
  }

  static inline std::atomic<const Subscription*> current{nullptr};  // for the buffers' callbacks

  Listener& listener_;
  std::array<Role, CUPTI_DRIVER_TRACE_CBID_SIZE> roles_{};
  std::unique_ptr<CUpti_Subscriber_st, Release> subscriber_;
};

}  // namespace akin::detail::cupti
