// The top-down events and formulas of Intel's cores, which are those of github.com/intel/perfmon.
#pragma once

#include <array>

#include <akin/detail/features/topdown/formula.hpp>

namespace akin::detail::topdown::intel {

using Use = Event::Use;

inline constexpr Event cycles{"CPU_CLK_UNHALTED.THREAD_P", 0x003c};
inline constexpr Event alone{"CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE", 0x023c, Use::with_smt};
inline constexpr Event reference{"CPU_CLK_UNHALTED.REF_XCLK", 0x013c, Use::with_smt};
inline constexpr Event instructions{"INST_RETIRED.ANY_P", 0x00c0};
inline constexpr Event issued{"UOPS_ISSUED.ANY", 0x010e};
inline constexpr Event retired{"UOPS_RETIRED.RETIRE_SLOTS", 0x02c2};
inline constexpr Event fused{"UOPS_RETIRED.MACRO_FUSED", 0x04c2};
inline constexpr Event recovery{"INT_MISC.RECOVERY_CYCLES", 0x010d};
inline constexpr Event undelivered{"IDQ_UOPS_NOT_DELIVERED.CORE", 0x019c};
inline constexpr Event starved{"IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE", 0x400019c};
inline constexpr Event mispredicted{"BR_MISP_RETIRED.ALL_BRANCHES", 0x00c5};
inline constexpr Event machine_clears{"MACHINE_CLEARS.COUNT", 0x10401c3};
inline constexpr Event microcode{"IDQ.MS_UOPS", 0x3079};
inline constexpr Event stalls{"CYCLE_ACTIVITY.STALLS_TOTAL", 0x40004a3};
inline constexpr Event load_stalls{"CYCLE_ACTIVITY.STALLS_MEM_ANY", 0x140014a3};
inline constexpr Event store_stalls{"EXE_ACTIVITY.BOUND_ON_STORES", 0x40a6};
inline constexpr Event one_port{"EXE_ACTIVITY.1_PORTS_UTIL", 0x02a6};
inline constexpr Event two_ports{"EXE_ACTIVITY.2_PORTS_UTIL", 0x04a6};

inline Value mispredicts(const Rates& r, const Shares& s) {
  return s.bad_speculation * r[mispredicted] / (r[mispredicted] + r[machine_clears]);
}

inline Value memory_by_ports(const Rates& r, const Shares& s) {
  return s.backend * (r[load_stalls] + r[store_stalls]) /
         (r[stalls] + r[one_port] + s.retiring * r[two_ports] + r[store_stalls]);
}

// Broadwell to Cascade Lake

/// Returns the thread's share of its core's slots: all of them while its SMT sibling idles, and
/// otherwise half. Counting for both threads at once would need privileges.
inline Value share_of_core(const Rates& r) {
  if (!r.has_smt()) return 1;
  return if_above(r[reference], 0, (1 + r[alone] / r[reference]) / 2, 1);
}

inline Shares four_wide(const Rates& r) {
  const Value width = 4 * share_of_core(r);
  Shares s;
  s.retiring = r[retired] / width;
  s.frontend = r[undelivered] / width;
  s.bad_speculation = (r[issued] - r[retired]) / width + r[recovery];
  s.backend = 1 - s.retiring - s.frontend - s.bad_speculation;
  s.fetch_latency = 4 * r[starved] / width;
  s.mispredicts = mispredicts(r, s);
  return s;
}

inline constexpr Event store_buffer{"RESOURCE_STALLS.SB", 0x08a2};
inline constexpr Event one_executed{"UOPS_EXECUTED.CYCLES_GE_1_UOP_EXEC", 0x10001b1};
inline constexpr Event two_executed{"UOPS_EXECUTED.CYCLES_GE_2_UOPS_EXEC", 0x20001b1};
inline constexpr Event three_executed{"UOPS_EXECUTED.CYCLES_GE_3_UOPS_EXEC", 0x30001b1};
inline constexpr Event nothing_waiting{"RS_EVENTS.EMPTY_CYCLES", 0x015e};

inline Shares broadwell_shares(const Rates& r) {
  Shares s = four_wide(r);
  const Value busy = if_above(r[instructions], 1.8, r[three_executed], r[two_executed]);
  const Value unfed = if_above(s.fetch_latency, 0.1, r[nothing_waiting], 0);
  s.memory = s.backend * (r[load_stalls] + r[store_buffer]) /
             (r[stalls] + r[one_executed] - busy - unfed + r[store_buffer]);
  s.heavy = r[retired] / r[issued] * r[microcode] / (4 * share_of_core(r));
  return s;
}

inline Shares skylake_shares(const Rates& r) {
  Shares s = four_wide(r);
  s.memory = memory_by_ports(r, s);
  s.heavy = (r[retired] + r[fused] - r[instructions]) / (4 * share_of_core(r));
  return s;
}

// clang-format off
inline constexpr std::array broadwell_events{
    instructions, issued, retired, recovery.encoded_as(0x100030d), undelivered,
    alone, reference, load_stalls.encoded_as(0x60006a3), stalls,
    one_executed, two_executed, three_executed, store_buffer,
    mispredicted, machine_clears, starved, nothing_waiting, microcode};
inline constexpr std::array skylake_events{
    instructions, issued, retired, recovery, undelivered,
    alone, reference, load_stalls, stalls,
    store_stalls, one_port, two_ports, fused,
    mispredicted, machine_clears, starved};
// clang-format on

inline constexpr Core broadwell{"Broadwell", cycles, 4, broadwell_events, broadwell_shares};
inline constexpr Core skylake{"Skylake", cycles, 4, skylake_events, skylake_shares};

// Ice Lake and later, whose hardware classifies the slots (PERF_METRICS)

inline constexpr Event slots{"TOPDOWN.SLOTS", 0x0400};
inline constexpr Event retiring_slots{"topdown-retiring", 0x8000, Use::as_metric};
inline constexpr Event bad_slots{"topdown-bad-spec", 0x8100, Use::as_metric};
inline constexpr Event frontend_slots{"topdown-fe-bound", 0x8200, Use::as_metric};
inline constexpr Event backend_slots{"topdown-be-bound", 0x8300, Use::as_metric};
inline constexpr Event heavy_slots{"topdown-heavy-ops", 0x8400, Use::as_metric};
inline constexpr Event mispredict_slots{"topdown-br-mispredict", 0x8500, Use::as_metric};
inline constexpr Event latency_slots{"topdown-fetch-lat", 0x8600, Use::as_metric};
inline constexpr Event memory_slots{"topdown-mem-bound", 0x8700, Use::as_metric};
inline constexpr Event dropped{"INT_MISC.UOP_DROPPING", 0x10ad};

/// Returns the sum of the four level 1 metrics. Each is rounded to 1/255, so their sum is a better
/// denominator than the count of slots.
inline Value metrics_sum(const Rates& r) {
  return r[retiring_slots] + r[bad_slots] + r[frontend_slots] + r[backend_slots];
}

inline Shares metrics_level_one(const Rates& r, Value less_frontend, Value more_backend) {
  Shares s;
  s.retiring = r[retiring_slots] / metrics_sum(r);
  s.frontend = r[frontend_slots] / metrics_sum(r) - less_frontend;
  s.backend = r[backend_slots] / metrics_sum(r) + more_backend;
  s.bad_speculation = at_least_zero(1 - s.retiring - s.frontend - s.backend);
  return s;
}

inline constexpr Event clears{"INT_MISC.CLEARS_COUNT", 0x104010d};
inline constexpr Event retired_uops{"UOPS_RETIRED.SLOTS", 0x02c2};
inline constexpr Event decoders{"UOPS_DECODED.DEC0", 0x0156};
inline constexpr Event decoding_cycles{"UOPS_DECODED.DEC0:c=1", 0x1000156};
inline constexpr Event decoded{"IDQ.MITE_UOPS", 0x0479};

inline Shares ice_lake_shares(const Rates& r) {
  Shares s = metrics_level_one(r, r[dropped], 5 * r[clears]);
  s.fetch_latency = 5 * r[starved] - r[dropped];
  s.mispredicts = mispredicts(r, s);
  s.memory = memory_by_ports(r, s);
  s.heavy = r[retired_uops] / r[issued] * r[microcode] +
            s.retiring * (r[decoders] - r[decoding_cycles]) / r[decoded];
  return s;
}

inline Shares metrics_level_two(const Rates& r, Value less_frontend) {
  Shares s = metrics_level_one(r, less_frontend, 0);
  s.heavy = r[heavy_slots] / metrics_sum(r);
  s.fetch_latency = r[latency_slots] / metrics_sum(r) - less_frontend;
  s.mispredicts = r[mispredict_slots] / metrics_sum(r);
  s.memory = r[memory_slots] / metrics_sum(r);
  return s;
}

inline Shares golden_cove_shares(const Rates& r) { return metrics_level_two(r, r[dropped]); }
inline Shares lion_cove_shares(const Rates& r) { return metrics_level_two(r, 0); }

// clang-format off
inline constexpr std::array ice_lake_events{
    retiring_slots, bad_slots, frontend_slots, backend_slots, dropped.encoded_as(0x100d), clears,
    load_stalls, stalls, store_stalls.encoded_as(0x20040a6), one_port, two_ports,
    starved.encoded_as(0x500019c),
    mispredicted, machine_clears, retired_uops, issued,
    microcode, decoders, decoding_cycles, decoded};
inline constexpr std::array golden_cove_events{
    retiring_slots, bad_slots, frontend_slots, backend_slots,
    heavy_slots, mispredict_slots, latency_slots, memory_slots, dropped};
inline constexpr std::array lion_cove_events{
    retiring_slots, bad_slots, frontend_slots, backend_slots,
    heavy_slots, mispredict_slots, latency_slots, memory_slots};
// clang-format on

inline constexpr Core ice_lake{"Ice Lake", slots, 1, ice_lake_events, ice_lake_shares};
inline constexpr Core golden_cove{"Golden Cove", slots, 1, golden_cove_events, golden_cove_shares};
inline constexpr Core lion_cove{"Lion Cove", slots, 1, lion_cove_events, lion_cove_shares};

// The efficient cores

inline constexpr Event atom_cycles{"CPU_CLK_UNHALTED.CORE_P", 0x003c};
inline constexpr Event atom_retiring{"TOPDOWN_RETIRING.ALL", 0x00c2};
inline constexpr Event atom_frontend{"TOPDOWN_FE_BOUND.ALL", 0x0071};
inline constexpr Event atom_backend{"TOPDOWN_BE_BOUND.ALL", 0x0074};

inline Shares atom_shares(const Rates& r, double width) {
  Shares s;
  s.retiring = r[atom_retiring] / width;
  s.frontend = r[atom_frontend] / width;
  s.backend = r[atom_backend] / width;
  s.bad_speculation = 1 - s.retiring - s.frontend - s.backend;
  return s;
}

inline Shares gracemont_shares(const Rates& r) { return atom_shares(r, 5); }
inline Shares crestmont_shares(const Rates& r) { return atom_shares(r, 6); }
inline Shares skymont_shares(const Rates& r) { return atom_shares(r, 8); }

inline constexpr std::array gracemont_events{atom_retiring, atom_frontend, atom_backend};
inline constexpr std::array crestmont_events{atom_retiring.encoded_as(0x0072), atom_frontend,
                                             atom_backend};
inline constexpr std::array skymont_events{atom_retiring.encoded_as(0x02c2),
                                           atom_frontend.encoded_as(0x019c),
                                           atom_backend.encoded_as(0x02a4)};

inline constexpr Core gracemont{"Gracemont", atom_cycles, 5, gracemont_events, gracemont_shares};
inline constexpr Core crestmont{"Crestmont", atom_cycles, 6, crestmont_events, crestmont_shares};
inline constexpr Core skymont{"Skymont", atom_cycles, 8, skymont_events, skymont_shares};

constexpr Cpu model(unsigned number, const Core& core, const Core* efficient_core = nullptr) {
  return {6, number, number, &core, efficient_core};
}

// clang-format off
inline constexpr std::array cpus{
    model(0x3d, broadwell), model(0x47, broadwell), model(0x4f, broadwell), model(0x56, broadwell),
    model(0x4e, skylake), model(0x5e, skylake),
    model(0x55, skylake),                                        // also Cascade Lake
    model(0x8e, skylake), model(0x9e, skylake),                  // Kaby Lake, Coffee Lake
    model(0xa5, skylake), model(0xa6, skylake),                  // Comet Lake
    model(0x6a, ice_lake), model(0x6c, ice_lake), model(0x7d, ice_lake), model(0x7e, ice_lake),
    model(0x8c, ice_lake), model(0x8d, ice_lake),                // Tiger Lake
    model(0xa7, ice_lake),                                       // Rocket Lake
    model(0x8f, golden_cove), model(0xcf, golden_cove),          // Sapphire and Emerald Rapids
    model(0xad, golden_cove), model(0xae, golden_cove),          // Granite Rapids
    model(0x97, golden_cove, &gracemont), model(0x9a, golden_cove, &gracemont),  // Alder Lake
    model(0xb7, golden_cove, &gracemont), model(0xba, golden_cove, &gracemont),  // Raptor Lake
    model(0xbf, golden_cove, &gracemont),
    model(0xbe, gracemont),                                      // Alder Lake N
    model(0xaf, crestmont), model(0xb6, crestmont),              // Sierra Forest, Grand Ridge
    model(0xaa, golden_cove, &crestmont), model(0xac, golden_cove, &crestmont),  // Meteor Lake
    model(0xb5, golden_cove, &crestmont),                        // Arrow Lake U
    model(0xc5, lion_cove, &skymont), model(0xc6, lion_cove, &skymont),          // Arrow Lake
    model(0xbd, lion_cove, &skymont)};                           // Lunar Lake
// clang-format on

}  // namespace akin::detail::topdown::intel
