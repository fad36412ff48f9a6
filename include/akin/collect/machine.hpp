// Tells what a profile that is made on this machine would be like.
#pragma once

#include <set>
#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The model of this machine's CPU, as `Origin::machine` records it.
[[nodiscard]] AKIN_API std::string machine_name();

/// Whether akin's back ends with these names measure a set of CPU features that some kernel of the
/// profile has, so that their results could be compared with it. `doctor` tells which back ends
/// run here. Throws if the profile's runs have different labels.
[[nodiscard]] AKIN_API bool can_measure_like(const Profile& profile,
                                             const std::set<std::string>& backends);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/collect/machine.ipp>
#endif
