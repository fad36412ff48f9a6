// What perf and PAPI have in common: groups of events that are read on their own thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <akin/collect/stopwatch.hpp>

namespace akin::detail::counting {

/// Events that count together or not at all.
struct GroupLayout {
  std::vector<std::string> events;
  bool first_is_clock = false;
};
using Layout = std::vector<GroupLayout>;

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
};

/// For a thread whose counters don't open. Its time then shows as time that wasn't counted.
class BlindMeter final : public Meter {
 public:
  explicit BlindMeter(bool goes_by_cpu_time) : goes_by_cpu_time_{goes_by_cpu_time} {}

  void read(Lap& lap, double wall_seconds) override {
    const double before = std::exchange(cpu_seconds_, cpu_seconds(CLOCK_THREAD_CPUTIME_ID));
    for (GroupLap& group : lap) {
      group.seconds = goes_by_cpu_time_ ? cpu_seconds_ - before : wall_seconds;
    }
  }

 private:
  bool goes_by_cpu_time_;
  double cpu_seconds_ = 0;
};

}  // namespace akin::detail::counting
