// Merges more profile files than would fit in memory.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Reads the folder of parts that `akin run` leaves if it is killed, in which each process has a
/// file. The processes of each repeat are added up. A part that can't be read is left out, with
/// the warning `unreadable_parts`. Throws if this is no such folder, or if no part can be read.
[[nodiscard]] AKIN_API Profile merge_parts(const std::string& folder);

/// The options of `merge_files`.
struct MergeFilesOptions {
  Labels where;  ///< Only the runs that carry all of these labels are merged.
  /// If set, this is called once for each run that is read, and is told whether it is merged.
  std::function<void(bool is_merged)> on_run;
};

/// Gives what `merge(load_any(paths))` gives, but holds only one file in memory at a time. A path
/// may also be a folder for `merge_parts`. Throws if a file can't be read, or if no run has the
/// labels of `options.where`.
[[nodiscard]] AKIN_API Profile merge_files(const std::vector<std::string>& paths,
                                           const MergeFilesOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/merge_files.ipp>
#endif
