// Selects and starts the back ends.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/collect/backend_slot.hpp>
#include <akin/detail/collect/run_watch.hpp>
#include <akin/detail/collect/settings.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/model/origin.hpp>

namespace akin::detail {

/// All back ends of a collector. Once `start` has run, none can be added or selected.
class BackendSet {
 public:
  explicit BackendSet(Purpose purpose = Purpose::collection) : purpose_{purpose} {}

  void add(std::unique_ptr<Backend> backend) {
    refuse_if_started("add_backend");
    if (backend == nullptr) throw Error{"add_backend was given a null pointer"};
    const std::string name = backend->name();
    if (find(name) != nullptr) fail("there is already a back end named '{}'", name);
    slots_.emplace_back(std::move(backend));
  }

  void select(std::string_view list) {
    refuse_if_started("select_backends");
    named_ = list_items(list);
    if (named_.empty()) named_ = list_items("auto");
    for (BackendSlot& slot : slots_) {
      if (RunWatch* watch = slot.run_watch()) watch->note_selection(is_selected(slot));
    }
  }

  [[nodiscard]] bool off() const { return is_named("off"); }

  /// Takes the collector's settings, and selects the back ends that they name. Under AKIN_STRICT, a
  /// named back end that can't run ends the program. akin's own are then started at once; other
  /// names wait for the first scope, since the program may yet add them.
  void apply(const Settings& settings) {
    settings_ = settings;
    configure_backends();
    select(settings.backends);
    if (!settings.is_strict) return;
    for (const std::string& name : named_) {
      if (find(name) != nullptr) start_named(name);
    }
  }

  void start() {
    if (started_) return;
    for (BackendSlot& slot : slots_) {
      if (RunWatch* watch = slot.run_watch()) watch->note_first_scope();
    }
    configure_backends();
    for (BackendSlot& slot : slots_) {
      if (is_asked_for(slot)) start_if_selected(slot);
    }
    for (BackendSlot& slot : slots_) start_if_selected(slot);
    for (const std::string& name : named_) {
      if (name != "auto" && !off()) start_named(name);
    }
    started_ = true;
  }

  [[nodiscard]] bool started() const { return started_; }

  std::list<BackendSlot>& slots() { return slots_; }

  template <class Step>
  void for_each_running(Step step) noexcept {
    for (BackendSlot& slot : slots_) slot.guarded(step);
  }

  /// Calls `step(watch)` for each running back end that has a `RunWatch`.
  template <class Step>
  void for_each_watch(Step step) noexcept {
    if (!started()) return;
    for_each_running([&](Backend& backend) {
      if (RunWatch* watch = backend.run_watch()) step(*watch);
    });
  }

  void note_reset() {
    for (BackendSlot& slot : slots_) {
      if (RunWatch* watch = slot.run_watch()) watch->note_reset();
    }
  }

  void describe_sums(SumConverter& sum_converter) {
    for_each_running([&](const Backend& backend) { backend.describe_sums(sum_converter); });
  }

  void flush_for_checkpoint() noexcept {
    for_each_running([](Backend& backend) { backend.flush_for_checkpoint(); });
  }

  void annotate(Origin& origin) {
    for_each_running([&](const Backend& backend) { backend.annotate(origin); });
  }

  [[nodiscard]] std::size_t counter_count() const { return counters_.names().size(); }

  [[nodiscard]] const std::vector<std::string>& counter_names() const { return counters_.names(); }

  /// The feature sets that back ends have defined. The set of a back end that has failed stays, so
  /// that a user who names it is told the cause of the failure.
  [[nodiscard]] const std::vector<FeatureSet>& feature_sets() const { return feature_sets_; }

  /// Whether the counter's back end still runs. The partial counts of one that has stopped would
  /// mislead.
  [[nodiscard]] bool is_live(std::size_t counter) const {
    const auto has_it = [&](const BackendSlot& slot) { return slot.has_live_counter(counter); };
    return std::any_of(slots_.begin(), slots_.end(), has_it);
  }

  [[nodiscard]] std::vector<BackendStatus> statuses() const {
    std::vector<BackendStatus> all;
    for (const BackendSlot& slot : slots_) all.push_back(slot.status());
    return all;
  }

 private:
  void configure_backends() {
    const Settings settings = with_backend_settings(settings_);
    for (BackendSlot& slot : slots_) slot.configure(settings);
  }

  [[nodiscard]] bool is_asked_for(const BackendSlot& slot) const {
    return is_named(slot.name()) || slot.requirements().is_asked_for;
  }

  [[nodiscard]] bool is_selected(const BackendSlot& slot) const {
    return !off() && (is_named(slot.name()) || is_named("auto"));
  }

  [[nodiscard]] const BackendSlot* pmu_holder() const {
    for (const BackendSlot& slot : slots_) {
      if (slot.running() && slot.requirements().whole_pmu) return &slot;
    }
    return nullptr;
  }

  void start_if_selected(BackendSlot& slot) {
    const std::string& name = slot.name();
    const Requirements requirements = is_asked_for(slot) ? Requirements{} : slot.requirements();
    if (!is_selected(slot)) {
      slot.decline(fmt::format("not selected (the selection is '{}')", joined(named_, ",")));
    } else if (requirements.why_only_on_request != nullptr) {
      slot.decline(
          fmt::format("{}; set AKIN_BACKEND=auto,{}", requirements.why_only_on_request, name));
    } else if (const BackendSlot* holder = pmu_holder();
               requirements.whole_pmu && holder != nullptr) {
      slot.decline(
          fmt::format("{} has the counters; name {} in AKIN_BACKEND", holder->name(), name));
    }
    slot.start(counters_, feature_sets_, purpose_);
  }

  void refuse_if_started(const char* call) const {
    if (started_) fail("akin::{} must be called before the first scope or measurement", call);
  }

  [[nodiscard]] bool is_named(std::string_view name) const {
    return std::count(named_.begin(), named_.end(), name) > 0;
  }

  BackendSlot* find(std::string_view name) {
    for (BackendSlot& slot : slots_) {
      if (slot.name() == name) return &slot;
    }
    return nullptr;
  }

  void start_named(const std::string& name) {
    std::string reason;
    if (BackendSlot* slot = find(name)) {
      slot->start(counters_, feature_sets_, purpose_);
      if (slot->running()) return;
      reason = slot->status().reason;
    } else {
      std::string known = "auto, off";
      for (const BackendSlot& other : slots_) append_item(known, other.name());
      reason = "this program has none of that name; the choices are " + known;
    }
    log_line(fmt::format("the {} back end can't run: {}", name, reason));
    if (!settings_.is_strict) return;
    // `exit` would run handlers that call the collector, whose lock is held.
    std::fflush(nullptr);
    std::_Exit(2);
  }

  Purpose purpose_;
  std::list<BackendSlot> slots_;
  std::vector<std::string> named_{"auto"};
  Counters counters_;
  std::vector<FeatureSet> feature_sets_;
  Settings settings_;
  std::atomic<bool> started_{false};
};

}  // namespace akin::detail
