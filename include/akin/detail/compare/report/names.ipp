// The names of the options' values.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/report/names.hpp>

#include <akin/detail/support/close_names.hpp>

namespace akin {

AKIN_API std::map<std::string, Scale> scale_names() {
  return {{"fixed", Scale::fixed},
          {"none", Scale::none},
          {"zscore", Scale::zscore},
          {"minmax", Scale::minmax}};
}

AKIN_API std::map<std::string, ClusterMethod> method_names() {
  return {{"ward", ClusterMethod::ward},
          {"kmeans", ClusterMethod::kmeans},
          {"average", ClusterMethod::average},
          {"complete", ClusterMethod::complete},
          {"single", ClusterMethod::single}};
}

AKIN_API std::map<std::string, Metric> metric_names() {
  return {{"euclidean", Metric::euclidean},
          {"manhattan", Metric::manhattan},
          {"cosine", Metric::cosine},
          {"jensen_shannon", Metric::jensen_shannon}};
}

AKIN_API std::map<std::string, Criterion> criterion_names() {
  return {{"vote", Criterion::vote},
          {"silhouette", Criterion::silhouette},
          {"calinski_harabasz", Criterion::calinski_harabasz},
          {"davies_bouldin", Criterion::davies_bouldin},
          {"dunn", Criterion::dunn},
          {"gap", Criterion::gap},
          {"bic", Criterion::bic}};
}

AKIN_API std::map<std::string, Verdict> verdict_names() {
  return {{"same", Verdict::same},      {"changed", Verdict::changed}, {"slower", Verdict::slower},
          {"faster", Verdict::faster},  {"unsure", Verdict::unsure},   {"added", Verdict::added},
          {"removed", Verdict::removed}};
}

AKIN_API std::string suggest_names(std::string_view unknown,
                                   const std::vector<std::string>& known) {
  return detail::suggest(unknown, {known.begin(), known.end()});
}

}  // namespace akin
