// Every result as text, in aligned tables for people. The layout may change, so programs should
// read the JSON of <akin/report/json.hpp>.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/agreement.hpp>
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/coverage.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/pairwise.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/analysis/place.hpp>
#include <akin/analysis/predict.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/join.hpp>
#include <akin/model/origin.hpp>
#include <akin/model/profile.hpp>
#include <akin/model/ranks.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/explanation_text.hpp>
#include <akin/report/portability_text.hpp>

namespace akin {

/// The clusters with their kernels, and the scores of the clustering.
[[nodiscard]] AKIN_API std::string to_string(const Clustering& clustering);

/// The adjusted Rand index, and the kernels that only one clustering has.
[[nodiscard]] AKIN_API std::string to_string(const Agreement& agreement);

/// The covered share of the time, each kernel's nearest proxy kernel, and the representatives.
[[nodiscard]] AKIN_API std::string to_string(const Coverage& coverage);

/// Each kernel's imbalance across the ranks, and the ranks that differ from the rest.
[[nodiscard]] AKIN_API std::string to_string(const Ranks& ranks);

/// Each kernel's predicted time with its interval, the total, and the validation if there is one.
[[nodiscard]] AKIN_API std::string to_string(const Prediction& prediction);

/// The errors of the predictions for the benchmarks that were held out.
[[nodiscard]] AKIN_API std::string to_string(const Validation& validation);

/// Each kernel's nearest kernels, with their similarities.
[[nodiscard]] AKIN_API std::string to_string(const Matching& matching);

/// The matrix of distances between the kernels.
[[nodiscard]] AKIN_API std::string to_string(const PairwiseDistances& pairwise);

/// The kernels' coordinates on the principal components, and each component's share of the
/// variance.
[[nodiscard]] AKIN_API std::string to_string(const Pca& pca);

/// Each stage's device and times, and the gain over the best single device.
[[nodiscard]] AKIN_API std::string to_string(const Placement& placement);

/// The kernels by self time, with their limits, and then the features that `features` names.
/// Without names, all but the sampler's are shown. If `kernel_names` names kernels, only those are
/// shown, with their hot spots and parts, and with their shares of the whole profile. Throws if the
/// runs have different labels, or if a name is unknown.
[[nodiscard]] AKIN_API std::string to_string(const Profile& whole,
                                             const FeatureNames& features = {},
                                             const std::vector<std::string>& kernel_names = {});

/// The size from which each kernel is stable.
[[nodiscard]] AKIN_API std::string to_string(const SizeStability& stability);

/// The kernels that were paired, and those that stayed unmatched.
[[nodiscard]] AKIN_API std::string to_string(const Joining& joining);

/// What `doctor` found: whether each back end runs, and how it runs or why it can't.
[[nodiscard]] AKIN_API std::string to_string(const std::vector<BackendStatus>& backends);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/report/matrix_text.ipp>
#include <akin/detail/cluster/report/text.ipp>
#include <akin/detail/coverage/report/size_text.ipp>
#include <akin/detail/coverage/report/text.ipp>
#include <akin/detail/match/report/text.ipp>
#include <akin/detail/predict/report/placement_text.ipp>
#include <akin/detail/predict/report/prediction_text.ipp>
#include <akin/detail/show/profile_text.ipp>
#include <akin/detail/show/ranks_text.ipp>
#include <akin/detail/show/text.ipp>
#endif
