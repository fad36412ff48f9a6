// An explanation as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/model/features.hpp>
#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/show/hotspot_json.hpp>

namespace akin {

AKIN_API std::string json_report(const Explanation& explanation) {
  using namespace detail;
  const auto kernel = [](const std::string& name, const TimeInCode& time) -> nlohmann::json {
    const auto features_of = [](const Kernel& part) { return features(part); };
    return {{"name", name},
            {"hotspots", hotspots_report(time.hotspots)},
            {"parts", parts_report(time.parts, time.seconds, features_of)}};
  };
  const auto contribution = [](const Contribution& one) -> nlohmann::json {
    return {{"feature", one.feature}, {"a", one.a}, {"b", one.b}, {"share", one.share}};
  };
  return json_text({{"a", kernel(explanation.a, explanation.time_of_a)},
                    {"b", kernel(explanation.b, explanation.time_of_b)},
                    {"similarity", explanation.similarity},
                    {"distance", explanation.distance},
                    {"standard_error", or_null(explanation.standard_error)},
                    {"sets", explanation.sets},
                    {"contributions", array_of(explanation.contributions, contribution)},
                    {"warnings", warnings_report(explanation.warnings)}});
}

}  // namespace akin
