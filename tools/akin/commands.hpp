// What each command does with its arguments. Each returns its whole output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace akin::command {

/// The files of one side, and the labels that pick its runs.
struct Source {
  std::vector<std::string> files;
  std::vector<std::string> where;
};

struct PortabilityArguments {
  std::string problem;
  std::string size = "all";
  std::string average_over;
  std::string include;
  std::string exclude;
  std::string precision;
  std::string descriptions;
  bool remove_description = false;
  bool non_zero_pp = false;
  bool higher_is_better = false;
  std::optional<std::string> complexity_metric;
  std::string compare_metric = "sloc";
  bool complexity_metric_absolute = false;
  bool log_complexity = false;
  std::vector<std::string> charts;
  std::optional<double> second_size;
  std::optional<std::string> correlation;
  bool exports = false;
};

struct Arguments {
  Source profile;
  Source against;  // or --by
  Source baseline;
  Source reference;
  Source target;
  Source complexity;
  Source gpu;
  std::vector<std::string> pairs;
  std::string map;
  std::vector<std::string> kernels;
  std::vector<std::string> features;
  std::vector<std::string> program;
  std::string output;
  std::string format;
  std::size_t repeat = 1;
  bool keeps_going = false;
  std::vector<std::string> fail_on;
  std::optional<double> least_distance;
  std::optional<double> least_time_change;
  std::optional<double> spreads;
  std::string markdown;
  std::string junit;
  std::optional<std::string> title;
  std::string svg_folder;
  bool validates = false;
  std::optional<std::size_t> neighbours;
  std::optional<double> confidence;
  double move_seconds = 0;
  std::vector<std::string> moves;
  PortabilityArguments portability;
  std::string scale = "fixed";
  std::string metric = "euclidean";
  std::vector<std::string> weights;
  std::optional<double> least_similarity;
  std::size_t top = 3;
  std::string method = "ward";
  std::string criterion = "vote";
  std::size_t k = 0;
  std::optional<double> height;
  std::optional<std::size_t> most_k;
  std::optional<std::size_t> starts;
  std::uint64_t seed = 0;
  std::size_t components = 2;
  unsigned threads = 1;
  bool checks = false;
  std::vector<std::string> required;
  bool json = false;
};

/// Ends the command with this code after its output: a check failed, or the program of `akin run`.
struct Failed {
  int exit_code;
  std::string output;
};

std::vector<std::string> backend_names();
std::vector<std::string> scales();
std::vector<std::string> metrics();
std::vector<std::string> methods();
std::vector<std::string> criteria();

std::string doctor(const Arguments& arguments);
std::string run(const Arguments& arguments);
std::string show(const Arguments& arguments);
std::string match(const Arguments& arguments);
std::string cluster(const Arguments& arguments);
std::string agreement(const Arguments& arguments);
std::string coverage(const Arguments& arguments);
std::string sizes(const Arguments& arguments);
std::string distances(const Arguments& arguments);
std::string pca(const Arguments& arguments);
std::string diff(const Arguments& arguments);
std::string report(const Arguments& arguments);
std::string predict(const Arguments& arguments);
std::string place(const Arguments& arguments);
std::string portability(const Arguments& arguments);
std::string convert(const Arguments& arguments);
std::string merge(const Arguments& arguments);
std::string join(const Arguments& arguments);

}  // namespace akin::command
