// Matches as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>

namespace akin::detail {

inline nlohmann::json neighbour_report(const Neighbour& one) {
  return {{"name", one.name},
          {"similarity", one.similarity},
          {"distance", one.distance},
          {"wins", one.wins}};
}

inline nlohmann::json match_report(const Match& match) {
  return {{"name", match.name},
          {"nearest", array_of(match.nearest, neighbour_report)},
          {"tied", match.tied},
          {"close", match.close},
          {"runs", match.runs}};
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string json_report(const Matching& matching) {
  using namespace detail;
  nlohmann::json json = basis_report(matching);
  json["kernels"] = array_of(matching.kernels, match_report);
  return json_text(json);
}

}  // namespace akin
