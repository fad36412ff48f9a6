// Carries out one call of `akin::measure`.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/kernel_sums.hpp>
#include <akin/detail/collect/measure/first_call_check.hpp>
#include <akin/detail/collect/measure/repetition.hpp>
#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/registry.hpp>
#include <akin/detail/collect/uncharged_pause.hpp>
#include <akin/detail/features/derive.hpp>

namespace akin::detail {

/// While it lives, the scopes of the measured body go to the threads' `measured` records.
class Measurement {
 public:
  explicit Measurement(Registry& registry) : registry_{registry} {
    if (this_thread_measures) throw Error{"akin::measure can't be called inside a measured body"};
    const InsideAkin inside;
    if (Registry::table() == nullptr) throw Error{"akin::measure has no memory for its records"};
    // Only one measurement runs at a time. This polls, since a mutex would stay locked in a child
    // that another thread forks.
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
    FirstCallCheck first_call_check;
    std::size_t repeats = 1;
    if (body.reset != nullptr) {
      for (const Stopwatch total; total.seconds() < warm_up_seconds;) run_round(body, 1);
    } else {
      const MeasuredScope scope{1};
      repeats = warm_up(body, first_call_check);
    }
    restart();
    const Stopwatch stopwatch;
    const WaitDetector wait_detector;
    for (double next_check = first_check_seconds;;
         next_check = stopwatch.seconds() + seconds_between_checks) {
      first_call_check.begin_late_rounds();
      bool is_late = false;
      double now = stopwatch.seconds();
      do {
        if (!is_late && now >= next_check - seconds_between_checks) {
          is_late = true;
          first_call_check.begin_late_rounds();
        }
        run_round(body, repeats);
        const double start = std::exchange(now, stopwatch.seconds());
        first_call_check.note_round(now - start, repeats);
      } while (now < next_check);
      first_call_check.end_late_rounds();
      Kernel kernel = read(name, repeats);
      if (!measured_enough(kernel, stopwatch.seconds())) continue;
      const bool is_sampled = count_or_zero(kernel.counts(), sampled_seconds) > kernel.seconds / 4;
      if (threads_counted_ <= 1 && !is_sampled && wait_detector.saw_work_elsewhere())
        warn_of_unseen_work(name);
      if (kernel.seconds < emptiest_call_seconds * kernel.calls) warn_of_empty_body(name);
      if (body.reset == nullptr) warn_of_unlike_first_call(kernel, body, first_call_check);
      add_hotspots(kernel);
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
    /// Ends the scope through the hook, since that is how the sampler recognises the end of a call.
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

  /// Covers the call of a body's `reset`. While it lives, the measurement's threads open no scopes,
  /// and a scope around `measure` is charged neither time nor counts.
  class ResetPause {
   public:
    explicit ResetPause(CollectorState& shared) noexcept : shared_{shared} {
      const InsideAkin inside;
      shared_.is_resetting_body = true;
      Registry::table()->join_measurement();
      pause_.emplace(shared_.clock);
    }
    ~ResetPause() {
      pause_.reset();
      shared_.is_resetting_body = false;
    }
    ResetPause(const ResetPause&) = delete;
    ResetPause& operator=(const ResetPause&) = delete;

   private:
    CollectorState& shared_;
    std::optional<UnchargedPause> pause_;
  };

  void run_round(Body body, std::size_t repeats) {
    if (body.reset != nullptr) {
      const ResetPause pause{registry_.shared};
      body.reset->repeat(body.reset->callable, 1);
    }
    const MeasuredScope scope{repeats};
    body.repeat(body.callable, repeats);
  }

  bool try_to_begin() {
    CollectorState& shared = registry_.shared;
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

  /// Discards what the warm-up recorded.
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
    registry_.sum_converter().apply(kernel, *kernel.origin);
    derive_features(kernel, *kernel.origin);
    return kernel;
  }

  void add_hotspots(Kernel& kernel) {
    const InsideAkin inside;
    registry_.backends.for_each_watch([&](RunWatch& watch) {
      const UnchargedPause pause{registry_.shared.clock};
      watch.describe_measured(kernel);
    });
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

  static void warn_of_unlike_first_call(const Kernel& kernel, Body body,
                                        const FirstCallCheck& first_call_check) {
    const auto warn = [&](const std::string& difference) {
      log_line(fmt::format(
          "the first call of measure(\"{}\") is unlike the rest, which the result describes: {}; "
          "if the body changes its input, restore that in the reset of measure(name, body, reset)",
          kernel.name, difference));
    };
    if (first_call_check.saw_values_decay(kernel))
      return warn("only they work on subnormal numbers");
    const auto times = first_call_check.find(kernel.seconds / kernel.calls, [&] {
      const MeasuredScope scope{1};  // keeps this call out of `snapshot()`
      return cpu_seconds_of_cold_call(body);
    });
    if (!times) return;
    warn(fmt::format("it took {:.3g} ms, and they take {:.3g} ms", 1e3 * times->first_seconds,
                     1e3 * times->later_seconds));
  }

  static constexpr double emptiest_call_seconds = 3e-9;  // an empty loop takes a cycle or two

  Registry& registry_;
  std::size_t threads_counted_ = 0;
};

}  // namespace akin::detail
