#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The profile with only the named kernels. Throws for an unknown name, and suggests close ones.
[[nodiscard]] AKIN_API Profile subset(const Profile& profile,
                                      const std::vector<std::string>& names);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/subset.ipp>
#endif
