// The top-down events and formulas of Arm's Neoverse cores, which are those of Arm's telemetry
// solution. These cores have no level 2.
#pragma once

#include <array>

#include <akin/detail/features/topdown/formula.hpp>

namespace akin::detail::topdown::arm {

inline constexpr Event cycles{"CPU_CYCLES", 0x11};
inline constexpr Event stalled{"STALL_SLOT", 0x3f};
inline constexpr Event unfed{"STALL_SLOT_FRONTEND", 0x3e};
inline constexpr Event backed_up{"STALL_SLOT_BACKEND", 0x3d};
inline constexpr Event speculated{"OP_SPEC", 0x3b};
inline constexpr Event retired{"OP_RETIRED", 0x3a};
inline constexpr Event mispredicted{"BR_MIS_PRED", 0x10};
inline constexpr Event flushed{"STALL_FRONTEND_FLUSH", 0x8162};

/// Returns the shares before the stalls that follow a misprediction are moved to bad speculation.
/// `excess` is the amount per cycle by which an erratum inflates two of the events.
inline Shares slot_shares(const Rates& r, double width, double excess = 0) {
  const Value used = 1 - (r[stalled] - excess) / width;
  const Value useful = r[retired] / r[speculated];
  Shares s;
  s.retiring = useful * used;
  s.bad_speculation = (1 - useful) * used;
  s.frontend = (r[unfed] - excess) / width;
  s.backend = r[backed_up] / width;
  return s;
}

/// Moves the stalls after mispredictions to bad speculation. Each is taken to last four cycles:
/// `in_frontend` of them in the front end, and the rest in the back end.
inline Shares with_mispredictions(Shares s, const Rates& r, double in_frontend) {
  s.bad_speculation = s.bad_speculation + 4 * r[mispredicted];
  s.frontend = s.frontend - in_frontend * r[mispredicted];
  s.backend = s.backend - (4 - in_frontend) * r[mispredicted];
  return s;
}

/// Moves the stalls after pipeline flushes to bad speculation. V3 and N3 count those cycles
/// directly.
inline Shares with_flushes(Shares s, const Rates& r) {
  s.bad_speculation = s.bad_speculation + r[flushed];
  s.frontend = s.frontend - r[flushed];
  return s;
}

inline Shares v1_shares(const Rates& r) { return with_mispredictions(slot_shares(r, 8), r, 4); }
inline Shares v2_shares(const Rates& r) { return with_mispredictions(slot_shares(r, 8), r, 1); }
inline Shares v3_shares(const Rates& r) { return with_flushes(slot_shares(r, 10), r); }
inline Shares n2_shares(const Rates& r) { return with_mispredictions(slot_shares(r, 5), r, 1); }
inline Shares n3_shares(const Rates& r) { return with_flushes(slot_shares(r, 5), r); }

inline Shares early_n2_shares(const Rates& r) {
  return with_mispredictions(slot_shares(r, 5, 1), r, 1);
}

inline constexpr std::array events{speculated, retired, stalled, unfed, backed_up, mispredicted};
inline constexpr std::array flush_events{speculated, retired, stalled, unfed, backed_up, flushed};

inline constexpr Core v1{"Neoverse V1", cycles, 8, events, v1_shares};
inline constexpr Core v2{"Neoverse V2", cycles, 8, events, v2_shares};
inline constexpr Core v3{"Neoverse V3", cycles, 10, flush_events, v3_shares};
inline constexpr Core n2{"Neoverse N2", cycles, 5, events, n2_shares};
inline constexpr Core n3{"Neoverse N3", cycles, 5, flush_events, n3_shares};
inline constexpr Core early_n2{"Neoverse N2 before r0p3", cycles, 5, events, early_n2_shares};

// clang-format off
inline constexpr std::array cpus{
    Cpu{0xd40, 0x00, 0xff, &v1}, Cpu{0xd4f, 0x00, 0xff, &v2}, Cpu{0xd84, 0x00, 0xff, &v3},
    Cpu{0xd49, 0x00, 0x02, &early_n2}, Cpu{0xd49, 0x03, 0xff, &n2}, Cpu{0xd8e, 0x00, 0xff, &n3}};
// clang-format on

}  // namespace akin::detail::topdown::arm
