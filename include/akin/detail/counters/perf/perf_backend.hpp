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
#include <akin/detail/counters/perf/nursery.hpp>
#include <akin/detail/counters/perf/plan.hpp>
#include <akin/detail/counters/perf/watch.hpp>

namespace akin::detail::perf {

/// A back end on `perf_event_open`. What derives from it makes the plan.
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

  /// A hybrid CPU's rests look like turns, but scaling them would invent counts.
  std::string adopt(std::string_view source, const Plan& plan, Counters& counters) {
    plan_ = plan;
    cache_.emplace(*system_);
    const bool scales = !is_hybrid(*system_);
    std::string note = open_books(source, plan.layout(), scales, counters);
    if (!scales) note = "each event on its own kind of core only";
    if (!plan.left_out.empty()) append_item(note, plan.left_out, "; ");
    return note;
  }

 private:
  /// Linux has the groups take turns, and says for how long each ran.
  class PerfMeter final : public counting::Meter {
   public:
    explicit PerfMeter(std::vector<Group> groups) : groups_{std::move(groups)} {}

    void read(counting::Lap& lap, double /*wall_seconds*/) override {
      for (std::size_t i = 0; i < groups_.size(); ++i) groups_[i].read(lap[i]);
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
      return nullptr;  // the other workers stand in for it, which `counted` shows
    }
  }

  std::unique_ptr<counting::Meter> open_nursery() final { return Nursery::open(plan_, *system_); }

  std::unique_ptr<counting::Watch> open_watch_on(pid_t thread) final {
    return tells_waiting() ? std::make_unique<PointerWatch>(*system_, thread) : nullptr;
  }

  [[nodiscard]] bool goes_by_cpu_time() const final { return true; }

  std::shared_ptr<System> system_;
  Plan plan_;
  std::optional<LastCache> cache_;
};

}  // namespace akin::detail::perf
