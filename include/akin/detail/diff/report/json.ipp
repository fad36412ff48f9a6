// Writes the result of `diff` as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/diff_json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/diff/report/words.hpp>

namespace akin {

AKIN_API std::string json_report(const Diff& diff) {
  using namespace detail;
  const auto movement = [](const Contribution& part) -> nlohmann::json {
    return {{"feature", part.feature},
            {"baseline", part.a},
            {"current", part.b},
            {"share", part.share}};
  };
  const auto lone = [](const LoneKernel& kernel) -> nlohmann::json {
    return {{"name", kernel.name}, {"time_share", or_null(known_share(kernel))}};
  };
  nlohmann::json report = basis_report(diff);
  report["kernels"] = array_of(diff.kernels, [&](const KernelDiff& kernel) {
    nlohmann::json entry;
    entry["name"] = kernel.name;
    entry["character"] = name_of(kernel.character);
    entry["time"] = name_of(kernel.time);
    entry["fails"] = kernel.fails;
    entry["time_share"] = or_null(known_share(kernel));
    entry["baseline_seconds"] = or_null(kernel.baseline_seconds);
    entry["current_seconds"] = or_null(kernel.current_seconds);
    entry["baseline_calls"] = or_null(kernel.baseline_calls);
    entry["time_ratio"] = or_null(kernel.time_ratio);
    entry["leaves_out_mpi"] = kernel.leaves_out_mpi;
    entry["calls_ratio"] = or_null(kernel.calls_ratio);
    entry["distance"] = or_null(kernel.distance);
    entry["distance_limit"] = or_null(kernel.distance_limit);
    entry["moved"] = array_of(kernel.moved, movement);
    entry["changed_part"] = nullptr;
    if (const auto& part = kernel.changed_part) {
      entry["changed_part"] = {{"name", part->name},
                               {"distance", part->distance},
                               {"distance_limit", part->distance_limit},
                               {"moved", array_of(part->moved, movement)}};
    }
    entry["doubt"] = kernel.doubt;
    return entry;
  });
  report["added"] = array_of(diff.added, lone);
  report["removed"] = array_of(diff.removed, lone);
  report["fail_on"] = array_of(diff.fail_on, [](Verdict verdict) { return name_of(verdict); });
  report["failures"] = diff.failures;
  report["compares_times"] = diff.compares_times;
  report["counts_whole_run"] = diff.counts_whole_run;
  return json_text(report);
}

}  // namespace akin
