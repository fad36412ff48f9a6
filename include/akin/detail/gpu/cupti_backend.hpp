// The `cupti` back end: starts the tracer, and tests the GPU for `doctor`.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <akin/detail/collect/builtin_backend.hpp>
#include <akin/detail/gpu/tracer.hpp>

namespace akin::detail::cupti {

class CuptiBackend final : public BuiltinBackend {
 public:
  [[nodiscard]] std::string name() const override { return "cupti"; }

  /// Does not initialise CUDA unless AKIN_STRICT is on, since the program may yet fork or choose
  /// its devices.
  std::string start(Counters& counters) override {
    const CountingPolicy policy = policy_from(settings());
    const Driver driver;
    if (settings().is_strict) static_cast<void>(driver.first_device());
    tracer_.emplace(driver, policy, counters, !settings().output.empty());
    return policy.description();
  }

  std::unique_ptr<Probe> attach() override { return is_in_child_ ? nullptr : tracer_->attach(); }
  void flush() override { tracer_->flush(); }

  void forked() override {
    is_in_child_ = true;
    tracer_->close();
  }

 private:
  void annotate(Origin& origin) const override {
    for (BackendStatus& status : origin.backends) {
      if (status.name != name()) continue;
      if (is_in_child_) {
        status = {name(), false, "CUPTI doesn't survive a fork; fork before the first scope"};
      } else {
        tracer_->annotate(origin, status.reason);
      }
    }
  }

  /// Tests as much as it can without a kernel to launch, and then releases CUPTI and the counters.
  std::string start_trial(Counters& /*counters*/) override {
    const CountingPolicy policy = policy_from(settings());
    const Driver driver;
    const Device device{driver, driver.first_device()};
    std::string status = device.name + ": " + try_counters(driver, device, policy);
    if (driver.version() < CUDA_VERSION) {
      status += fmt::format(
          "; the driver is for CUDA {}.{}, older than the toolkit, so only kernels that are built "
          "for sm_{} launch (others give error 222)",
          driver.version() / 1000, driver.version() % 1000 / 10, device.capability);
    }
    return status;
  }

  static std::string try_counters(const Driver& driver, const Device& device,
                                  const CountingPolicy& policy) {
    if (Subscription::exists()) return "it is running; a snapshot's status says how";
    Listener nobody;
    const Subscription subscription{nobody};
    if (policy.sets.empty()) return policy.description();
    try {
      driver.in_primary_context(device.number, [&](CUcontext context) {
        const Profiler profiler;
        const MetricPlan plan = profiler.plan_for(device, context, policy);
        Range range{context, plan};
        range.start();
        range.stop();
      });
    } catch (const Error& error) {
      return without_counters(error);
    }
    return policy.description();
  }

  std::optional<Tracer> tracer_;
  bool is_in_child_ = false;
};

}  // namespace akin::detail::cupti
