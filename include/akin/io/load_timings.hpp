// Reads what `portability` takes: profiles, the tables of ppbcc, RAJAPerf and the P3 Analysis
// Library, and tables of platforms.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/timings.hpp>

namespace akin {

/// Reads all the files, and recognises the kind of each from its content. A table of platforms
/// counts as one problem, which is named after its file. A timing table of RAJAPerf counts
/// as one platform, which is named after its path. Throws if a file can't be read.
[[nodiscard]] AKIN_API Timings load_timings(const std::vector<std::string>& paths);

/// The same for a list in braces.
[[nodiscard]] AKIN_API Timings load_timings(std::initializer_list<std::string> paths);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/load_timings.ipp>
#endif
