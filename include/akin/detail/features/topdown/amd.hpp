// The top-down events and formulas of AMD's cores, which are those of Linux's perf (pmu-events,
// amdzen4 to amdzen6).
#pragma once

#include <array>

#include <akin/detail/features/topdown/formula.hpp>

namespace akin::detail::topdown::amd {

inline constexpr Event cycles{"ls_not_halted_cyc", 0x76};
inline constexpr Event dispatched{"de_src_op_disp.all", 0x07aa};
inline constexpr Event retired{"ex_ret_ops", 0xc1};
inline constexpr Event unfed{"de_no_dispatch_per_slot.no_ops_from_frontend", 0x1000001a0};
inline constexpr Event stalled{"de_no_dispatch_per_slot.backend_stalls", 0x100001ea0};
inline constexpr Event contended{"de_no_dispatch_per_slot.smt_contention", 0x1000060a0};
inline constexpr Event load_waits{"ex_no_retire.load_not_complete", 0xa2d6};
inline constexpr Event waits{"ex_no_retire.not_complete", 0x02d6};
inline constexpr Event mispredicted{"ex_ret_brn_misp", 0xc3};
inline constexpr Event resyncs{"resyncs_or_nc_redirects", 0x96};
inline constexpr Event microcode{"ex_ret_ucode_ops", 0x1000000c2};
/// The cycles in which the front end filled no slot. The counter mask is the core's width.
inline constexpr Event starved{"de_no_dispatch_per_slot.no_ops_from_frontend:c=width", 0x1060001a0};

inline Shares zen_shares(const Rates& r, double width) {
  Shares s;
  s.retiring = r[retired] / width;
  s.frontend = r[unfed] / width;
  s.bad_speculation = (r[dispatched] - r[retired]) / width;
  s.backend = r[stalled] / width;
  s.smt_contention = r[contended] / width;
  s.heavy = s.retiring * r[microcode] / r[retired];
  s.fetch_latency = r[starved];
  s.mispredicts = s.bad_speculation * r[mispredicted] / (r[mispredicted] + r[resyncs]);
  s.memory = s.backend * r[load_waits] / r[waits];
  return s;
}

inline Shares zen4_shares(const Rates& r) { return zen_shares(r, 6); }
inline Shares zen5_shares(const Rates& r) { return zen_shares(r, 8); }

// clang-format off
inline constexpr std::array zen4_events{
    dispatched, retired, unfed, stalled, contended,
    load_waits, waits, starved, mispredicted, resyncs, microcode};
inline constexpr std::array zen5_events{
    dispatched, retired, unfed, stalled, contended,
    load_waits, waits, starved.encoded_as(0x1080001a0), mispredicted,
    resyncs.encoded_as(0x019f), microcode};
// clang-format on

inline constexpr Core zen4{"Zen 4", cycles, 6, zen4_events, zen4_shares, true};
inline constexpr Core zen5{"Zen 5", cycles, 8, zen5_events, zen5_shares, true};
inline constexpr Core zen6{"Zen 6", cycles, 8, zen5_events, zen5_shares, true};

// The ranges are those of Linux's arch/x86/kernel/cpu/amd.c. The rest of family 0x19 is Zen 3.
// clang-format off
inline constexpr std::array cpus{
    Cpu{0x19, 0x10, 0x1f, &zen4}, Cpu{0x19, 0x60, 0xff, &zen4},
    Cpu{0x1a, 0x00, 0x4f, &zen5}, Cpu{0x1a, 0x60, 0x7f, &zen5}, Cpu{0x1a, 0xd0, 0xd7, &zen5},
    Cpu{0x1a, 0x50, 0x5f, &zen6}, Cpu{0x1a, 0x80, 0xaf, &zen6}, Cpu{0x1a, 0xc0, 0xcf, &zen6},
    Cpu{0x1a, 0xd8, 0xef, &zen6}};
// clang-format on

}  // namespace akin::detail::topdown::amd
