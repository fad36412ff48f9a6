// `akin report` writes an HTML page about a profile.
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include <akin/model/lookup.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/html.hpp>

#include "common/analysis_flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct ReportArguments : CommonArguments {
  Input input;
  Source proxy;
  Source baseline;
  ReportOptions options;
  PageFiles files;
};

/// The baseline with only the kernels that --kernel names, or whole if it has none of them.
Profile load_baseline(const ReportArguments& arguments, const Profile& profile) {
  Profile baseline = other_runs(arguments.baseline, arguments.input, "--baseline");
  std::vector<std::string> shared;
  for (const std::string& name : full_kernel_names(profile, arguments.input.kernels)) {
    if (baseline.contains(name)) shared.push_back(name);
  }
  if (shared.empty()) return baseline;
  return subset(baseline, shared);
}

Outcome run_report(const ReportArguments& arguments) {
  const Profile profile = kernels_to_compare(arguments.input, arguments.options.features);
  ReportOptions options = arguments.options;
  Profile proxy;
  Profile baseline;
  if (!arguments.proxy.files.empty()) {
    proxy = other_runs(arguments.proxy, arguments.input, "--by");
    options.proxy = &proxy;
  }
  if (!arguments.baseline.files.empty()) {
    baseline = load_baseline(arguments, profile);
    options.baseline = &baseline;
  }
  const Report report = html_report(profile, options);
  write_page(report, arguments.files,
             {arguments.input.files, arguments.proxy.files, arguments.baseline.files});
  if (!arguments.json) return {};
  auto names = nlohmann::json::array();
  for (const Figure& figure : report.figures) names.push_back(figure.name);
  return {json_text({{"figures", names}})};
}

}  // namespace

void add_report(Command& command) {
  auto [flags, arguments] =
      command.add("report", "Write one HTML page with the answer, figures and tables", run_report);
  add_clustering(flags, arguments.input, arguments.options);
  add_output(flags, arguments.files.page);
  add_page_flags(flags, arguments.files, arguments.options.title);
  add_other_files(flags, "--by", arguments.proxy, "A proxy, whose coverage to show");
  add_other_files(flags, "--baseline", arguments.baseline, "Earlier runs, to show side by side");
  for (const std::string name : {"--by", "--baseline"})
    flags.get_option(name + "-where")->needs(name);
}

}  // namespace akin::command
