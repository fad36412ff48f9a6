// A machine with a simulated PMU, which is a Skylake until it is told otherwise.
#pragma once

#include <akin/detail/counters/perf/topdown.hpp>

#include "fake_pmu.hpp"
#include "install.hpp"

namespace made_up_machines {

using akin::detail::perf::TopdownBackend;
using Rates = FakePmu::Rates;

inline const std::string pmus = "/sys/bus/event_source/devices/";

/// Retiring 0.25, frontend 0.1 and bad speculation 0.05; the back end is `memory` and the core.
inline Rates skylake_load(double memory) {
  return {{0x3c, 1},      {0xc0, 1},    {0x2c2, 1},        {0x19c, 0.4},        {0x10e, 1.1},
          {0x10d, 0.025}, {0x4c2, 0.2}, {0x400019c, 0.04}, {0xc5, 0.03},        {0x10401c3, 0.01},
          {0x2a6, 0.15},  {0x4a6, 0.2}, {0x40004a3, 0.4},  {0x140014a3, memory}};
}

class Machine {
 public:
  Machine() {
    setenv("AKIN_EVERY_CALL", "1", 1);
    be("GenuineIntel", "6", "85");
    pmu->take_no_counter = {0x3c, 0xc0};
    pmu->rates = skylake_load(0.3);
    pmu->rates[PERF_COUNT_HW_CPU_CYCLES] = 1;
  }

  void be(const char* vendor, const char* family, const char* model) {
    pmu->entries["/proc/cpuinfo vendor_id\t:"] = vendor;
    pmu->entries["/proc/cpuinfo cpu family\t:"] = family;
    pmu->entries["/proc/cpuinfo model\t\t:"] = model;
  }

  /// Retiring 0.4, frontend 0.19, bad speculation 0.11, memory 0.2 and core 0.1.
  void be_golden_cove(const char* model, const std::string& name) {
    be("GenuineIntel", "6", model);
    pmu->entries[pmus + name + "/type"] = "4";
    pmu->rates = {{0, 1},        {0x400, 6},    {0x8000, 2.4}, {0x8100, 0.6},
                  {0x8200, 1.2}, {0x8300, 1.8}, {0x8700, 1.2}, {0x10ad, 0.06}};
    for (const auto& event : akin::detail::topdown::intel::golden_cove_events) {
      pmu->entries[pmus + name + "/events/" + std::string{event.name}] = "event=0";
      pmu->take_no_counter.insert(event.config);
    }
  }

  /// What `doctor` would say.
  [[nodiscard]] std::string verdict() const {
    akin::detail::BackendSet set{akin::detail::Purpose::trial};
    set.add(std::make_unique<TopdownBackend>(pmu));
    set.start();
    const akin::BackendStatus status = set.statuses().front();
    return status.available ? status.reason : "declines: " + status.reason;
  }

  void run(const char* kernel, double seconds = 0.1) {
    if (!std::exchange(is_installed_, true)) install(std::make_unique<TopdownBackend>(pmu));
    AKIN_SCOPE(kernel);
    pmu->run(seconds);
  }

  std::shared_ptr<FakePmu> pmu = std::make_shared<FakePmu>();

 private:
  bool is_installed_ = false;
};

}  // namespace made_up_machines
