// Reads what `portability` takes: profiles, ppbcc's two kinds of CSV, and tables of platforms.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/timings.hpp>

namespace akin {

/// A file's content says which kind it is. A table of platforms is a problem, named after its file.
[[nodiscard]] AKIN_API Timings load_timings(const std::vector<std::string>& paths);

[[nodiscard]] AKIN_API Timings load_timings(std::initializer_list<std::string> paths);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/load_timings.ipp>
#endif
