// The GPUs and CUDA contexts that scopes have launched on.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/gpu/counted_launch.hpp>
#include <akin/detail/gpu/device_plan.hpp>
#include <akin/detail/gpu/range.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/model/origin.hpp>

namespace akin::detail::cupti {

class Gpu {
 public:
  explicit Gpu(Device own_device) : device{std::move(own_device)} {}

  [[nodiscard]] bool may_count() const { return age_.seconds() >= next_try_; }
  void give_up() { next_try_ = std::numeric_limits<double>::max(); }

  /// Pauses counting on this GPU. Each pause is `growth` times the one before it.
  void back_off(double least_seconds, double growth) {
    pause_ = std::max(least_seconds, growth * pause_);
    next_try_ = std::max(next_try_.load(), age_.seconds() + pause_);
  }

  /// The launch whose range is open, or null.
  [[nodiscard]] std::shared_ptr<CountedLaunch> counted_launch() const {
    if (!has_counted_launch_) return nullptr;
    const std::lock_guard<std::mutex> guard{lock_};
    return counted_launch_;
  }

  void set_counted_launch(std::shared_ptr<CountedLaunch> launch) {
    const std::lock_guard<std::mutex> guard{lock_};
    counted_launch_.swap(launch);
    has_counted_launch_ = counted_launch_ != nullptr;
  }

  Device device;
  std::atomic<double> delay{0};  // this GPU's part of the time that counting took
  std::atomic<int> copies{0};    // that have passed the launch lock, but may not be on the GPU yet

  // These change only while the launch lock is held exclusively.
  std::optional<MetricPlan> plan;  // made for the first launch that is counted
  std::optional<Range> range;

 private:
  Stopwatch age_;
  std::atomic<double> next_try_{0};
  std::atomic<double> pause_{0};
  mutable std::mutex lock_;
  std::shared_ptr<CountedLaunch> counted_launch_;
  std::atomic<bool> has_counted_launch_{false};
};

class Devices {
 public:
  explicit Devices(const Driver& driver) : driver_{driver} {}

  /// Returns the context, and adds it if it is new. The driver is called without `lock_`, since it
  /// may hold a lock of its own when it reports a context's end.
  std::shared_ptr<Context> context_of(CUcontext handle) {
    if (auto known = find(handle)) return known;
    const Device device = driver_.outside_callback(handle, [&] {
      return Device{driver_, driver_.current_device()};
    });
    const std::lock_guard<std::mutex> guard{lock_};
    Gpu& gpu = gpus_.try_emplace(device.number, device).first->second;
    return contexts_.try_emplace(handle, std::make_shared<Context>(handle, gpu)).first->second;
  }

  [[nodiscard]] std::shared_ptr<Context> find(CUcontext handle) const {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto known = contexts_.find(handle);
    return known != contexts_.end() ? known->second : nullptr;
  }

  void forget(CUcontext handle) {
    const std::lock_guard<std::mutex> guard{lock_};
    const auto entry = contexts_.extract(handle);
    if (!entry.empty()) entry.mapped()->has_ended = true;
  }

  [[nodiscard]] std::vector<std::shared_ptr<Context>> contexts() const {
    const std::lock_guard<std::mutex> guard{lock_};
    std::vector<std::shared_ptr<Context>> all;
    all.reserve(contexts_.size());
    for (const auto& entry : contexts_) all.push_back(entry.second);
    return all;
  }

  void annotate(Origin& origin) const {
    const std::lock_guard<std::mutex> guard{lock_};
    if (gpus_.empty()) return;
    std::vector<std::string> names;
    std::vector<std::string> capabilities;
    for (const auto& entry : gpus_) {
      names.push_back(entry.second.device.name);
      capabilities.push_back(entry.second.device.capability_text());
    }
    origin.metadata[gpu_name_key] = joined(distinct(names), " and ");
    origin.metadata[gpu_capability_key] = joined(distinct(capabilities), " and ");
  }

 private:
  const Driver& driver_;
  mutable std::mutex lock_;
  std::map<CUdevice, Gpu> gpus_;
  std::map<CUcontext, std::shared_ptr<Context>> contexts_;
};

}  // namespace akin::detail::cupti
