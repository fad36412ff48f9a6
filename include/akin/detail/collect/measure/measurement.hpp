// One call of `measure`.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/kernel_sums.hpp>
#include <akin/detail/collect/measure/drift.hpp>
#include <akin/detail/collect/measure/repetition.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/registry.hpp>
#include <akin/detail/features/derive.hpp>

namespace akin::detail {

/// While it lives, the scopes of the measured body go to the threads' `measured` records.
class Measurement {
 public:
  explicit Measurement(Registry& registry) : registry_{registry} {
    if (this_thread_measures) throw Error{"akin::measure can't be called inside a measured body"};
    const InsideAkin inside;
    if (Registry::table() == nullptr) throw Error{"akin::measure has no memory for its records"};
    // Measurements take turns. A mutex would stay locked in a child that another thread forks.
    while (!try_to_begin()) std::this_thread::sleep_for(std::chrono::milliseconds{10});
    this_thread_measures = true;
  }

  ~Measurement() {
    const InsideAkin inside;
    focus(false);
    registry_.shared.measurement = 0;
    this_thread_measures = false;
  }

  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;

  Kernel run(std::string_view name, Body body) {
    DriftWatch drift_watch;
    std::size_t repeats = 1;
    if (body.reset != nullptr) {
      for (const Stopwatch total; total.seconds() < warm_up_seconds;) run_round(body, 1);
    } else {
      const MeasuredScope scope{1};
      repeats = warm_up(body, drift_watch);
    }
    restart();
    const Stopwatch stopwatch;
    const WaitWatch wait_watch;
    for (double look = first_look_seconds;; look = stopwatch.seconds() + seconds_between_looks) {
      drift_watch.begin_late_rounds();
      bool is_late = false;
      double now = stopwatch.seconds();
      do {
        if (!is_late && now >= look - seconds_between_looks) {
          is_late = true;
          drift_watch.begin_late_rounds();
        }
        run_round(body, repeats);
        const double start = std::exchange(now, stopwatch.seconds());
        drift_watch.note_round(now - start, repeats);
      } while (now < look);
      drift_watch.end_late_rounds();
      Kernel kernel = read(name, repeats);
      if (!measured_enough(kernel, stopwatch.seconds())) continue;
      const bool is_sampled = count_or_zero(kernel.counts(), sampled_seconds) > kernel.seconds / 4;
      if (threads_counted_ <= 1 && !is_sampled && wait_watch.saw_work_elsewhere())
        warn_of_unseen_work(name);
      if (kernel.seconds < emptiest_call_seconds * kernel.calls) warn_of_empty_body(name);
      if (body.reset == nullptr) warn_of_any_drift(kernel, body, drift_watch);
      return kernel;
    }
  }

 private:
  class MeasuredScope {
   public:
    explicit MeasuredScope(std::size_t repeats) noexcept {
      const InsideAkin inside;
      ticket_ = Registry::table()->begin_measured(repeats);
    }
    /// It goes through the hook, since that is how the sampler knows the end of a call.
    ~MeasuredScope() {
      if (const Hooks* hooks = current_hooks()) {
        hooks->end(ticket_);
      } else {
        const InsideAkin inside;
        Registry::table()->end(ticket_);
      }
    }
    MeasuredScope(const MeasuredScope&) = delete;
    MeasuredScope& operator=(const MeasuredScope&) = delete;

   private:
    Ticket ticket_ = 0;
  };

  /// While it lives, the measurement's threads open no scopes, and a scope around `measure` is
  /// charged neither time nor counts.
  class Intermission {
   public:
    explicit Intermission(Shared& shared) noexcept : shared_{shared} {
      const InsideAkin inside;
      shared_.is_resetting_body = true;
      Registry::table()->join_measurement();
      Registry::table()->pause_probes();
    }
    ~Intermission() {
      const InsideAkin inside;
      Registry::table()->leave_out_since(start_);
      Registry::table()->resume_probes();
      shared_.is_resetting_body = false;
    }
    Intermission(const Intermission&) = delete;
    Intermission& operator=(const Intermission&) = delete;

   private:
    Shared& shared_;
    Ticks start_ = shared_.clock.now();
  };

  void run_round(Body body, std::size_t repeats) {
    if (body.reset != nullptr) {
      const Intermission intermission{registry_.shared};
      body.reset->repeat(body.reset->callable, 1);
    }
    const MeasuredScope scope{repeats};
    body.repeat(body.callable, repeats);
  }

  bool try_to_begin() {
    Shared& shared = registry_.shared;
    const std::lock_guard guard{shared.lock};
    if (shared.measurement != 0) return false;
    shared.threads_before_measurement = list_threads();
    shared.measurement = ++shared.measurements_begun;
    shared.is_resetting_body = false;  // a forked child may have inherited it
    return true;
  }

  void focus(bool measuring) noexcept {
    registry_.backends.for_each_running([&](Backend& backend) { backend.focus(measuring); });
  }

  /// Forgets the warm-up.
  void restart() {
    const InsideAkin inside;
    focus(true);
    registry_.flush();
    const std::lock_guard guard{registry_.shared.lock};
    registry_.shared.measurement = ++registry_.shared.measurements_begun;
    for (const auto& table : registry_.tables()) table->measured().ledger.clear();
  }

  Kernel read(std::string_view name, std::size_t repeats) {
    const InsideAkin inside;
    registry_.flush();
    const std::lock_guard guard{registry_.shared.lock};
    KernelSums sums{registry_.backends, registry_.shared.clock.seconds_per_tick(),
                    static_cast<double>(repeats)};
    sums.name = name;
    threads_counted_ = 0;
    for (const auto& table : registry_.tables()) {
      sums.add(table->measured(), registry_.shared.measurement);
      if (table->measured().epoch == registry_.shared.measurement) ++threads_counted_;
    }
    Kernel kernel = sums.to_kernel();
    kernel.origin = std::make_shared<const Origin>(registry_.origin());
    kernel.batches.front().counts[busiest_seconds] = kernel.seconds;
    registry_.finishing().apply(kernel, *kernel.origin);
    derive_features(kernel, *kernel.origin);
    return kernel;
  }

  static void warn_of_unseen_work(std::string_view name) {
    log_line(fmt::format(
        "the body of measure(\"{}\") mostly waited while other threads worked, and "
        "akin could not tie their work to it; put scopes in their tasks and take a snapshot",
        name));
  }

  static void warn_of_empty_body(std::string_view name) {
    log_line(fmt::format(
        "the body of measure(\"{}\") takes next to no time, so the compiler may have removed its "
        "work; return what it computes",
        name));
  }

  static void warn_of_any_drift(const Kernel& kernel, Body body, const DriftWatch& drift_watch) {
    const auto warn = [&](const std::string& difference) {
      log_line(fmt::format(
          "the first call of measure(\"{}\") is unlike the rest, which the result describes: {}; "
          "if the body changes its input, restore that in the reset of measure(name, body, reset)",
          kernel.name, difference));
    };
    if (drift_watch.saw_values_decay(kernel)) return warn("only they work on subnormal numbers");
    const auto drift = drift_watch.find(kernel.seconds / kernel.calls, [&] {
      const MeasuredScope scope{1};  // keeps this call out of `snapshot()`
      return cpu_seconds_of_cold_call(body);
    });
    if (!drift) return;
    warn(fmt::format("it took {:.3g} ms, and they take {:.3g} ms", 1e3 * drift->first_seconds,
                     1e3 * drift->later_seconds));
  }

  static constexpr double emptiest_call_seconds = 3e-9;  // an empty loop takes a cycle or two

  Registry& registry_;
  std::size_t threads_counted_ = 0;
};

}  // namespace akin::detail
