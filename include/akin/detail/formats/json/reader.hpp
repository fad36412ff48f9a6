// Reads runs from akin's JSON format, which docs/file-format.md describes.
#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/json/checkpoint_sums.hpp>
#include <akin/detail/formats/json/feature_sets.hpp>
#include <akin/detail/formats/json/value.hpp>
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

inline Batch read_batch(const JsonValue& json) {
  Batch batch{json["calls"].amount(), json["seconds"].amount(), {}};
  json["counts"].for_each_member([&](const std::string& name, const JsonValue& value) {
    if (!value.is_absent()) batch.counts[name] = value.number();
  });
  return batch;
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
          kernels.items(read_kernel), json["warnings"].items(read_warning),
          read_ranks(json["ranks"])};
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
