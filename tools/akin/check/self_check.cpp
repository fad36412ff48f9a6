// Runs the trials of all back ends that this build has, and reports the checks.
#include "self_check.hpp"

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/io/report_file.hpp>
#include <akin/report/json.hpp>

#include "checks.hpp"
#include "cpu_trials.hpp"

#ifdef AKIN_HAS_CUPTI
#include "gpu_trials.hpp"
#endif

namespace akin::check {
namespace {

std::string checks_json(const std::vector<Check>& checks, const Readings& readings) {
  auto report = nlohmann::json::parse(json_report(readings.at(doctor_trial).run.origin.backends));
  for (const auto& [backend, name, verdict] : checks) {
    report["checks"].push_back({{"backend", backend},
                                {"name", name},
                                {"result", name_of(verdict.result)},
                                {"detail", verdict.detail}});
  }
  return detail::json_text(report);
}

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  for (const auto& backend : detail::builtin_backends()) names.push_back(backend->name());
  return names;
}

SelfCheck run_self_check(const std::vector<std::string>& required,
                         const std::string& readings_file) {
  std::vector<Trial> trials = cpu_trials();
#ifdef AKIN_HAS_CUPTI
  for (const Trial& trial : gpu_trials()) trials.push_back(trial);
#endif
  const Readings readings = take_readings(trials);
  if (!readings_file.empty()) save_report(text_of(readings), readings_file);
  const std::vector<Check> checks = checks_of(readings, required);
  return {text_of(checks), checks_json(checks, readings), count_of(checks, Result::failed) > 0};
}

}  // namespace akin::check
