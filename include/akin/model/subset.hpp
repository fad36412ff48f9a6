// Selects some of a profile's kernels.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Returns the profile with only the named kernels. Throws `Error` for an unknown name, with a
/// message that suggests similar names. In a run that has `outside_scopes`, the time of the other
/// kernels is added to that, so the named ones keep their shares of the whole run.
[[nodiscard]] AKIN_API Profile subset(const Profile& profile,
                                      const std::vector<std::string>& names);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/subset.ipp>
#endif
