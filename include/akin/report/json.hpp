// Every result as JSON, as the akin command prints it. Each call returns one object in ASCII, with
// a line break at its end. docs/command.md lists the keys.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/agreement.hpp>
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/coverage.hpp>
#include <akin/analysis/explain.hpp>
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
#include <akin/report/diff_json.hpp>
#include <akin/report/portability_json.hpp>

namespace akin {

/// Each kernel's nearest kernels, with their similarities.
[[nodiscard]] AKIN_API std::string json_report(const Matching& matching);

/// The similarity of two kernels, each feature's share in their distance, and their hot spots and
/// parts.
[[nodiscard]] AKIN_API std::string json_report(const Explanation& explanation);

/// The clusters with their kernels, and the scores of the clustering.
[[nodiscard]] AKIN_API std::string json_report(const Clustering& clustering);

/// The adjusted Rand index, and the kernels that only one clustering has.
[[nodiscard]] AKIN_API std::string json_report(const Agreement& agreement);

/// The covered share of the time, each kernel's nearest proxy kernel, and the representatives.
[[nodiscard]] AKIN_API std::string json_report(const Coverage& coverage);

/// The size from which each kernel is stable.
[[nodiscard]] AKIN_API std::string json_report(const SizeStability& stability);

/// The matrix of distances between the kernels.
[[nodiscard]] AKIN_API std::string json_report(const PairwiseDistances& pairwise);

/// The kernels' coordinates on the principal components, and each component's share of the
/// variance.
[[nodiscard]] AKIN_API std::string json_report(const Pca& pca);

/// Each stage's device and times, and the gain over the best single device.
[[nodiscard]] AKIN_API std::string json_report(const Placement& placement);

/// Each kernel's predicted time with its interval, the total, and the validation if there is one.
[[nodiscard]] AKIN_API std::string json_report(const Prediction& prediction);

/// The errors of the predictions for the benchmarks that were held out.
[[nodiscard]] AKIN_API std::string json_report(const Validation& validation);

/// The runs, and each kernel's times, limit, hot spots, parts, counts and features: all features,
/// or those that `features` names. If `kernel_names` names kernels, only those are listed. Throws
/// if the runs have different labels, or if a name is unknown.
[[nodiscard]] AKIN_API std::string json_report(const Profile& whole,
                                               const FeatureNames& features = {},
                                               const std::vector<std::string>& kernel_names = {});

/// The kernels that were paired, and those that stayed unmatched.
[[nodiscard]] AKIN_API std::string json_report(const Joining& joining);

/// What `doctor` found: whether each back end runs, and how it runs or why it can't.
[[nodiscard]] AKIN_API std::string json_report(const std::vector<BackendStatus>& backends);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/report/json.ipp>
#include <akin/detail/compare/report/explanation_json.ipp>
#include <akin/detail/coverage/report/json.ipp>
#include <akin/detail/match/report/json.ipp>
#include <akin/detail/predict/report/placement_json.ipp>
#include <akin/detail/predict/report/prediction_json.ipp>
#include <akin/detail/show/json.ipp>
#endif
