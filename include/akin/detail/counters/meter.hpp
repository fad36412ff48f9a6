// The interface that perf and PAPI share. A meter reads the groups of events that count one thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/events/layout.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::counting {

/// What one group of events counted between two readings.
struct GroupDelta {
  double seconds = 0;  ///< The time in which the group could have counted.
  /// The part of that time in which it was on the PMU.
  double counted_seconds = 0;
  std::vector<std::uint64_t> counts;
};
/// What all of a thread's groups counted between two readings.
using CounterDelta = std::vector<GroupDelta>;

inline CounterDelta empty_delta(const Layout& layout) {
  CounterDelta delta(layout.size());
  for (std::size_t i = 0; i < delta.size(); ++i) delta[i].counts.resize(layout[i].events.size());
  return delta;
}

/// Whether a count is too large to be real, as when a counter went backwards or other data was
/// read.
inline bool is_impossible(std::uint64_t count) { return count >= std::uint64_t{1} << 53U; }

/// One thread's counters. Its functions throw on failure.
class Meter {
 public:
  virtual ~Meter() = default;

  /// Fills `delta` with what was counted since the last call, which was `wall_seconds` ago.
  virtual void read(CounterDelta& delta, double wall_seconds) = 0;

  /// Multiplexes the groups where Linux doesn't: starts the group that `turn` selects. It is called
  /// after a reading, if the next interval will be read.
  virtual void select_group(std::uint64_t /*turn*/) {}

  /// Returns a second reader of the same events for another thread, or null if only this thread can
  /// read them. A second set of events would be multiplexed with the first.
  [[nodiscard]] virtual std::unique_ptr<Meter> share() const { return nullptr; }
};

/// The meter of a thread whose counters can't be opened. It reports all of the thread's time as not
/// counted.
class TimeOnlyMeter final : public Meter {
 public:
  /// Without a CPU-time clock, it reports elapsed time.
  explicit TimeOnlyMeter(std::optional<clockid_t> cpu_clock) : cpu_clock_{cpu_clock} {}

  void read(CounterDelta& delta, double wall_seconds) override {
    const double before = cpu_seconds_;
    // The clock of a thread that has ended reads as zero.
    if (cpu_clock_) cpu_seconds_ = std::max(before, cpu_seconds(*cpu_clock_));
    for (GroupDelta& group : delta) {
      group.seconds = cpu_clock_ ? cpu_seconds_ - before : wall_seconds;
      group.counted_seconds = 0;
    }
  }

 private:
  std::optional<clockid_t> cpu_clock_;
  double cpu_seconds_ = 0;
};

}  // namespace akin::detail::counting
