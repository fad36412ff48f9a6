// The base of the back ends that use `perf_event_open`.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/counters/counting_backend.hpp>
#include <akin/detail/counters/perf/cpu.hpp>
#include <akin/detail/counters/perf/new_thread_meter.hpp>
#include <akin/detail/counters/perf/plan.hpp>
#include <akin/detail/counters/perf/wait_sampler.hpp>

namespace akin::detail::perf {

/// A derived class makes the plan of events.
class PerfBackend : public counting::CountingBackend {
 public:
  explicit PerfBackend(std::shared_ptr<System> system) : system_{std::move(system)} {}

  void forked() final {
    CountingBackend::forked();
    system_->forked();
  }

 protected:
  [[nodiscard]] System& system() const { return *system_; }

  void annotate(Origin& origin) const override { cache_->annotate(origin); }

  [[nodiscard]] std::string pmu_entry(const std::string& path) const {
    return perf::pmu_entry(*system_, path);
  }

  /// Counts the plan's events from now on, and returns a few words on them. On a hybrid CPU, time
  /// on the other core type looks like multiplexing, but scaling for it would invent counts.
  std::string adopt(std::string_view source, const Plan& plan, Counters& counters) {
    plan_ = plan;
    cache_.emplace(*system_);
    const bool scales = !is_hybrid(*system_);
    std::string note = declare_events(source, plan.layout(), scales, counters);
    if (!scales) note = "each event on its own kind of core only";
    if (!plan.left_out.empty()) append_item(note, plan.left_out, "; ");
    return note;
  }

 private:
  /// Linux multiplexes the groups, and reports how long each ran.
  class PerfMeter final : public counting::Meter {
   public:
    explicit PerfMeter(std::vector<Group> groups) : groups_{std::move(groups)} {}

    void read(counting::CounterDelta& delta, double /*wall_seconds*/) override {
      for (std::size_t i = 0; i < groups_.size(); ++i) groups_[i].read(delta[i]);
    }

    [[nodiscard]] std::unique_ptr<Meter> share() const override {
      std::vector<Group> groups;
      groups.reserve(groups_.size());
      for (const Group& group : groups_) groups.push_back(group.shared());
      return std::make_unique<PerfMeter>(std::move(groups));
    }

   private:
    std::vector<Group> groups_;
  };

  std::unique_ptr<counting::Meter> open_groups(pid_t thread) {
    std::vector<Group> groups;
    for (const PlannedGroup& planned : plan_.groups) {
      if (const int error = groups.emplace_back(*system_).open(planned.requests, thread)) {
        fail("perf_event_open failed: {}", why_refused(error, *system_));
      }
    }
    return std::make_unique<PerfMeter>(std::move(groups));
  }

  std::unique_ptr<counting::Meter> open_meter() final { return open_groups(0); }

  std::unique_ptr<counting::Meter> open_meter_on(pid_t thread) final {
    try {
      return open_groups(thread);
    } catch (const Error&) {
      return nullptr;  // its counts are extrapolated from the others', as `counted` shows
    }
  }

  std::unique_ptr<counting::Meter> open_new_thread_meter() final {
    return NewThreadMeter::open(plan_, *system_);
  }

  std::unique_ptr<counting::WaitSampler> open_wait_sampler_on(pid_t thread) final {
    return excludes_waiting() ? std::make_unique<PerfWaitSampler>(*system_, thread) : nullptr;
  }

  [[nodiscard]] bool uses_cpu_time() const final { return true; }

  std::shared_ptr<System> system_;
  Plan plan_;
  std::optional<LastCache> cache_;
};

}  // namespace akin::detail::perf
