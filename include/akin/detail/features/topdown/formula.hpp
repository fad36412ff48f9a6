// The types in which a core's top-down formulas are written.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <akin/detail/features/event_counts.hpp>

namespace akin::detail::topdown {

/// A number that may be missing. Any result that depends on a missing number is missing too. NaN
/// would do the same, but the program may trap on it or be compiled with -ffast-math.
struct Value {
  constexpr Value() = default;
  constexpr Value(double known_number) : number{known_number}, known{true} {}

  double number = 0;
  bool known = false;
};

inline Value if_both(Value a, Value b, double result) {
  return a.known && b.known ? Value{result} : Value{};
}

inline Value operator+(Value a, Value b) { return if_both(a, b, a.number + b.number); }
inline Value operator-(Value a, Value b) { return if_both(a, b, a.number - b.number); }
inline Value operator*(Value a, Value b) { return if_both(a, b, a.number * b.number); }

/// Division by zero gives zero, since a kernel may well have no stalls or no mispredictions.
inline Value operator/(Value a, Value b) {
  return if_both(a, b, ratio_or_zero(a.number, b.number));
}

inline Value at_least_zero(Value a) { return a.number < 0 ? Value{0} : a; }

/// Returns `a > b ? if_so : if_not`, which is missing if `a` is.
inline Value if_above(Value a, double b, Value if_so, Value if_not) {
  if (!a.known) return a;
  return a.number > b ? if_so : if_not;
}

struct Event {
  enum class Use {
    always,
    with_smt,   ///< Counted only where a core runs two threads.
    as_metric,  ///< A field of Intel's PERF_METRICS, which takes no counter and no `rdpmc`.
  };

  std::string_view name;  ///< The vendor's name for the event.
  std::uint64_t config;   ///< The event's raw encoding for perf.
  Use use = Use::always;

  [[nodiscard]] constexpr Event encoded_as(std::uint64_t other) const { return {name, other, use}; }
  [[nodiscard]] std::string count_name() const { return suffixed(pmu_source, ".").append(name); }
};

/// Gives each event's count per tick of the core's clock event, as counted in the same group.
/// Events that were counted at different times, or in different runs, can then be used in one
/// formula.
class Rates {
 public:
  /// An event that `counts` lacks is taken from `fallback`.
  Rates(const Counts& counts, bool smt, const Counts& fallback)
      : counts_{counts}, fallback_{fallback}, smt_{smt} {}
  Rates(const Counts& counts, bool smt) : Rates{counts, smt, counts} {}

  Value operator[](const Event& event) const {
    const std::string name = event.count_name();
    for (const Counts* counts : {&counts_, &fallback_}) {
      const double* count = find_count(*counts, name);
      const double clock = count_or_zero(*counts, suffixed(name, clock_suffix));
      if (count != nullptr && clock > 0) return ratio_or_zero(*count, clock);
    }
    return {};
  }

  [[nodiscard]] bool has_smt() const { return smt_; }

 private:
  const Counts& counts_;
  const Counts& fallback_;
  bool smt_;
};

/// Shares of all pipeline slots. Level 2 splits each share of level 1 in two; only one part is
/// stored, and the other is the remainder.
struct Shares {
  Value retiring;
  Value frontend;
  Value bad_speculation;
  Value backend;
  Value smt_contention;  ///< A fifth part of level 1, where `Core::has_contention`.

  Value heavy;
  Value fetch_latency;
  Value mispredicts;
  Value memory;
};

/// A view of an array of events.
struct Events {
  template <std::size_t count>
  constexpr Events(const std::array<Event, count>& events) : first{events.data()}, size{count} {}

  [[nodiscard]] constexpr const Event* begin() const { return first; }
  [[nodiscard]] constexpr const Event* end() const { return first + size; }

  const Event* first;
  std::size_t size;
};

/// The events and formulas of one microarchitecture.
struct Core {
  std::string_view name;  ///< Profiles record this name, so it must never change.
  Event clock;            ///< The event that leads every group.
  double slots_per_tick;
  /// Groups are filled in this order. So level 1 comes first, and events that a formula subtracts
  /// or divides are adjacent.
  Events events;
  Shares (*shares)(const Rates&);
  bool has_contention = false;
};

/// A CPU's identity, as /proc/cpuinfo gives it. On Arm, the fields are the implementer, the part,
/// and 16 × variant + revision.
struct CpuId {
  std::string_view vendor;
  unsigned family;
  unsigned model;
};

/// One row of a vendor's table: a range of CPU models, and their cores.
struct Cpu {
  unsigned family;
  unsigned first_model;
  unsigned last_model;
  const Core* core;
  const Core* efficient_core = nullptr;  ///< The second kind of core in a hybrid CPU.
};

}  // namespace akin::detail::topdown
