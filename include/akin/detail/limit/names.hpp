// The values of `Limit::name`.
#pragma once

namespace akin::detail {

inline constexpr const char* bandwidth_limit = "memory_bandwidth";
inline constexpr const char* latency_limit = "memory_latency";
inline constexpr const char* core_limit = "core";
inline constexpr const char* branch_limit = "branches";
inline constexpr const char* instruction_limit = "instructions";
inline constexpr const char* unknown_limit = "unknown";

}  // namespace akin::detail
