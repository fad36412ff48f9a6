// Reads runs from akin's JSON format, which docs/file-format.md describes.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/json/checkpoint_sums.hpp>
#include <akin/detail/formats/json/feature_sets.hpp>
#include <akin/detail/formats/json/value.hpp>
#include <akin/detail/profile/hotspots.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

inline Labels read_strings_by_key(const JsonValue& json) {
  Labels strings;
  json.for_each_member(
      [&](const std::string& key, const JsonValue& value) { strings[key] = value.text(); });
  return strings;
}

inline Warning read_warning(const JsonValue& json) {
  return {json["code"].text(), json["message"].text()};
}

inline BackendStatus read_backend(const JsonValue& json) {
  return {json["name"].text(), json["available"].flag(), json["reason"].text_or_empty()};
}

inline Origin read_origin(const JsonValue& json) {
  Origin origin;
  if (json.is_absent()) return origin;
  origin.machine = json["machine"].text_or_empty();
  origin.compiler = json["compiler"].text_or_empty();
  origin.backends = json["backends"].items(read_backend);
  json["set_versions"].for_each_member([&](const std::string& set, const JsonValue& value) {
    origin.set_versions[set] = value.version();
  });
  origin.metadata = read_strings_by_key(json["metadata"]);
  origin.feature_sets = read_feature_sets(json["feature_sets"]);
  return origin;
}

inline CallTimes read_call_times(const JsonValue& json) {
  constexpr int furthest_bucket = 128 * CallTimes::buckets_per_doubling;
  CallTimes times;
  if (json.is_absent()) return times;
  times.shortest = json["shortest"].amount();
  times.longest = json["longest"].amount();
  json["buckets"].for_each_member([&](const std::string& key, const JsonValue& calls) {
    const auto index = parse_number<int>(key);
    calls.expect(index && *index >= -furthest_bucket && *index <= furthest_bucket,
                 "named by the number of a bucket");
    times.buckets[index.value_or(0)] = calls.amount();
  });
  return times;
}

inline Counts read_counts(const JsonValue& json) {
  Counts counts;
  json.for_each_member([&](const std::string& name, const JsonValue& value) {
    if (!value.is_absent()) counts[name] = value.number();
  });
  return counts;
}

inline Batch read_batch(const JsonValue& json) {
  return {json["calls"].amount(), json["seconds"].amount(), read_counts(json["counts"])};
}

/// Returns whether a sum is no more than its whole, but for the rounding of its terms.
inline bool fits_in(double sum, double whole) { return sum <= 1.01 * whole; }

inline Hotspot read_hotspot(const JsonValue& json) {
  Hotspot spot{json["function"].text(), json["file"].text_or_empty(), 0, json["share"].number()};
  json["share"].expect(spot.share >= 0 && spot.share <= 1, "from 0 to 1");
  if (const JsonValue line = json["line"]; !line.is_absent()) {
    // Debug information may hold any number of 32 bits, as after a `#line` directive.
    line.expect(line.amount() <= UINT32_MAX && std::floor(line.amount()) == line.amount(),
                "the number of a line");
    spot.line = static_cast<std::size_t>(line.amount());
  }
  return spot;
}

inline std::vector<Hotspot> read_hotspots(const JsonValue& json) {
  std::vector<Hotspot> spots = json.items(read_hotspot, limits::hotspots.most);
  double sum = 0;
  for (const Hotspot& spot : spots) sum += spot.share;
  json.expect(fits_in(sum, 1), "a list whose shares add up to 1 at most");
  sort_by_share(spots);
  return spots;
}

inline Batch read_part_batch(const JsonValue& json) {
  Batch batch{0, 0, read_counts(json["counts"])};
  json["seconds"].read_if_present(batch.seconds, &JsonValue::amount);
  return batch;
}

inline Kernel read_part(const JsonValue& json) {
  Kernel part;
  part.name = json["name"].text();
  part.seconds = part.inclusive_seconds = json["seconds"].amount();
  part.batches = json["batches"].items(read_part_batch);
  part.hotspots = read_hotspots(json["hotspots"]);
  json["parts"].expect(json["parts"].is_absent(), "left out, since a part has no parts");
  return part;
}

inline std::vector<Kernel> read_parts(const JsonValue& json, double kernel_seconds) {
  std::vector<Kernel> parts = json.items(read_part, limits::parts.most);
  double sum = 0;
  for (const Kernel& part : parts) sum += part.seconds;
  json.expect(fits_in(sum, kernel_seconds), "a list whose seconds add up to the kernel's at most");
  return parts;
}

inline std::optional<OutsideScopes> read_outside_scopes(const JsonValue& json) {
  if (json.is_absent()) return std::nullopt;
  OutsideScopes outside{json["seconds"].amount(), 0, json["run_seconds"].amount(),
                        read_hotspots(json["hotspots"])};
  json["waiting_seconds"].read_if_present(outside.waiting_seconds, &JsonValue::amount);
  json["run_seconds"].expect(
      fits_in(outside.seconds + outside.waiting_seconds, outside.run_seconds),
      "at least the sum of seconds and waiting_seconds");
  return outside;
}

inline Kernel read_kernel(const JsonValue& json) {
  Kernel kernel;
  kernel.name = json["name"].text();
  kernel.calls = json["calls"].amount();
  kernel.seconds = json["seconds"].amount();
  kernel.inclusive_seconds = json["inclusive_seconds"].amount();
  for (const std::string& parent : json["parents"].items(read_string)) add_parent(kernel, parent);
  kernel.call_times = read_call_times(json["call_times"]);
  kernel.batches = json["batches"].items(read_batch);
  kernel.hotspots = read_hotspots(json["hotspots"]);
  kernel.parts = read_parts(json["parts"], kernel.seconds);
  return kernel;
}

inline KernelBalance read_balance(const JsonValue& json) {
  return {json["kernel"].text(),          json["ranks"].whole_number(),
          json["least_seconds"].amount(), json["mean_seconds"].amount(),
          json["most_seconds"].amount(),  json["slowest_rank"].whole_number()};
}

inline UnlikeRank read_unlike_rank(const JsonValue& json) {
  return {json["rank"].whole_number(),  json["kernel"].text(),  json["measure"].text(),
          json["value"].number(),       json["usual"].number(), json["among"].whole_number(),
          json["label"].text_or_empty()};
}

inline std::shared_ptr<const Ranks> read_ranks(const JsonValue& json) {
  if (json.is_absent()) return nullptr;
  return std::make_shared<const Ranks>(Ranks{json["size"].whole_number(),
                                             json["kernels"].items(read_balance),
                                             json["unlike"].items(read_unlike_rank)});
}

inline Run read_run(const JsonValue& json) {
  const JsonValue kernels = json["kernels"];
  kernels.expect(!kernels.is_absent(), "an array");
  Run run{read_strings_by_key(json["labels"]), read_origin(json["origin"]),
          kernels.items(read_kernel),          json["warnings"].items(read_warning),
          read_ranks(json["ranks"]),           read_outside_scopes(json["outside_scopes"])};
  if (const JsonValue sums = json[checkpoint_key]; !sums.is_absent()) finish_checkpoint(run, sums);
  return run;
}

inline Json parse_json(const std::string& text) {
  check_json_limits(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    constexpr std::size_t longest_quoted = 200;
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find("] ") + 2, longest_quoted);
    fail("it is truncated or not valid JSON ({})", cause);
  }
}

inline std::vector<Run> parse_json_profile(const std::string& text) {
  const Json document = parse_json(text);
  const auto format = document.find("format");
  if (format == document.end() || !format->is_string() ||
      format->get_ref<const std::string&>() != profile_format) {
    fail(R"(it is JSON, but not an akin profile, which has "format": "{}")", profile_format);
  }
  const JsonValue root{document};
  if (const int version = root["version"].version(); version != profile_version) {
    fail("it has format version {}, and this akin reads version {}{}", version, profile_version,
         version > profile_version ? "; use a newer akin" : "");
  }
  const JsonValue runs = root["runs"];
  runs.expect(!runs.is_absent(), "an array");
  return runs.items(read_run);
}

}  // namespace akin::detail
