// The events that count misses of the last-level cache. perf's `cache-misses` does so only on
// Intel's cores: on AMD's it counts misses of L2, and on Arm and POWER those of L1.
#pragma once

namespace akin::detail {

// Keys of `Origin::metadata`, which the back ends that count events set.
inline constexpr const char* cache_levels_key = "cache.levels";
inline constexpr const char* line_bytes_key = "cache.line_bytes";  // of the last level

inline constexpr const char* intel_misses = "cache-misses";
inline constexpr const char* last_level_load_misses = "LLC-load-misses";
inline constexpr const char* arm_l2_refills = "L2D_CACHE_REFILL";
inline constexpr const char* zen_memory_fills = "ls_any_fills_from_sys.dram_io_all";

// Zen 2 counts demand fills and prefetch fills separately.
inline constexpr const char* zen2_demand_fills = "ls_refills_from_sys.dram";
inline constexpr const char* zen2_prefetch_fills = "ls_hw_pf_dc_fill.dram";

}  // namespace akin::detail
