// Portability scores and rank correlations as JSON.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/portability_json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/portability/report/words.hpp>

namespace akin::detail::scoring {

inline nlohmann::json size_report(double size) {
  return size != 0 ? nlohmann::json(size) : nlohmann::json();
}

inline nlohmann::json shortfall_report(const Shortfall& loss) {
  const auto difference = [](const Contribution& part) -> nlohmann::json {
    return {{"feature", part.feature}, {"best", part.a}, {"own", part.b}, {"share", part.share}};
  };
  return {{"platform", loss.platform},
          {"kernel", loss.kernel},
          {"size", size_report(loss.size)},
          {"efficiency", loss.efficiency},
          {"best", loss.best},
          {"similarity", loss.similarity},
          {"differences", array_of(loss.differences, difference)}};
}

inline nlohmann::json application_report(const ScoredApplication& one, const Portability& result) {
  nlohmann::json entry;
  entry["name"] = one.name;
  entry["pp"] = one.pp;
  for (std::size_t i = 0; i < result.platforms.size(); ++i)
    entry["efficiencies"][result.platforms[i]] = one.efficiencies[i];
  entry["pp_by_size"] =
      array_of(one.by_size, [](const PortabilityScore& score) { return score.pp; });
  entry["complexity"] = one.complexity.empty()
                            ? nlohmann::json()
                            : nlohmann::json(one.complexity.at(result.options.complexity_metric));
  entry["shortfalls"] = array_of(one.shortfalls, shortfall_report);
  return entry;
}

template <class Result>
nlohmann::json choices_report(const Result& result) {
  const PortabilityOptions& options = result.options;
  const std::string metric = name_in(complexity_names(), options.complexity_metric);
  return {
      {"platforms", result.platforms},
      {"non_zero_pp", options.non_zero_pp},
      {"size", or_null(options.size)},
      {"size_rule", options.size ? nlohmann::json() : nlohmann::json(size_name(options))},
      {"average_over",
       options.size_rule != SizeRule::average
           ? nlohmann::json()
           : nlohmann::json(options.average_over == AverageOver::efficiency ? "efficiency" : "pp")},
      {"precision",
       options.precision.empty() ? nlohmann::json() : nlohmann::json(options.precision)},
      {"higher_is_better", options.higher_is_better},
      {"complexity_metric", lower_case(metric.substr(metric.find(' ') + 1))},
      {"complexity_metric_absolute", options.complexity_metric_absolute},
      {"warnings", warnings_report(result.warnings)}};
}

}  // namespace akin::detail::scoring

namespace akin {

AKIN_API std::string json_report(const Portability& result) {
  using namespace detail;
  nlohmann::json report = scoring::choices_report(result);
  report["problem"] = result.problem;
  report["sizes"] = array_of(result.sizes, scoring::size_report);
  report["descriptions_are_inputs"] = result.descriptions_are_inputs;
  report["applications"] = array_of(result.applications, [&](const ScoredApplication& one) {
    return scoring::application_report(one, result);
  });
  return json_text(report);
}

AKIN_API std::string json_report(const RankCorrelation& result) {
  using namespace detail;
  nlohmann::json report = scoring::choices_report(result);
  report["problems"] = result.problems;
  report["pairs"] = array_of(result.pairs, [](const ProblemPair& pair) -> nlohmann::json {
    return {{"first", pair.first},
            {"second", pair.second},
            {"paradigms", pair.paradigms},
            {"spearman", or_null(pair.spearman)}};
  });
  return json_text(report);
}

}  // namespace akin
