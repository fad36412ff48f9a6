#include "commands.hpp"

#include <akin/analysis/agreement.hpp>
#include <akin/analysis/coverage.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/pairwise.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/formats/merge_files.hpp>
#include <akin/detail/profile/subset.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/io/caliper_writer.hpp>
#include <akin/io/cluster_labels.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/kernel_pairs.hpp>
#include <akin/io/merge_files.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/model/join.hpp>
#include <akin/model/merge.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/diff_junit.hpp>
#include <akin/report/diff_markdown.hpp>
#include <akin/report/html.hpp>

#include "options.hpp"
#include "outputs.hpp"
#include "profiled_run.hpp"

namespace akin::command {
namespace {

template <class Map>
std::vector<std::string> keys(const Map& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

void save_result(const Profile& result, const Arguments& arguments) {
  // A join keeps the GPU's counts, but not its calls and times.
  const auto is_output = [&](const std::string& file) {
    return are_same_files({file}, {arguments.output});
  };
  const std::vector<std::string>& gpu = arguments.gpu.files;
  protect_inputs(
      arguments, arguments.output,
      arguments.profile.where.empty() && std::none_of(gpu.begin(), gpu.end(), is_output));
  require_name_of_profile(arguments.output);
  save(result, arguments.output);
}

/// A script may have run its program with several labels.
std::string summary_of(const Profile& profile, const Arguments& arguments) {
  if (!profile.has_mixed_labels()) return printed(arguments, profile, FeatureNames{});
  detail::log_line("the runs have different labels, and this is one of them; see show --where");
  return printed(arguments, Profile{{profile.runs().back()}}, FeatureNames{});
}

std::string format_to_write(const Arguments& arguments) {
  if (!arguments.format.empty()) return arguments.format;
  for (std::string format : {"csv", "json", "cali"}) {
    if (detail::ends_with(detail::lower_case(arguments.output), '.' + format)) return format;
  }
  detail::fail("'{}' doesn't end in .csv, .json or .cali; give --format", arguments.output);
}

std::set<Verdict> verdicts_named(const std::vector<std::string>& lists) {
  const auto known = detail::verdict_names();
  std::set<Verdict> verdicts;
  for (const std::string& name : detail::list_items(detail::joined(lists, ","))) {
    if (name == "none") continue;
    if (known.count(name) == 0 || name == "same") {
      detail::fail(
          "can't fail on '{}'; choose from changed, slower, faster, unsure, added, removed and "
          "none",
          name);
    }
    verdicts.insert(known.at(name));
  }
  if (verdicts.empty() && lists.back() != "none") throw Error{"--fail-on needs a verdict, or none"};
  return verdicts;
}

}  // namespace

std::vector<std::string> scales() { return keys(detail::scale_names()); }
std::vector<std::string> metrics() { return keys(detail::metric_names()); }
std::vector<std::string> methods() { return keys(detail::method_names()); }
std::vector<std::string> criteria() { return keys(detail::criterion_names()); }

std::string run(const Arguments& arguments) {
  const std::string output = detail::output_path(arguments.output);
  const std::string& program = arguments.program.front();
  if (are_same_files({program}, {output}))
    detail::fail("'{}' is the program, so it won't be overwritten", output);
  require_name_of_profile(output);
  const auto [exit_code, profile] = run_profiled(arguments, output);
  if (profile.runs().empty()) {
    const std::string what =
        fmt::format("'{}' left no profile, so '{}' is as it was", program, output);
    if (exit_code == 0) {
      detail::fail(
          "{}: it needs Kokkos kernels or akin's scopes, a back end, and the variable AKIN_OUTPUT, "
          "which a launcher must pass on",
          what);
    }
    detail::log_line(fmt::format("{}; its exit code is {}", what, exit_code));
    throw Failed{exit_code, {}};
  }
  if (exit_code != 0) throw Failed{exit_code, summary_of(profile, arguments)};
  return summary_of(profile, arguments);
}

std::string show(const Arguments& arguments) {
  return printed(arguments, named_kernels(runs_of(arguments.profile), arguments),
                 feature_names(arguments));
}

std::string match(const Arguments& arguments) {
  auto options = options_with_threshold<MatchOptions>(arguments);
  const Sides sides = sides_of(arguments, options, "--against");
  options.top = arguments.top;
  options.kernels = whole_names(sides.own, arguments.kernels);
  return printed(arguments,
                 akin::match(sides.own, sides.are_same_runs ? sides.own : sides.other, options));
}

std::string cluster(const Arguments& arguments) {
  const auto options = cluster_options<ClusterOptions>(arguments);
  return printed(arguments, akin::cluster(kernels_to_compare(arguments), options));
}

std::string agreement(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.profile.files;
  const auto first = load_cluster_labels(files.at(0));
  return printed(arguments, akin::agreement(first, load_cluster_labels(files.at(1))));
}

std::string coverage(const Arguments& arguments) {
  const auto options = options_with_threshold<CoverageOptions>(arguments);
  Sides sides = sides_of(arguments, options, "--by");
  return printed(arguments, akin::coverage(named_kernels(std::move(sides.own), arguments),
                                           sides.other, options));
}

std::string sizes(const Arguments& arguments) {
  const auto options = options_with_threshold<SizeStabilityOptions>(arguments);
  return printed(arguments,
                 size_stability(named_kernels(runs_of(arguments.profile), arguments), options));
}

std::string distances(const Arguments& arguments) {
  const auto options = options_of<AnalysisOptions>(arguments);
  const PairwiseDistances result = pairwise_distances(kernels_to_compare(arguments), options);
  constexpr std::size_t most_printed = 500;
  if (!arguments.json && result.kernels.size() > most_printed) {
    detail::fail("a table of distances takes up to {} kernels; give --json", most_printed);
  }
  return printed(arguments, result);
}

std::string pca(const Arguments& arguments) {
  const auto options = options_of<AnalysisOptions>(arguments);
  return printed(arguments,
                 akin::pca(kernels_to_compare(arguments), arguments.components, options));
}

std::string diff(const Arguments& arguments) {
  auto options = options_of<DiffOptions>(arguments);
  options.least_distance = arguments.least_distance.value_or(options.least_distance);
  options.least_time_change = arguments.least_time_change.value_or(options.least_time_change);
  options.spreads = arguments.spreads.value_or(options.spreads);
  if (!arguments.fail_on.empty()) options.fail_on = verdicts_named(arguments.fail_on);
  const Profile current = runs_of(arguments.profile);
  for (const std::string& file : arguments.baseline.files) {
    if (std::error_code unknown; std::filesystem::exists(file, unknown) || unknown) continue;
    detail::fail(
        "there is no baseline '{}'; make one with `akin run --repeat 5`, or with the CMake target "
        "that ends in _baseline",
        file);
  }
  options.kernels = whole_names(current, arguments.kernels);
  const Diff result =
      akin::diff(other_side(arguments.baseline, arguments, "--baseline"), current, options);
  if (!arguments.markdown.empty())
    write_output(arguments, arguments.markdown, markdown_report(result));
  if (!arguments.junit.empty()) write_output(arguments, arguments.junit, junit_report(result));
  std::string output = arguments.format == "markdown" ? markdown_report(result)
                       : arguments.format == "junit"  ? junit_report(result)
                                                      : printed(arguments, result);
  if (result.failures > 0) throw Failed{1, std::move(output)};
  return output;
}

std::string report(const Arguments& arguments) {
  auto options = cluster_options<ReportOptions>(arguments);
  options.title = arguments.title.value_or(options.title);
  const Profile profile = kernels_to_compare(arguments);
  Profile proxy;
  Profile baseline;
  if (!arguments.against.files.empty()) {
    proxy = other_side(arguments.against, arguments, "--by");
    options.proxy = &proxy;
  }
  if (!arguments.baseline.files.empty()) {
    baseline = other_side(arguments.baseline, arguments, "--baseline");
    std::vector<std::string> shared;
    for (const std::string& name : whole_names(profile, arguments.kernels)) {
      if (baseline.contains(name)) shared.push_back(name);
    }
    if (!shared.empty()) baseline = subset(baseline, shared);
    options.baseline = &baseline;
  }
  const Report result = html_report(profile, options);
  write_report(arguments, result);
  const auto name = [](const Figure& figure) { return figure.name; };
  return arguments.json ? detail::report_text({{"figures", detail::array_of(result.figures, name)}})
                        : "";
}

std::string convert(const Arguments& arguments) {
  const std::string format = format_to_write(arguments);
  if (format != "csv" && !arguments.features.empty())
    throw Error{"--features is for CSV; the other formats keep all"};
  const Profile profile = named_kernels(runs_of(arguments.profile), arguments);
  protect_inputs(arguments, arguments.output,
                 format == "json" && arguments.kernels.empty() && arguments.profile.where.empty());
  if (format == "csv") save_csv(profile, arguments.output, feature_names(arguments));
  if (format == "cali") save_caliper(profile, arguments.output);
  if (format == "json") save(profile, arguments.output);
  const std::vector<Warning> warnings = warnings_of_runs(profile);
  if (!arguments.json) {
    std::fputs(detail::warning_lines(warnings).c_str(), stderr);  // the file may be standard output
    return {};
  }
  return detail::report_text(
      {{"runs_written", profile.runs().size()}, {"warnings", detail::warnings_report(warnings)}});
}

std::string merge(const Arguments& arguments) {
  const Labels wanted = detail::parse_labels(detail::joined(arguments.profile.where, ","));
  ProgressLine progress;
  std::size_t seen = 0;
  std::size_t read = 0;
  const Profile merged = detail::merge_kept_runs(arguments.profile.files, [&](const Run& run) {
    const auto files = static_cast<double>(arguments.profile.files.size());
    progress.show("merging", std::min(static_cast<double>(++seen) / files, 1.0));
    const bool is_wanted = detail::has_labels(run, wanted);
    read += is_wanted ? 1 : 0;
    return is_wanted;
  });
  if (read == 0 && !wanted.empty()) detail::fail("no run has {}", detail::describe(wanted));
  save_result(merged, arguments);
  if (arguments.json) {
    return detail::report_text({{"runs_read", read},
                                {"runs_written", merged.runs().size()},
                                {"warnings", detail::warnings_report(merged.warnings())}});
  }
  return fmt::format("{} merged into {}\n{}", detail::counted(read, "run"), merged.runs().size(),
                     detail::warning_lines(merged.warnings()));
}

std::string join(const Arguments& arguments) {
  std::vector<KernelPair> pairs;
  if (!arguments.map.empty()) pairs = load_kernel_pairs(arguments.map);
  for (const std::string& pair : arguments.pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) detail::fail("'{}' is not a pair; write CPU=GPU", pair);
    pairs.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
  }
  const Profile gpu = runs_of(arguments.gpu);
  if (gpu.has_mixed_labels()) {
    throw Error{"the GPU's runs have different labels; pick some with --gpu-where"};
  }
  const Joining joining = akin::join(runs_of(arguments.profile), gpu, pairs);
  save_result(joining.profile, arguments);
  return printed(arguments, joining);
}

}  // namespace akin::command
