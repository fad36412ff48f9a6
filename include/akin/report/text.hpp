// `to_string` for every result, as aligned tables for people.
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

[[nodiscard]] AKIN_API std::string to_string(const Clustering& clustering);

[[nodiscard]] AKIN_API std::string to_string(const Agreement& agreement);

[[nodiscard]] AKIN_API std::string to_string(const Coverage& coverage);

[[nodiscard]] AKIN_API std::string to_string(const Ranks& ranks);

[[nodiscard]] AKIN_API std::string to_string(const Prediction& prediction);

[[nodiscard]] AKIN_API std::string to_string(const Validation& validation);

[[nodiscard]] AKIN_API std::string to_string(const Matching& matching);

[[nodiscard]] AKIN_API std::string to_string(const PairwiseDistances& pairwise);

[[nodiscard]] AKIN_API std::string to_string(const Pca& pca);

[[nodiscard]] AKIN_API std::string to_string(const Placement& placement);

/// The kernels by self time, with their limits. The named features follow, or else all but the
/// sampler's.
[[nodiscard]] AKIN_API std::string to_string(const Profile& profile,
                                             const FeatureNames& features = {});

[[nodiscard]] AKIN_API std::string to_string(const SizeStability& stability);

[[nodiscard]] AKIN_API std::string to_string(const Joining& joining);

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
