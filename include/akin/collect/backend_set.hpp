#pragma once

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/collect/log.hpp>
#include <akin/model/origin.hpp>
#include <akin/model/text.hpp>

namespace akin::detail {

/// One back end and what became of it.
class BackendSlot {
 public:
  explicit BackendSlot(std::unique_ptr<Backend> backend)
      : backend_{std::move(backend)}, name_{backend_->name()} {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool running() const { return state_.load() == State::running; }

  /// Starts the back end, unless that was tried before.
  [[gnu::cold]] void start(Counters& counters) {
    if (state_.load() != State::untried) return;
    first_counter_ = counters.names().size();
    try {
      note_ = backend_->start(counters);
      state_.store(State::running);
    } catch (const std::exception& error) {
      decline(error.what());
    } catch (...) {
      decline(unknown_exception);
    }
    end_counter_ = counters.names().size();
  }

  void decline(std::string reason) {
    note_ = std::move(reason);
    state_.store(State::declined);
  }

  /// Runs `step` on a running back end, and switches the back end off if it throws.
  template <class Step>
  void guarded(Step step) noexcept {
    if (!running()) return;
    try {
      step(*backend_);
    } catch (const std::exception& error) {
      break_down(error.what());
    } catch (...) {
      break_down(unknown_exception);
    }
  }

  [[nodiscard]] BackendStatus status() const {
    const State state = state_.load();
    return {name_, state == State::running, state == State::broken ? failure_ : note_};
  }

  /// Blanks this back end's counters unless it runs: a part of the counts would mislead.
  void hide_counters_if_stopped(std::vector<std::string>& names) const {
    if (running()) return;
    for (std::size_t i = first_counter_; i < end_counter_; ++i) names[i].clear();
  }

 private:
  enum class State { untried, declined, running, breaking, broken };
  static constexpr const char* unknown_exception = "it threw something that is no std::exception";

  __attribute__((cold)) void break_down(const char* reason) noexcept {
    State expected = State::running;
    if (!state_.compare_exchange_strong(expected, State::breaking)) return;
    try {
      failure_ = reason;
      state_.store(State::broken);
      log_line(
          fmt::format("the {} back end failed, so its counts are left out: {}", name_, reason));
    } catch (...) {
      state_.store(State::broken);
    }
  }

  std::unique_ptr<Backend> backend_;
  std::string name_;
  std::string note_;
  std::string failure_;
  std::atomic<State> state_{State::untried};
  std::size_t first_counter_ = 0;
  std::size_t end_counter_ = 0;
};

/// Chooses and starts back ends. Once started, the set itself no longer changes.
class BackendSet {
 public:
  [[gnu::cold]] void add(std::unique_ptr<Backend> backend) {
    refuse_if_started("add_backend");
    if (backend == nullptr) throw Error{"add_backend was given a null pointer"};
    const std::string name = backend->name();
    if (find(name) != nullptr) fail("there is already a back end named '{}'", name);
    slots_.emplace_back(std::move(backend));
  }

  [[gnu::cold]] void select(std::string_view list) {
    refuse_if_started("select_backends");
    named_ = list_items(list);
    if (named_.empty()) named_ = list_items("auto");
  }

  [[nodiscard]] bool off() const { return is_named("off"); }

  /// From now on, a named back end that can't run ends the program. akin's own are tried at once;
  /// other names wait for the first scope, since the program may yet add them.
  [[gnu::cold]] void be_strict() {
    strict_ = true;
    for (const std::string& name : named_) {
      if (find(name) != nullptr || is_reserved(name)) start_named(name);
    }
  }

  [[gnu::cold]] void start() {
    if (started_) return;
    for (BackendSlot& slot : slots_) {
      if (off() || !(is_named("auto") || is_named(slot.name()))) {
        slot.decline(fmt::format("not selected (the selection is '{}')", joined(named_, ",")));
      }
      slot.start(counters_);
    }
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

  [[nodiscard]] std::size_t counter_count() const { return counters_.names().size(); }

  [[nodiscard, gnu::cold]] std::vector<std::string> live_counter_names() const {
    std::vector<std::string> names = counters_.names();
    for (const BackendSlot& slot : slots_) slot.hide_counters_if_stopped(names);
    return names;
  }

  [[nodiscard, gnu::cold]] std::vector<BackendStatus> statuses() const {
    std::vector<BackendStatus> all;
    for (const BackendSlot& slot : slots_) all.push_back(slot.status());
    return all;
  }

 private:
  static bool is_reserved(std::string_view name) {
    return name == "topdown" || name == "papi" || name == "cupti";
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

  [[gnu::cold]] void start_named(const std::string& name) {
    std::string reason;
    if (BackendSlot* slot = find(name)) {
      slot->start(counters_);
      if (slot->running()) return;
      reason = slot->status().reason;
    } else {
      std::string known = "auto, off";
      for (const BackendSlot& other : slots_) append_item(known, other.name());
      reason = "this program has none of that name; the choices are " + known;
    }
    log_line(fmt::format("the {} back end can't run: {}", name, reason));
    if (!strict_) return;
    // Not exit(): its handlers would come back into the collector, whose lock is held.
    std::fflush(nullptr);
    std::_Exit(2);
  }

  std::list<BackendSlot> slots_;
  std::vector<std::string> named_{"auto"};
  Counters counters_;
  bool strict_ = false;
  std::atomic<bool> started_{false};
};

}  // namespace akin::detail
