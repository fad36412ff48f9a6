// Holds one back end, and keeps its failures from reaching the program.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/detail/features/validation.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/model/origin.hpp>

namespace akin::detail {

/// Whether back ends start in order to record scopes, or only for `doctor`.
enum class Purpose { collection, trial };

/// Owns one back end, and records whether it is running, has declined to start, or has failed.
class BackendSlot {
 public:
  explicit BackendSlot(std::unique_ptr<Backend> backend)
      : backend_{std::move(backend)}, name_{backend_->name()} {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Requirements requirements() const { return backend_->requirements(); }
  [[nodiscard]] RunWatch* run_watch() const { return backend_->run_watch(); }
  [[nodiscard]] bool running() const { return state_.load() == State::running; }

  /// Hands the settings to a back end that has yet to be started.
  void configure(const Settings& settings) {
    if (state_.load() == State::untried) backend_->configure(settings);
  }

  /// Starts the back end, unless that was tried before, and adds the sets that it defines to
  /// `sets`.
  void start(Counters& counters, std::vector<FeatureSet>& sets, Purpose purpose) {
    if (state_.load() != State::untried) return;
    first_counter_ = counters.names().size();
    try {
      note_ =
          purpose == Purpose::trial ? backend_->start_trial(counters) : backend_->start(counters);
      state_.store(State::running);
    } catch (const std::exception& error) {
      decline(error.what());
    } catch (...) {
      decline(unknown_exception);
    }
    end_counter_ = counters.names().size();
    const std::vector<FeatureSet> new_sets = std::exchange(counters.new_sets_, {});
    if (new_sets.empty()) return;
    // Unlike declining, a faulty set is a mistake in the program, so it is reported on stderr.
    guarded([&](const Backend&) { sets = with_own_sets(sets, new_sets, counters); });
  }

  void decline(std::string reason) {
    if (state_.load() != State::untried) return;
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
      switch_off(error.what());
    } catch (...) {
      switch_off(unknown_exception);
    }
  }

  [[nodiscard]] BackendStatus status() const {
    const State state = state_.load();
    return {name_, state == State::running, state == State::broken ? failure_ : note_};
  }

  [[nodiscard]] bool has_live_counter(std::size_t counter) const {
    return first_counter_ <= counter && counter < end_counter_ && running();
  }

 private:
  enum class State { untried, declined, running, breaking, broken };
  static constexpr const char* unknown_exception = "it threw something that is no std::exception";

  /// Returns `sets` with this back end's new sets added. Throws if a new set is not valid, or has
  /// the name of an earlier one.
  [[nodiscard]] std::vector<FeatureSet> with_own_sets(std::vector<FeatureSet> sets,
                                                      const std::vector<FeatureSet>& new_sets,
                                                      const Counters& counters) const {
    for (const FeatureSet& set : new_sets) {
      sets.push_back(set);
      sets.back().backend = name_;
    }
    validate_sets(sets);
    for (const FeatureSet& set : new_sets) require_declared_counts(set, counters.names());
    return sets;
  }

  __attribute__((cold)) void switch_off(const char* reason) noexcept {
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

}  // namespace akin::detail
