// Reads every format that akin knows: its own, those of the tools in docs/importing.md, and CSV
// tables. The format is recognised from a file's content, whatever its name.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The runs of all the files, as one profile. Caliper's files of single ranks are added up, and
/// those of different experiments get different labels. Throws if a file can't be read, and names
/// it.
[[nodiscard]] AKIN_API Profile load_any(const std::vector<std::string>& paths);

/// The same for a list in braces. Without this overload, `{"a", "b"}` would be ambiguous, since it
/// could also make a string from two iterators.
[[nodiscard]] AKIN_API Profile load_any(std::initializer_list<std::string> paths);

/// The runs of one file.
[[nodiscard]] AKIN_API Profile load_any(const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/load_any.ipp>
#endif
