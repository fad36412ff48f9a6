// Writes runs in akin's JSON format, which docs/file-format.md describes.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include <akin/detail/profile/table_row.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/model/ranks.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

inline constexpr const char* profile_format = "akin-profile";
inline constexpr int profile_version = 1;

using Json = nlohmann::json;

template <class Item, class Convert>
Json array_json(const std::vector<Item>& items, Convert convert) {
  Json json(Json::value_t::array);
  for (const Item& item : items) json.push_back(convert(item));
  return json;
}

template <class Map>
Json object_json(const Map& entries) {
  Json json(Json::value_t::object);
  for (const auto& [key, value] : entries) json[key] = value;
  return json;
}

/// Leaves out counts that are infinite or NaN, since JSON can't represent them.
inline Json counts_json(const Batch& batch) {
  Counts counts;
  add_all_counts(counts, batch);
  Json json(Json::value_t::object);
  for (const auto& [name, value] : counts) {
    if (is_finite(value)) json[name] = value;
  }
  return json;
}

inline Json warning_json(const Warning& warning) {
  Json json;
  json["code"] = warning.code;
  json["message"] = warning.message;
  return json;
}

inline Json backend_json(const BackendStatus& backend) {
  Json json;
  json["name"] = backend.name;
  json["available"] = backend.available;
  json["reason"] = backend.reason;
  return json;
}

inline Json feature_json(const Feature& feature) {
  Json json;
  json["name"] = feature.name;
  json["per"] = feature.per;
  json["numerator"] = feature.numerator;
  json["label"] = feature.label;
  json["weight"] = feature.weight;
  json["most"] = feature.most;
  json["knee"] = feature.knee;
  json["depends_on_cpu"] = feature.depends_on_cpu;
  json["diff_factor"] = feature.diff_factor;
  json["part_of"] = feature.part_of;
  json["since"] = feature.since;
  return json;
}

inline Json feature_set_json(const FeatureSet& set) {
  Json json;
  json["name"] = set.name;
  json["version"] = set.version;
  json["least_evidence"] = set.least_evidence;
  json["only_if_named"] = set.only_if_named;
  json["backend"] = set.backend;
  json["features"] = array_json(set.features, feature_json);
  return json;
}

inline Json origin_json(const Origin& origin) {
  Json json;
  json["machine"] = origin.machine;
  json["compiler"] = origin.compiler;
  json["backends"] = array_json(origin.backends, backend_json);
  json["set_versions"] = object_json(origin.set_versions);
  json["metadata"] = object_json(origin.metadata);
  if (!origin.feature_sets.empty())
    json["feature_sets"] = array_json(origin.feature_sets, feature_set_json);
  return json;
}

inline Json call_times_json(const CallTimes& times) {
  Json json;
  if (times.empty()) return json;
  json["shortest"] = times.shortest;
  json["longest"] = times.longest;
  for (const auto& [index, calls] : times.buckets) json["buckets"][std::to_string(index)] = calls;
  return json;
}

inline Json batch_json(const Batch& batch) {
  Json json;
  json["calls"] = batch.calls;
  json["seconds"] = batch.seconds;
  json["counts"] = counts_json(batch);
  return json;
}

inline Json hotspot_json(const Hotspot& spot) {
  constexpr double steps = 1e4;  // Sampling resolves no finer share.
  Json json;
  json["function"] = spot.function;
  if (!spot.file.empty()) json["file"] = spot.file;
  if (spot.line > 0) json["line"] = spot.line;
  json["share"] = std::round(spot.share * steps) / steps;
  return json;
}

inline void write_hotspots(Json& json, const std::vector<Hotspot>& spots) {
  if (!spots.empty()) json["hotspots"] = array_json(spots, hotspot_json);
}

inline Json part_batch_json(const Batch& batch) {
  Json json;
  if (batch.seconds > 0) json["seconds"] = batch.seconds;
  json["counts"] = counts_json(batch);
  return json;
}

inline Json part_json(const Kernel& part) {
  Json json;
  json["name"] = part.name;
  json["seconds"] = part.seconds;
  if (!part.batches.empty()) json["batches"] = array_json(part.batches, part_batch_json);
  write_hotspots(json, part.hotspots);
  return json;
}

inline Json outside_scopes_json(const OutsideScopes& outside) {
  Json json;
  json["seconds"] = outside.seconds;
  json["waiting_seconds"] = outside.waiting_seconds;
  json["run_seconds"] = outside.run_seconds;
  write_hotspots(json, outside.hotspots);
  return json;
}

inline Json kernel_json(const Kernel& kernel) {
  Json json;
  json["name"] = kernel.name;
  json["calls"] = kernel.calls;
  json["seconds"] = kernel.seconds;
  json["inclusive_seconds"] = kernel.inclusive_seconds;
  json["parents"] = kernel.parents;
  json["call_times"] = call_times_json(kernel.call_times);
  json["batches"] = array_json(kernel.batches, batch_json);
  write_hotspots(json, kernel.hotspots);
  if (!kernel.parts.empty()) json["parts"] = array_json(kernel.parts, part_json);
  return json;
}

inline Json balance_json(const KernelBalance& kernel) {
  Json json;
  json["kernel"] = kernel.kernel;
  json["ranks"] = kernel.ranks;
  json["least_seconds"] = kernel.least_seconds;
  json["mean_seconds"] = kernel.mean_seconds;
  json["most_seconds"] = kernel.most_seconds;
  json["slowest_rank"] = kernel.slowest_rank;
  return json;
}

inline Json unlike_rank_json(const UnlikeRank& rank) {
  Json json;
  json["rank"] = rank.rank;
  json["kernel"] = rank.kernel;
  json["measure"] = rank.measure;
  json["value"] = rank.value;
  json["usual"] = rank.usual;
  json["among"] = rank.among;
  if (!rank.label.empty()) json["label"] = rank.label;
  return json;
}

inline Json ranks_json(const Ranks& ranks) {
  Json json;
  json["size"] = ranks.size;
  json["kernels"] = array_json(ranks.kernels, balance_json);
  json["unlike"] = array_json(ranks.unlike, unlike_rank_json);
  return json;
}

inline Json run_json(const Run& run) {
  Json json;
  json["labels"] = object_json(run.labels);
  json["origin"] = origin_json(run.origin);
  json["warnings"] = array_json(run.warnings, warning_json);
  json["kernels"] = array_json(run.kernels, kernel_json);
  if (run.ranks != nullptr) json["ranks"] = ranks_json(*run.ranks);
  if (run.outside_scopes) json["outside_scopes"] = outside_scopes_json(*run.outside_scopes);
  return json;
}

/// Returns the text of a profile file. Bytes that aren't valid UTF-8 become U+FFFD.
inline std::string profile_json_text(const std::vector<Run>& runs) {
  Json json;
  json["format"] = profile_format;
  json["version"] = profile_version;
  json["runs"] = array_json(runs, run_json);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace akin::detail
