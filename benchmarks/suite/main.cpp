// The `akin-suite` command: its arguments, its output and its exit codes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <nlohmann/json.hpp>

#include <akin/detail/collect/launcher.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/report_file.hpp>
#include <akin/report/messages.hpp>

#include "common/progress_line.hpp"
#include "harness.hpp"
#include "variants.hpp"

namespace {

using nlohmann::json;

struct Arguments {
  std::vector<std::string> filters;
  std::vector<double> sizes{4e6};
  std::string variant = suite::variant_names().front();
  double seconds = 0.35;
  std::string output;
  bool list = false;
  bool json = false;
  bool quiet = false;
};

void add_options(CLI::App& app, Arguments& arguments) {
  app.set_version_flag("--version", "akin-suite " AKIN_VERSION);
  app.add_flag("--list", arguments.list, "Only list the kernels");
  app.add_option("--filter", arguments.filters, "Only kernels whose names contain one of these")
      ->delimiter(',')
      ->type_name("TEXT,");
  app.add_option("--size", arguments.sizes,
                 "The elements in an array; several make a sweep (4000000)")
      ->delimiter(',')
      ->type_name("N,")
      ->check(CLI::Range(double{suite::smallest_size}, 2e9, ""));
  app.add_option("--variant", arguments.variant,
                 fmt::format("One of {}", fmt::join(suite::variant_names(), ", ")))
      ->type_name("NAME")
      ->capture_default_str();
  app.add_option("--seconds", arguments.seconds, "For each kernel at each size")
      ->type_name("S")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 3600.0, ""));
  app.add_option("-o,--output", arguments.output, "The profile to write")->type_name("FILE");
  app.add_flag("--json", arguments.json, "Print JSON");
  app.add_flag("--quiet", arguments.quiet, "Print no table");
}

void list(const std::vector<suite::Selection>& selections, bool as_json) {
  json kernels = json::array();
  for (const suite::Selection& selection : selections) {
    for (const std::string& name : selection.kernels) {
      kernels.push_back({{"name", name}});
      if (!as_json) fmt::print("{}\n", name);
    }
  }
  if (as_json) fmt::print("{}\n", json{{"kernels", kernels}}.dump(2));
}

class Report {
 public:
  Report(const Arguments& arguments, const std::vector<suite::Selection>& selections)
      : has_table_{!arguments.json && !arguments.quiet} {
    for (const auto& selection : selections)
      expected_ += selection.kernels.size() * arguments.sizes.size();
    if (has_table_)
      fmt::print("{:<28}{:>12}{:>12}{:>10}{:>10}\n", "kernel", "size", "ms a call", "GFLOP/s",
                 "GB/s");
  }

  void add(const suite::Result& result) {
    json values = json::array();
    bool is_right = true;
    for (const suite::Check& check : result.checks) {
      values.push_back(check.actual);
      if (check.holds) continue;
      is_right = false;
      fmt::print(stderr, "akin-suite: {} at size {} gave {} in a check, and not {}\n",
                 result.kernel, result.size, check.actual, check.expected);
    }
    kernels_.push_back({{"name", result.kernel},
                        {"size", result.size},
                        {"seconds_per_call", result.seconds},
                        {"flops_per_call", result.work.flops},
                        {"bytes_per_call", result.work.bytes},
                        {"checks", values},
                        {"correct", is_right}});
    if (!has_table_)
      return progress_.show("suite",
                            static_cast<double>(kernels_.size()) / static_cast<double>(expected_));
    fmt::print("{:<28}{:>12}{:>12.4f}{:>10.2f}{:>10.2f}\n", result.kernel, result.size,
               1e3 * result.seconds, 1e-9 * result.work.flops / result.seconds,
               1e-9 * result.work.bytes / result.seconds);
    std::fflush(stdout);
  }

  [[nodiscard]] const json& kernels() const { return kernels_; }

 private:
  bool has_table_;
  std::size_t expected_ = 0;
  json kernels_ = json::array();
  akin::command::ProgressLine progress_;
};

int run(const Arguments& arguments) {
  if (!arguments.output.empty()) akin::check_writable(arguments.output);
  setenv("AKIN_SAMPLER_HZ", "2500", 0);  // Each kernel runs for only a third of a second.
  const suite::Variant variant = suite::start_variant(arguments.variant);
  const auto selections = suite::select(variant, arguments.filters);
  if (arguments.list) {
    list(selections, arguments.json);
    return 0;
  }
  std::vector<akin::Run> runs;
  json kernels;
  {
    Report report{arguments, selections};
    for (const double wanted : arguments.sizes) {
      const auto size = static_cast<suite::Index>(wanted);
      akin::Run& run =
          runs.emplace_back(suite::measure(variant, selections, size, arguments.seconds,
                                           [&](const auto& result) { report.add(result); }));
      run.labels["size"] = std::to_string(size);
      run.labels["variant"] = arguments.variant;
    }
    kernels = report.kernels();
  }
  if (arguments.json) fmt::print("{}\n", json{{"kernels", kernels}}.dump(2));
  for (const json& kernel : kernels) {
    if (kernel["correct"] == false) return 1;
  }
  if (arguments.output.empty()) return 0;
  if (runs.front().kernels.empty())
    throw akin::Error{"AKIN_BACKEND is off, so there is no profile"};
  akin::save(akin::Profile{std::move(runs)}, akin::detail::output_path(arguments.output));
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app{"Measures reference kernels, to match an application's against.", "akin-suite"};
  Arguments arguments;
  add_options(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  }
  const int code = run(arguments);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw akin::Error{"can't write to standard output"};
  return code;
} catch (const std::exception& error) {
  std::fprintf(stderr, "akin-suite: %s\n", akin::to_string(error).c_str());
  return 2;
}
