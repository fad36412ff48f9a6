// Writes a profile's features as plain CSV.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Writes a row for each kernel of each run, with all its features or the named features and sets.
/// The cell of a missing value, time or number of calls is empty.
/// Throws if no kernel has a named one, or if writing fails; an existing file is then unchanged.
AKIN_API void save_csv(const Profile& profile, const std::string& path,
                       const std::vector<std::string>& features = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/csv/table_writer.ipp>
#endif
