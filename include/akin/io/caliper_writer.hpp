// Writes a profile as a Caliper .cali file, for Hatchet and Thicket.
#pragma once

#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Writes the pooled kernels as one run, with their times, work, events and features. Times, work
/// and events are means over the runs. Throws if the profile has no kernels, if its runs have
/// different labels, or if the file can't be written.
AKIN_API void save_caliper(const Profile& profile, const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/caliper/writer.ipp>
#endif
