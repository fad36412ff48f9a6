// How reports and the command spell the values of options.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include <akin/analysis/cluster.hpp>

namespace akin::detail {

inline std::map<std::string, Scale> scale_names() {
  return {{"fixed", Scale::fixed},
          {"none", Scale::none},
          {"zscore", Scale::zscore},
          {"minmax", Scale::minmax}};
}

inline std::map<std::string, ClusterMethod> method_names() {
  return {{"ward", ClusterMethod::ward},
          {"kmeans", ClusterMethod::kmeans},
          {"average", ClusterMethod::average},
          {"complete", ClusterMethod::complete},
          {"single", ClusterMethod::single}};
}

inline std::map<std::string, Metric> metric_names() {
  return {{"euclidean", Metric::euclidean},
          {"manhattan", Metric::manhattan},
          {"cosine", Metric::cosine},
          {"jensen_shannon", Metric::jensen_shannon}};
}

inline std::map<std::string, Criterion> criterion_names() {
  return {{"vote", Criterion::vote},
          {"silhouette", Criterion::silhouette},
          {"calinski_harabasz", Criterion::calinski_harabasz},
          {"davies_bouldin", Criterion::davies_bouldin},
          {"dunn", Criterion::dunn},
          {"gap", Criterion::gap},
          {"bic", Criterion::bic}};
}

template <class Value>
std::string name_in(const std::map<std::string, Value>& names, Value value) {
  const auto is_it = [&](const auto& entry) { return entry.second == value; };
  return std::find_if(names.begin(), names.end(), is_it)->first;
}

}  // namespace akin::detail
