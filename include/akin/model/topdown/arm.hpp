// Arm's Neoverse cores, which have no level 2. The formulas are those of Arm's telemetry solution.
#pragma once

#include <array>

#include <akin/model/topdown/formula.hpp>

namespace akin::detail::topdown::arm {

inline constexpr Event cycles{"CPU_CYCLES", 0x11};
inline constexpr Event stalled{"STALL_SLOT", 0x3f};
inline constexpr Event unfed{"STALL_SLOT_FRONTEND", 0x3e};
inline constexpr Event backed_up{"STALL_SLOT_BACKEND", 0x3d};
inline constexpr Event speculated{"OP_SPEC", 0x3b};
inline constexpr Event retired{"OP_RETIRED", 0x3a};
inline constexpr Event mispredicted{"BR_MIS_PRED", 0x10};

/// A misprediction stalls four cycles, `in_frontend` of them there and the rest in the back end.
/// `excess` is what an erratum adds in each cycle to two of the events.
[[gnu::cold]] inline Shares neoverse_shares(const Rates& r, double width, double in_frontend,
                                            double excess = 0) {
  const Value used = 1 - (r[stalled] - excess) / width;
  const Value useful = r[retired] / r[speculated];
  Shares s;
  s.retiring = useful * used;
  s.bad_speculation = (1 - useful) * used + 4 * r[mispredicted];
  s.frontend = (r[unfed] - excess) / width - in_frontend * r[mispredicted];
  s.backend = r[backed_up] / width - (4 - in_frontend) * r[mispredicted];
  return s;
}

inline Shares v1_shares(const Rates& r) { return neoverse_shares(r, 8, 4); }
inline Shares v2_shares(const Rates& r) { return neoverse_shares(r, 8, 1); }
inline Shares n2_shares(const Rates& r) { return neoverse_shares(r, 5, 1); }
inline Shares early_n2_shares(const Rates& r) { return neoverse_shares(r, 5, 1, 1); }

inline constexpr std::array events{speculated, retired, stalled, unfed, backed_up, mispredicted};

inline constexpr Core v1{"Neoverse V1", cycles, 8, events, v1_shares};
inline constexpr Core v2{"Neoverse V2", cycles, 8, events, v2_shares};
inline constexpr Core n2{"Neoverse N2", cycles, 5, events, n2_shares};
inline constexpr Core early_n2{"Neoverse N2 before r0p3", cycles, 5, events, early_n2_shares};

inline constexpr std::array cpus{Cpu{0xd40, 0x00, 0xff, &v1}, Cpu{0xd4f, 0x00, 0xff, &v2},
                                 Cpu{0xd49, 0x00, 0x02, &early_n2}, Cpu{0xd49, 0x03, 0xff, &n2}};

}  // namespace akin::detail::topdown::arm
