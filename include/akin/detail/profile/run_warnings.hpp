// The warnings that say that a run is incomplete, and functions that find and remove warnings by
// code.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include <akin/model/run.hpp>

namespace akin::detail {

inline constexpr const char* partial_run_code = "partial_run";
inline constexpr const char* missing_ranks_code = "missing_ranks";
inline constexpr const char* lost_workers_code = "lost_workers";
inline constexpr const char* separate_workers_code = "separate_workers";
inline constexpr const char* unreadable_parts_code = "unreadable_parts";

inline bool has_warning(const Run& run, std::string_view code) {
  return std::any_of(run.warnings.begin(), run.warnings.end(),
                     [&](const Warning& warning) { return warning.code == code; });
}

inline void erase_warnings(Run& run, std::string_view code) {
  std::vector<Warning>& all = run.warnings;
  const auto has_code = [&](const Warning& warning) { return warning.code == code; };
  all.erase(std::remove_if(all.begin(), all.end(), has_code), all.end());
}

/// Adds the warnings whose codes are new. It ignores the messages, since each process words the
/// same warning differently.
inline void add_new_warnings(Run& sum, const std::vector<Warning>& more) {
  for (const Warning& warning : more) {
    if (!has_warning(sum, warning.code)) sum.warnings.push_back(warning);
  }
}

}  // namespace akin::detail
