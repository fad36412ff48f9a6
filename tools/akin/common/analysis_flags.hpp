// The flags that set the library's options for analyses.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/options.hpp>
#include <akin/report/names.hpp>

#include "common/inputs.hpp"
#include "common/progress_line.hpp"

namespace akin::command {

inline void read_weights(const std::vector<std::string>& values, AnalysisOptions& options) {
  for (const auto& [name, text] : labels_from(comma_list(values))) {
    const std::optional<double> weight = number_in(text);
    if (!weight) refuse("the weight of '{}' is '{}', which is no number", name, text);
    options.weights[name] = *weight;
  }
}

/// Adds the flags of every analysis but its files. Unlike the library, the command uses all cores
/// by default, and shows its progress.
inline void add_analysis_options(CLI::App& flags, Input& input, AnalysisOptions& options) {
  options.threads = std::thread::hardware_concurrency();
  options.progress = [line = std::make_shared<ProgressLine>()](const char* task, double done) {
    line->show(task, done);
  };
  add_kernels_and_features(flags, input, options.features);
  add_choice(flags, "--scale", options.scale, scale_names(), "How to scale the features");
  add_choice(flags, "--metric", options.metric, metric_names(), "How to measure distances");
  add_parsed_list(
      flags, "--weight", "NAME=FACTOR", "For a feature or a set; may be repeated",
      [&options](const std::vector<std::string>& values) { read_weights(values, options); });
  add_count(flags, "--threads", options.threads, "The most threads to use (all cores)", 1024);
}

inline void add_analysis(CLI::App& flags, Input& input, AnalysisOptions& options) {
  add_files(flags, input);
  add_analysis_options(flags, input, options);
}

inline void add_least_similarity(CLI::App& flags, double& least_similarity, const char* help) {
  add_value(flags, "--least-similarity", least_similarity, "S", help);
}

inline void add_clustering(CLI::App& flags, Input& input, ClusterOptions& options) {
  add_analysis(flags, input, options);
  add_choice(flags, "--method", options.method, method_names(), "How to cluster");
  add_count(flags, "-k", options.k, "How many clusters (as --criterion chooses)");
  flags.add_option("--height", options.height, "Cut the hierarchy here")->type_name("H");
  add_choice(flags, "--criterion", options.criterion, criterion_names(), "What chooses k");
  add_count(flags, "--most-k", options.most_k, "The most clusters to try (10)", 100);
  add_count(flags, "--starts", options.starts, "Of k-means (50)", 100'000);
  flags.add_option("--seed", options.seed, "Of k-means and the gap statistic (0)")->type_name("N");
}

}  // namespace akin::command
