// The `papi` back end: the events that AKIN_PAPI_EVENTS names, or else a few presets.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <akin/detail/counters/counting_backend.hpp>
#include <akin/detail/counters/papi/meter.hpp>
#include <akin/detail/counters/perf/linux.hpp>
#include <akin/detail/counters/perf/named_events.hpp>
#include <akin/detail/counters/perf/wait_sampler.hpp>
#include <akin/detail/system/per_process.hpp>

namespace akin::detail::papi {

class PapiBackend final : public counting::CountingBackend {
 public:
  [[nodiscard]] std::string name() const override { return "papi"; }

  std::string start(Counters& counters) override {
    pool();
    const Names named = named_events();
    cache_.emplace(system_);
    Plan plan;
    if (named.empty()) plan.add_defaults(cache_->level);
    const std::string left_out = plan.add_named(named);
    if (!left_out.empty()) log_line("AKIN_PAPI_EVENTS: " + left_out);
    if (plan.layout().empty()) throw Error{why_nothing_counts(left_out)};
    std::string note;
    for (const counting::GroupLayout& group : plan.layout())
      append_item(note, joined(group.events));
    append_item(note, declare_events(name(), plan.layout(), true, counters));
    if (!left_out.empty()) append_item(note, left_out, "; ");
    return note;
  }

  /// A forked child has to initialise PAPI again, since the inherited event sets act on the parent.
  void forked() override {
    CountingBackend::forked();
    pool_.forget();
  }

 private:
  [[nodiscard]] Names named_events() const { return distinct(list_items(settings().papi_events)); }

  /// PAPI pins its events to the PMU, which leaves no counters for another back end.
  [[nodiscard]] Requirements requirements() const override {
    return {nullptr, true, !named_events().empty()};
  }

  void annotate(Origin& origin) const override { cache_->annotate(origin); }

  SetPool& pool() {
    return pool_.get([] { return std::make_unique<SetPool>(); });
  }

  std::unique_ptr<counting::Meter> open_meter() override {
    return std::make_unique<PapiMeter>(pool(), layout());
  }

  /// An event set takes a file descriptor for each event, so workers get none. Their counts are
  /// extrapolated from the leader's, by their time.
  std::unique_ptr<counting::Meter> open_meter_on(pid_t /*thread*/) override { return nullptr; }

  std::unique_ptr<counting::WaitSampler> open_wait_sampler_on(pid_t thread) override {
    return std::make_unique<perf::PerfWaitSampler>(system_, thread);
  }

  [[nodiscard]] bool uses_cpu_time() const override { return false; }

  /// PAPI's own errors seldom name the cause, so this asks perf for it.
  static std::string why_nothing_counts(const std::string& left_out) {
    std::string reason = left_out.empty() ? "none of the default presets counts" : left_out;
    perf::Linux system;
    std::string cause = perf::try_group({*perf::find_event("cycles")}, system).failure;
    if (const std::string off = Library::why_cpu_component_is_off(); !off.empty()) {
      append_item(cause, off, "; ");
    }
    if (cause.empty()) {
      cause = "papi_avail and papi_native_avail list this CPU's events, for AKIN_PAPI_EVENTS";
    }
    return reason + "; " + cause;
  }

  perf::Linux system_;
  PerProcess<SetPool> pool_;
  std::optional<perf::LastCache> cache_;
};

}  // namespace akin::detail::papi
