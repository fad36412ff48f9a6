// `akin doctor`, with and without its checks.
#include <string>
#include <vector>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/portability/results_table.hpp>
#include <akin/detail/predict/report/prediction_text.hpp>
#include <akin/detail/support/write_file.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/json.hpp>
#include <akin/report/portability_json.hpp>

#include "check/checks.hpp"
#include "check/cpu_trials.hpp"
#include "commands.hpp"
#include "outputs.hpp"

#ifdef AKIN_HAS_CUPTI
#include "check/gpu_trials.hpp"
#endif

namespace akin::command {
namespace {

std::string json_of(const std::vector<check::Check>& checks, const check::Readings& readings) {
  auto report =
      nlohmann::json::parse(json_report(readings.at(check::doctor_trial).run.origin.backends));
  for (const auto& [backend, name, verdict] : checks) {
    report["checks"].push_back({{"backend", backend},
                                {"name", name},
                                {"result", check::name_of(verdict.result)},
                                {"detail", verdict.detail}});
  }
  return detail::report_text(report);
}

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  for (const auto& backend : detail::builtin_backends()) names.push_back(backend->name());
  return names;
}

std::string doctor(const Arguments& arguments) {
  if (!arguments.checks) return printed(arguments, akin::doctor());
  if (!arguments.output.empty()) detail::require_writable(arguments.output);
  std::vector<check::Trial> trials = check::cpu_trials();
#ifdef AKIN_HAS_CUPTI
  for (const check::Trial& trial : check::gpu_trials()) trials.push_back(trial);
#endif
  const check::Readings readings = check::take_readings(trials);
  if (!arguments.output.empty()) detail::write_file(arguments.output, check::text_of(readings));
  const std::vector<check::Check> checks = check::checks_of(readings, arguments.required);
  const std::string output = arguments.json ? json_of(checks, readings) : check::text_of(checks);
  if (check::count_of(checks, check::Result::failed) > 0) throw Failed{1, output};
  return output;
}

}  // namespace akin::command
