// Picks the runs to compare, and prepares them for that.
#pragma once

#include <akin/detail/api.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The runs that `profile.where(labels)` gives, or all runs if there are no labels. If the labels
/// pick one size of a sweep, the other sizes are used to judge it by `features`: a comparison then
/// warns of each kernel whose features still change at that size. Runs of a GPU alone are added
/// to those of a CPU by `join`, and not pooled with them. Throws if no run has the labels.
[[nodiscard]] AKIN_API Profile select_runs(Profile profile, const Labels& labels,
                                           const FeatureNames& features = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/coverage/select_runs.ipp>
#endif
