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

#include <akin/detail/collect/environment.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/counters/counting_probe.hpp>
#include <akin/detail/features/finishing.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/detail/system/per_process.hpp>

namespace akin::detail::counting {

/// A back end that counts events. What derives from it chooses them and opens the meters.
class CountingBackend : public Backend, private Instruments {
 public:
  std::unique_ptr<Probe> attach() final {
    std::unique_ptr<Meter> meter;
    try {
      meter = open_meter();
    } catch (const Error& error) {
      meter = std::make_unique<BlindMeter>(
          goes_by_cpu_time() ? std::optional{CLOCK_THREAD_CPUTIME_ID} : std::nullopt);
      if (!has_complained_.exchange(true)) {
        log_line(fmt::format("some threads get no {} counts: {}", name(), error.what()));
      }
    }
    const double read_ticks = reads_every_call_ ? 0 : cost_of_reading(*meter);
    auto probe = std::make_unique<CountingProbe>(std::move(meter), *books_, read_ticks,
                                                 clock_->seconds_per_tick());
    if (!has_openmp()) return probe;
    Directory& directory = directory_.get([] { return std::make_unique<Directory>(); });
    if (is_openmp_worker()) {
      probe->show_to_leader(directory);
    } else {
      Instruments& instruments = *this;
      probe->lead(
          std::make_unique<Team>(instruments, directory, *books_, *clock_, reads_every_call_));
    }
    return probe;
  }

  void forked() override { directory_.forget(); }

 protected:
  /// For `start` to call. Returns a few words on the layout.
  std::string open_books(std::string_view source, const Layout& layout, bool scales,
                         Counters& counters) {
    clock_.emplace();
    books_.emplace(Recipe{suffixed(source, "."), layout, scales, tells_waiting(), {}}, counters);
    reads_every_call_ = is_switched_on("AKIN_EVERY_CALL");
    return layout.size() == 1 ? "in one group"
                              : fmt::format("in {} groups that take turns", layout.size());
  }

  [[nodiscard]] const Layout& layout() const { return books_->layout(); }

  virtual std::unique_ptr<Meter> open_meter() = 0;

  /// Whether a lap's seconds are the thread's CPU time, or else elapsed time.
  [[nodiscard]] virtual bool goes_by_cpu_time() const = 0;

  /// Whether waiting in OpenMP's runtime is left out. Totals that a user has named stay whole.
  [[nodiscard]] virtual bool tells_waiting() const { return true; }

 private:
  void describe_sums(Finishing& finishing) const final {
    finishing.events.push_back(books_->recipe());
  }

  /// The median of a few, with the change of groups that a reading may bring.
  double cost_of_reading(Meter& meter) const {
    Lap lap = empty_lap(layout());
    std::array<Ticks, 5> costs{};
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const Ticks start = clock_->now();
      meter.read(lap, 0);
      meter.take_turn(i);
      costs[i] = clock_->now() - start;
    }
    std::partial_sort(costs.begin(), costs.begin() + 3, costs.end());
    return static_cast<double>(costs[2]);
  }

  std::optional<Clock> clock_;
  std::optional<Books> books_;
  PerProcess<Directory> directory_;
  bool reads_every_call_ = false;
  std::atomic<bool> has_complained_{false};
};

}  // namespace akin::detail::counting
