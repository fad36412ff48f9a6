// What the `topdown`, `perf` and `papi` back ends have in common.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/collect/builtin_backend.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/counters/counting_probe.hpp>
#include <akin/detail/features/sum_converter.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/detail/system/per_process.hpp>

namespace akin::detail::counting {

/// The base of the back ends that count events. A derived class chooses the events and opens the
/// meters.
class CountingBackend : public BuiltinBackend, private MeterFactory {
 public:
  std::unique_ptr<Probe> attach() final {
    std::unique_ptr<Meter> meter;
    try {
      meter = open_meter();
    } catch (const Error& error) {
      meter = std::make_unique<TimeOnlyMeter>(
          uses_cpu_time() ? std::optional{CLOCK_THREAD_CPUTIME_ID} : std::nullopt);
      if (!has_warned_.exchange(true)) {
        log_line(fmt::format("some threads get no {} counts: {}", name(), error.what()));
      }
    }
    const double read_ticks = reads_every_call_ ? 0 : cost_of_reading(*meter);
    auto probe = std::make_unique<CountingProbe>(std::move(meter), *accumulator_, read_ticks,
                                                 clock_->seconds_per_tick());
    if (!has_openmp()) return probe;
    WorkerDirectory& directory = directory_.get([] { return std::make_unique<WorkerDirectory>(); });
    if (is_openmp_worker()) {
      probe->publish_to_leader(directory);
    } else {
      MeterFactory& factory = *this;
      probe->lead(std::make_unique<TeamReader>(factory, directory, *accumulator_, *clock_,
                                               reads_every_call_));
    }
    return probe;
  }

  void forked() override { directory_.forget(); }

 protected:
  /// Declares the sums for the events of `layout`; `start` must call it. Returns a few words on the
  /// layout.
  std::string declare_events(std::string_view source, const Layout& layout, bool scales,
                             Counters& counters) {
    clock_.emplace();
    accumulator_.emplace(SumsFormat{suffixed(source, "."), layout, scales, excludes_waiting(), {}},
                         counters);
    reads_every_call_ = settings().reads_every_call();
    return layout.size() == 1 ? "in one group"
                              : fmt::format("in {} groups that take turns", layout.size());
  }

  [[nodiscard]] const Layout& layout() const { return accumulator_->layout(); }

  virtual std::unique_ptr<Meter> open_meter() = 0;

  /// Whether a delta's seconds are the thread's CPU time, and not elapsed time.
  [[nodiscard]] virtual bool uses_cpu_time() const = 0;

  /// Whether waiting in OpenMP's runtime is left out of the counts. Events that a user has named
  /// keep their whole totals.
  [[nodiscard]] virtual bool excludes_waiting() const { return true; }

 private:
  void describe_sums(SumConverter& sum_converter) const final {
    sum_converter.events.push_back(accumulator_->sums_format());
  }

  /// The ticks that one reading takes, with the switch of groups that may follow it. It is the
  /// median of a few.
  double cost_of_reading(Meter& meter) const {
    CounterDelta delta = empty_delta(layout());
    std::array<Ticks, 5> costs{};
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const Ticks start = clock_->now();
      meter.read(delta, 0);
      meter.select_group(i);
      costs[i] = clock_->now() - start;
    }
    std::partial_sort(costs.begin(), costs.begin() + 3, costs.end());
    return static_cast<double>(costs[2]);
  }

  std::optional<Clock> clock_;
  std::optional<EventAccumulator> accumulator_;
  PerProcess<WorkerDirectory> directory_;
  bool reads_every_call_ = false;
  std::atomic<bool> has_warned_{false};
};

}  // namespace akin::detail::counting
