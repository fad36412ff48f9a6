// The `papi` back end. Linking akin::papi includes this; without CMake, include it in one file of
// the program or library that has <akin/akin.hpp>, and link PAPI.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <akin/detail/collect/linked_backends.hpp>
#include <akin/detail/counters/counting_backend.hpp>
#include <akin/detail/counters/papi/meter.hpp>
#include <akin/detail/counters/perf/linux.hpp>
#include <akin/detail/counters/perf/named_events.hpp>
#include <akin/detail/counters/perf/watch.hpp>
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
    append_item(note, open_books(name(), plan.layout(), true, counters));
    if (!left_out.empty()) append_item(note, left_out, "; ");
    return note;
  }

  /// PAPI has to be started anew in the child, and the parent's sets would act on the parent.
  void forked() override {
    CountingBackend::forked();
    pool_.forget();
  }

 private:
  static Names named_events() { return distinct(list_items(environment("AKIN_PAPI_EVENTS"))); }

  /// PAPI pins its events, so they leave no room for others.
  [[nodiscard]] Needs needs() const override { return {nullptr, true, !named_events().empty()}; }

  void annotate(Origin& origin) const override { cache_->annotate(origin); }

  SetPool& pool() {
    return pool_.get([] { return std::make_unique<SetPool>(); });
  }

  std::unique_ptr<counting::Meter> open_meter() override {
    return std::make_unique<PapiMeter>(pool(), layout());
  }

  /// A set takes a descriptor for each event, so the leader's counts stand for its workers' time.
  std::unique_ptr<counting::Meter> open_meter_on(pid_t /*thread*/) override { return nullptr; }

  std::unique_ptr<counting::Watch> open_watch_on(pid_t thread) override {
    return std::make_unique<perf::PointerWatch>(system_, thread);
  }

  [[nodiscard]] bool goes_by_cpu_time() const override { return false; }

  /// PAPI's own errors seldom name the cause, so perf is asked.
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

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::Backend> akin::detail::make_papi_backend() {
  return std::make_unique<papi::PapiBackend>();
}
