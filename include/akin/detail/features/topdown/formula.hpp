// What a CPU model's top-down formulas are written in.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <akin/detail/features/event_counts.hpp>

namespace akin::detail::topdown {

/// A number that may be missing, as is then all that depends on it. NaN would do, but for hosts
/// that trap on it or compile with -ffast-math.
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

/// A part of nothing is zero: a kernel may well have no stall and no misprediction.
inline Value operator/(Value a, Value b) {
  return if_both(a, b, ratio_or_zero(a.number, b.number));
}

inline Value at_least_zero(Value a) { return a.number < 0 ? Value{0} : a; }

/// `a > b ? if_so : if_not`
inline Value if_above(Value a, double b, Value if_so, Value if_not) {
  return !a.known ? a : a.number > b ? if_so : if_not;
}

struct Event {
  enum class Use {
    always,
    with_smt,   ///< only where cores run two threads
    as_metric,  ///< a field of Intel's PERF_METRICS, which takes no counter and no `rdpmc`
  };

  std::string_view name;  ///< the vendor's
  std::uint64_t config;   ///< perf's raw encoding
  Use use = Use::always;

  [[nodiscard]] constexpr Event encoded_as(std::uint64_t other) const { return {name, other, use}; }
  [[nodiscard]] std::string count_name() const { return suffixed(pmu_source, ".").append(name); }
};

/// Each event per tick of the core's clock event, from the group that counted both. So events that
/// were counted at different times, or in different runs, can meet in one formula.
class Rates {
 public:
  /// An event that `counts` lacks is taken from `fallback`.
  Rates(const Counts& counts, bool smt, const Counts& fallback)
      : counts_{counts}, fallback_{fallback}, smt_{smt} {}
  Rates(const Counts& counts, bool smt) : Rates{counts, smt, counts} {}

  [[gnu::noinline]] Value operator[](const Event& event) const {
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

/// Shares of all slots. Level 2 has one part of each pair; the other is the parent's remainder.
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

struct Events {
  template <std::size_t count>
  constexpr Events(const std::array<Event, count>& events) : first{events.data()}, size{count} {}

  [[nodiscard]] constexpr const Event* begin() const { return first; }
  [[nodiscard]] constexpr const Event* end() const { return first + size; }

  const Event* first;
  std::size_t size;
};

struct Core {
  std::string_view name;  ///< Profiles record it, so it never changes.
  Event clock;            ///< Leads every group.
  double slots_per_tick;
  /// Groups are filled in this order, so level 1 comes first, and events that are subtracted or
  /// divided stand side by side.
  Events events;
  Shares (*shares)(const Rates&);
  bool has_contention = false;
};

/// As /proc/cpuinfo has them. For Arm: the implementer, the part, and 16 × variant + revision.
struct CpuId {
  std::string_view vendor;
  unsigned family;
  unsigned model;
};

/// One row of a vendor's table.
struct Cpu {
  unsigned family;
  unsigned first_model;
  unsigned last_model;
  const Core* core;
  const Core* efficient_core = nullptr;  ///< of a hybrid part
};

}  // namespace akin::detail::topdown
