// Picks the runs to compare from a sweep over problem sizes.
#pragma once

#include <akin/analysis/select_runs.hpp>
#include <akin/analysis/size_stability.hpp>

namespace akin {

AKIN_API Profile select_runs(Profile profile, const Labels& labels, const FeatureNames& features) {
  if (labels.empty()) return profile;
  Profile picked = profile.where(labels);
  Labels other_labels = picked.runs().front().labels;
  if (picked.has_mixed_labels() || other_labels.erase("size") == 0) return picked;
  SizeStabilityOptions options;
  options.features = features;
  try {
    return size_stability(profile.where(other_labels), options).profile.where(labels);
  } catch (const Error&) {  // The runs are no sweep, so nothing is known of other sizes.
    return picked;
  }
}

}  // namespace akin
