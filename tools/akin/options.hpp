// Turns arguments into the library's options.
#pragma once

#include <memory>
#include <string>

#include <akin/detail/compare/report/option_names.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/detail/support/parse_number.hpp>

#include "inputs.hpp"
#include "progress_line.hpp"

namespace akin::command {

inline void fill(AnalysisOptions& options, const Arguments& arguments) {
  options.features = feature_names(arguments);
  options.scale = detail::scale_names().at(arguments.scale);
  options.metric = detail::metric_names().at(arguments.metric);
  for (const auto& [name, text] : detail::parse_labels(detail::joined(arguments.weights, ","))) {
    const auto weight = detail::parse_number<double>(text);
    if (!weight) detail::fail("the weight of '{}' is '{}', which is no number", name, text);
    options.weights[name] = *weight;
  }
  options.threads = arguments.threads;
  options.progress = [line = std::make_shared<ProgressLine>()](const char* task, double done) {
    line->show(task, done);
  };
}

template <class Options>
Options options_of(const Arguments& arguments) {
  Options options;
  fill(options, arguments);
  return options;
}

template <class Options>
Options options_with_threshold(const Arguments& arguments) {
  auto options = options_of<Options>(arguments);
  options.least_similarity = arguments.least_similarity.value_or(options.least_similarity);
  return options;
}

template <class Options>
Options cluster_options(const Arguments& arguments) {
  auto options = options_of<Options>(arguments);
  options.method = detail::method_names().at(arguments.method);
  options.criterion = detail::criterion_names().at(arguments.criterion);
  options.k = arguments.k;
  options.height = arguments.height;
  options.most_k = arguments.most_k.value_or(options.most_k);
  options.starts = arguments.starts.value_or(options.starts);
  options.seed = arguments.seed;
  return options;
}

}  // namespace akin::command
