// Saves and loads profiles in akin's own file format, which is JSON.
#pragma once

#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Writes all runs of the profile. Throws if that fails, and an existing file is then unchanged.
AKIN_API void save(const Profile& profile, const std::string& path);

/// Reads a file that `save` wrote, and throws if it can't. `load_any` reads other tools' files too.
[[nodiscard]] AKIN_API Profile load(const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/json/profile.ipp>
#endif
