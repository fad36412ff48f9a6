// Coverage, and the stability of features over problem sizes, as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/coverage/report/words.hpp>

namespace akin::detail {

inline nlohmann::json covered_report(const CoveredKernel& kernel, bool has_share) {
  return {{"name", kernel.name},
          {"time_share", has_share ? nlohmann::json(kernel.time_share) : nlohmann::json()},
          {"covered", kernel.covered},
          {"nearest", or_null(kernel.nearest)},
          {"similarity", or_null(kernel.similarity)}};
}

inline nlohmann::json representative_report(const Representative& one) {
  return {{"name", one.name}, {"weight", one.weight}, {"stands_for", one.stands_for}};
}

inline nlohmann::json sizes_report(const KernelSizes& kernel) {
  const auto at_size = [](const auto& entry) -> nlohmann::json {
    return {{"size", entry.first}, {"similarity", entry.second}};
  };
  return {{"name", kernel.name},
          {"stable_from", or_null(kernel.stable_from)},
          {"similarities", array_of(kernel.similarities, at_size)}};
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string json_report(const Coverage& coverage) {
  using namespace detail;
  nlohmann::json json = basis_report(coverage);
  json["least_similarity"] = coverage.least_similarity;
  json["covered_time_share"] = coverage.covered_time_share;
  json["unknown_time_share"] = coverage.unknown_time_share;
  json["outside_time_share"] = or_null(coverage.outside_time_share);
  json["waiting_time_share"] =
      coverage.outside_time_share ? nlohmann::json(coverage.waiting_time_share) : nlohmann::json();
  json["counts_whole_run"] = coverage.outside_time_share.has_value();
  const bool counts_alike = !has_times(coverage);
  json["kernels"] = array_of(coverage.kernels, [&](const CoveredKernel& kernel) {
    return covered_report(kernel, kernel.has_time || counts_alike);
  });
  json["unused"] = coverage.unused;
  json["representatives"] = array_of(coverage.representatives, representative_report);
  return json_text(json);
}

AKIN_API std::string json_report(const SizeStability& stability) {
  using namespace detail;
  nlohmann::json json = basis_report(stability);
  json["least_similarity"] = stability.least_similarity;
  json["kernels"] = array_of(stability.kernels, sizes_report);
  return json_text(json);
}

}  // namespace akin
