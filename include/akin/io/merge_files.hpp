// Merges more files than would fit in memory.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The profile of the folder of parts that `akin run` leaves if it is killed. All processes of a
/// repeat add up. A part that can't be read is left out, with the warning `unreadable_parts`.
[[nodiscard]] AKIN_API Profile merge_parts(const std::string& folder);

/// What `merge(load_any(paths))` gives, but it holds one file at a time. A path may also be a
/// folder for `merge_parts`.
[[nodiscard]] AKIN_API Profile merge_files(const std::vector<std::string>& paths);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/merge_files.ipp>
#endif
