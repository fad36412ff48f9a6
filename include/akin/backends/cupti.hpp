// The `cupti` back end. Linking akin::cupti includes this; without CMake, include it in one file of
// the program or library that has <akin/akin.hpp>, and link CUPTI.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <akin/detail/collect/linked_backends.hpp>
#include <akin/detail/gpu/tracer.hpp>

namespace akin::detail::cupti {

class CuptiBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "cupti"; }

  /// Leaves it to the program to start CUDA, as it may yet fork or choose its devices.
  std::string start(Counters& counters) override {
    const Settings settings = read_settings();
    const Driver driver;
    if (is_switched_on("AKIN_STRICT")) static_cast<void>(driver.first_device());
    tracer_.emplace(driver, settings, counters);
    return settings.description();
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

  /// Goes as far as it can without a kernel to launch, and then gives everything back.
  std::string try_out(Counters& /*counters*/) override {
    const Settings settings = read_settings();
    const Driver driver;
    const Device device{driver, driver.first_device()};
    std::string status = device.name + ": " + try_counters(driver, device, settings);
    if (driver.version() < CUDA_VERSION) {
      status += fmt::format(
          "; the driver is for CUDA {}.{}, older than the toolkit, so only kernels that are built "
          "for sm_{} launch (others give error 222)",
          driver.version() / 1000, driver.version() % 1000 / 10, device.capability);
    }
    return status;
  }

  static std::string try_counters(const Driver& driver, const Device& device,
                                  const Settings& settings) {
    if (Subscription::exists()) return "it is running; a snapshot's status says how";
    Listener nobody;
    const Subscription subscription{nobody};
    if (settings.sets.empty()) return settings.description();
    try {
      driver.in_primary_context(device.number, [&](CUcontext context) {
        const Profiler profiler;
        const MetricPlan plan = profiler.plan_for(device, context, settings);
        Range range{context, plan};
        range.start();
        range.stop();
      });
    } catch (const Error& error) {
      return without_counters(error);
    }
    return settings.description();
  }

  std::optional<Tracer> tracer_;
  bool is_in_child_ = false;
};

}  // namespace akin::detail::cupti

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::Backend> akin::detail::make_cupti_backend() {
  return std::make_unique<cupti::CuptiBackend>();
}
