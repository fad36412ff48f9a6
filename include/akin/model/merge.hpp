// Makes one run of the parts that were recorded apart: forked workers, ranks, and passes with
// different events.
#pragma once

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// Adds up the forked workers and the ranks of a run, and joins runs that counted different events
/// into one that has them all. Repeats stay apart, as do runs with other labels, and whole runs
/// from another machine or compiler.
[[nodiscard]] AKIN_API Profile merge(const Profile& profile);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/merge/merge.ipp>
#endif
