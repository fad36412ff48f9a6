// CUPTI's Callback and Activity APIs: what the program calls, and when its kernels ran.
#pragma once

#include <cupti.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include <akin/detail/collect/environment.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/gpu/driver.hpp>
#include <akin/detail/gpu/driver_calls.hpp>
#include <akin/detail/gpu/errors.hpp>

namespace akin::detail::cupti {

/// The plain kind of kernel record would make kernels run one at a time.
inline constexpr CUpti_ActivityKind kernel_records = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
inline constexpr std::array record_kinds{kernel_records, CUPTI_ACTIVITY_KIND_MEMSET,
                                         CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2};

/// When a kernel, a copy or a fill ran.
struct Record {
  std::uint32_t id;  // CUPTI's correlation id, which is that of the program's call
  std::uint64_t start;
  std::uint64_t end;
  std::optional<Shape> shape;  // of a kernel
};

/// Later versions of these records only add to their ends.
inline std::optional<Record> record_of(const CUpti_Activity& activity) {
  const auto timed = [](const auto& any) {
    return Record{any.correlationId, any.start, any.end, {}};
  };
  switch (activity.kind) {
    case kernel_records: {
      const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(activity);
      Record record = timed(kernel);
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

/// Tracing adds instructions to a kernel, which its counters would count. Before CUDA 13.0 Update
/// 1, turning it off can deadlock, so that is done outside the callback and with the gate held
/// whole.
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

/// Records come late and on any thread.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_call(Role /*role*/, CUpti_CallbackId /*call*/,
                       const CUpti_CallbackData& /*data*/) noexcept {}
  virtual void on_context_end(CUcontext /*context*/) noexcept {}
  virtual void on_record(const Record& /*record*/) noexcept {}
  virtual void on_lost_records() noexcept {}
};

/// NVIDIA's tools subscribe only when CUDA starts, which may be after akin's first scope. They
/// would then be the ones to be refused.
inline void give_way_to_other_tools() {
  for (const char* variable : {"NV_NSIGHT_INJECTION_TRANSPORT_TYPE", "NSYS_PROFILING_SESSION_ID",
                               "CUDA_INJECTION64_PATH"}) {
    if (environment(variable).empty()) continue;
    fail("{} ({} is set)", cause_of(CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED), variable);
  }
}

/// A process has one at most.
class Subscription {
 public:
  explicit Subscription(Listener& listener) : listener_{listener} {
    give_way_to_other_tools();
    CUpti_SubscriberHandle handle = nullptr;
    check(cuptiSubscribe(&handle, pass_on_call, this), "cuptiSubscribe");
    subscriber_.reset(handle);
    current = this;
    check(cuptiActivityRegisterCallbacks(lend_buffer, take_buffer),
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

  /// Delivers the buffers in which every kernel has ended, or by force all buffers.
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

  static void lend_buffer(std::uint8_t** buffer, std::size_t* size,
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

  static inline std::atomic<const Subscription*> current{nullptr};  // buffers come without a hint

  Listener& listener_;
  std::array<Role, CUPTI_DRIVER_TRACE_CBID_SIZE> roles_{};
  std::unique_ptr<CUpti_Subscriber_st, Release> subscriber_;
};

}  // namespace akin::detail::cupti
