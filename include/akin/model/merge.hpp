// Combines the parts of a run that were recorded separately: forked workers, ranks, and passes that
// counted different events.
#pragma once

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Returns the profile with the forked workers and the ranks of each run added up. Runs that
/// counted different events (passes) are combined into one run that has all the events. Repeats
/// stay separate, as do runs with different labels, and whole runs from another machine or
/// compiler.
[[nodiscard]] AKIN_API Profile merge(const Profile& profile);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/merge/merge.ipp>
#endif
