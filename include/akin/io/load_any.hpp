// Reads every format that akin knows. A file's content says which it is, not its name.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The runs of all the files, as one profile.
[[nodiscard]] AKIN_API Profile load_any(const std::vector<std::string>& paths);

/// Without this, `{"a", "b"}` could also be a string, made from two iterators.
[[nodiscard]] AKIN_API Profile load_any(std::initializer_list<std::string> paths);

[[nodiscard]] AKIN_API Profile load_any(const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/load_any.ipp>
#endif
