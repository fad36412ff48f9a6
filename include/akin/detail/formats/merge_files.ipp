// Merges more profile files than would fit in memory.
#pragma once

#include <string>
#include <vector>

#include <akin/io/merge_files.hpp>

#include <akin/detail/formats/merge_files.hpp>
#include <akin/detail/profile/run.hpp>

namespace akin {

AKIN_API Profile merge_parts(const std::string& folder) {
  return Profile{detail::runs_of_parts(folder)};
}

AKIN_API Profile merge_files(const std::vector<std::string>& paths,
                             const MergeFilesOptions& options) {
  bool has_runs = false;
  Profile merged = detail::merge_kept_runs(paths, [&](const Run& run) {
    const bool is_merged = detail::has_labels(run, options.where);
    has_runs = has_runs || is_merged;
    if (options.on_run) options.on_run(is_merged);
    return is_merged;
  });
  if (!has_runs && !options.where.empty())
    detail::fail("no run has {}", detail::describe(options.where));
  return merged;
}

}  // namespace akin
