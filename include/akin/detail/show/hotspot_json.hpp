// Hot spots, parts and the time outside kernels as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/profile/parts.hpp>
#include <akin/model/hotspot.hpp>

namespace akin::detail {

inline nlohmann::json hotspots_report(const std::vector<Hotspot>& spots) {
  return array_of(spots, [](const Hotspot& spot) -> nlohmann::json {
    return {{"function", spot.function},
            {"file", spot.file.empty() ? nlohmann::json() : nlohmann::json(spot.file)},
            {"line", spot.line == 0 ? nlohmann::json() : nlohmann::json(spot.line)},
            {"share", spot.share}};
  });
}

/// `seconds` is the time of the kernel that has the parts.
template <class FeaturesOf>
nlohmann::json parts_report(const std::vector<Kernel>& parts, double seconds,
                            FeaturesOf features_of) {
  return array_of(parts, [&](const Kernel& part) -> nlohmann::json {
    return {{"name", part.name},
            {"share", share_of_part(part, seconds)},
            {"seconds", part.seconds},
            {"features", features_of(part)},
            {"hotspots", hotspots_report(part.hotspots)}};
  });
}

inline nlohmann::json outside_report(const std::optional<OutsideScopes>& outside) {
  if (!outside) return {};
  return {{"seconds", outside->seconds},
          {"waiting_seconds", outside->waiting_seconds},
          {"run_seconds", outside->run_seconds},
          {"hotspots", hotspots_report(outside->hotspots)}};
}

}  // namespace akin::detail
