// The names that reports give to the values of options, for programs that read such values as text.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/diff.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// Each `Scale` by its name, such as "zscore".
[[nodiscard]] AKIN_API std::map<std::string, Scale> scale_names();

/// Each `Metric` by its name, such as "cosine".
[[nodiscard]] AKIN_API std::map<std::string, Metric> metric_names();

/// Each `ClusterMethod` by its name, such as "ward".
[[nodiscard]] AKIN_API std::map<std::string, ClusterMethod> method_names();

/// Each `Criterion` by its name, such as "silhouette".
[[nodiscard]] AKIN_API std::map<std::string, Criterion> criterion_names();

/// Each `Verdict` by its name, such as "slower".
[[nodiscard]] AKIN_API std::map<std::string, Verdict> verdict_names();

/// The end of a message about an unknown name: "did you mean ...?" with the closest known names,
/// or a list of some known names if none is close.
[[nodiscard]] AKIN_API std::string suggest_names(std::string_view unknown,
                                                 const std::vector<std::string>& known);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/report/names.ipp>
#endif
