// Results as the command's --json prints them. docs/command.md lists the keys.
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
#include <akin/report/diff_json.hpp>
#include <akin/report/portability_json.hpp>

namespace akin {

[[nodiscard]] AKIN_API std::string json_report(const Matching& matching);

[[nodiscard]] AKIN_API std::string json_report(const Clustering& clustering);

[[nodiscard]] AKIN_API std::string json_report(const Agreement& agreement);

[[nodiscard]] AKIN_API std::string json_report(const Coverage& coverage);

[[nodiscard]] AKIN_API std::string json_report(const SizeStability& stability);

[[nodiscard]] AKIN_API std::string json_report(const PairwiseDistances& pairwise);

[[nodiscard]] AKIN_API std::string json_report(const Pca& pca);

[[nodiscard]] AKIN_API std::string json_report(const Placement& placement);

[[nodiscard]] AKIN_API std::string json_report(const Prediction& prediction);

[[nodiscard]] AKIN_API std::string json_report(const Validation& validation);

[[nodiscard]] AKIN_API std::string json_report(const Profile& profile,
                                               const FeatureNames& features = {});

[[nodiscard]] AKIN_API std::string json_report(const Joining& joining);

[[nodiscard]] AKIN_API std::string json_report(const std::vector<BackendStatus>& backends);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/report/json.ipp>
#include <akin/detail/coverage/report/json.ipp>
#include <akin/detail/match/report/json.ipp>
#include <akin/detail/predict/report/placement_json.ipp>
#include <akin/detail/predict/report/prediction_json.ipp>
#include <akin/detail/show/json.ipp>
#endif
