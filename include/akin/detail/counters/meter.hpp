// What perf and PAPI have in common: groups of events that count one thread.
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

/// What a group counted between two readings.
struct GroupLap {
  double seconds = 0;  ///< in which it could have counted
  double counted_seconds = 0;
  std::vector<std::uint64_t> counts;
};
using Lap = std::vector<GroupLap>;

inline Lap empty_lap(const Layout& layout) {
  Lap lap(layout.size());
  for (std::size_t i = 0; i < lap.size(); ++i) lap[i].counts.resize(layout[i].events.size());
  return lap;
}

/// A count that went backwards, or the bits of something else.
inline bool is_impossible(std::uint64_t count) { return count >= std::uint64_t{1} << 53U; }

/// One thread's counters. Failures throw.
class Meter {
 public:
  virtual ~Meter() = default;

  /// Fills `lap` with what was counted since the last call, which was `wall_seconds` ago.
  virtual void read(Lap& lap, double wall_seconds) = 0;

  /// Called after a reading, by a meter's user that wants the next lap. If the groups have to take
  /// turns and Linux doesn't see to that, this starts the group whose turn it is.
  virtual void take_turn(std::uint64_t /*turn*/) {}

  /// A second reader of the same events, for another thread; null if only this one can read them.
  /// A second set of events would have to take turns with the first.
  [[nodiscard]] virtual std::unique_ptr<Meter> share() const { return nullptr; }
};

/// For a thread whose counters don't open. Its time then shows as time that wasn't counted.
class BlindMeter final : public Meter {
 public:
  /// Without a clock, it goes by elapsed time.
  explicit BlindMeter(std::optional<clockid_t> cpu_clock) : cpu_clock_{cpu_clock} {}

  void read(Lap& lap, double wall_seconds) override {
    const double before = cpu_seconds_;
    // The clock of a thread that has ended reads as zero.
    if (cpu_clock_) cpu_seconds_ = std::max(before, cpu_seconds(*cpu_clock_));
    for (GroupLap& group : lap) {
      group.seconds = cpu_clock_ ? cpu_seconds_ - before : wall_seconds;
      group.counted_seconds = 0;
    }
  }

 private:
  std::optional<clockid_t> cpu_clock_;
  double cpu_seconds_ = 0;
};

}  // namespace akin::detail::counting
