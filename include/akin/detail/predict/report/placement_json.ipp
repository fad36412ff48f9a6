// A placement as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>

namespace akin {

AKIN_API std::string json_report(const Placement& placement) {
  using namespace detail;
  const auto stage = [](const PlacedStage& one) -> nlohmann::json {
    return {{"name", one.name},
            {"device", one.device},
            {"seconds", one.seconds},
            {"move_seconds", one.move_seconds}};
  };
  nlohmann::json report;
  report["devices"] = placement.devices;
  report["stages"] = array_of(placement.stages, stage);
  report["seconds"] = placement.seconds;
  report["best_device"] = or_null(placement.best_device);
  report["best_device_seconds"] = or_null(placement.best_device_seconds);
  report["gain"] = or_null(placement.gain);
  report["warnings"] = warnings_report(placement.warnings);
  return json_text(report);
}

}  // namespace akin
