// Writes and reads the part of a checkpoint that says how the back ends' raw sums become counts.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include <akin/detail/features/sum_converter.hpp>
#include <akin/detail/formats/json/value.hpp>

namespace akin::detail {

inline constexpr const char* checkpoint_key = "checkpoint";

inline Json sum_converter_json(const SumConverter& sum_converter) {
  Json json;
  json["samples"] = sum_converter.has_samples;
  json["events"] = array_json(sum_converter.events, [](const counting::SumsFormat& sums_format) {
    Json one;
    one["prefix"] = sums_format.prefix;
    one["scales"] = sums_format.scales;
    one["tells_waiting"] = sums_format.tells_waiting;
    one["spin_rates"] = sums_format.spin_rates;
    one["groups"] = array_json(sums_format.layout, [](const counting::GroupLayout& group) {
      Json events;
      events["events"] = group.events;
      events["first_is_clock"] = group.first_is_clock;
      return events;
    });
    return one;
  });
  return json;
}

inline counting::GroupLayout read_group(const JsonValue& json) {
  constexpr std::size_t most_events = 64;
  counting::GroupLayout group{json["events"].items(read_string), json["first_is_clock"].flag()};
  json.expect(!group.events.empty() && group.events.size() <= most_events, "1 to 64 events");
  return group;
}

inline std::vector<double> read_rates(const JsonValue& json) {
  return json.items(+[](const JsonValue& rate) { return rate.amount(); });
}

inline counting::SumsFormat read_sums_format(const JsonValue& json) {
  constexpr std::size_t most_groups = 64;
  counting::SumsFormat sums_format{json["prefix"].text(), json["groups"].items(read_group),
                                   json["scales"].flag(), json["tells_waiting"].flag(),
                                   json["spin_rates"].items(read_rates)};
  json.expect(!sums_format.layout.empty() && sums_format.layout.size() <= most_groups,
              "1 to 64 groups");
  return sums_format;
}

/// Turns a checkpoint's raw sums into counts and features, as the program would have done at its
/// end.
inline void finish_checkpoint(Run& run, const JsonValue& json) {
  constexpr std::size_t most_formats = 8;
  const SumConverter sum_converter{json["events"].items(read_sums_format), json["samples"].flag()};
  json.expect(sum_converter.events.size() <= most_formats, "of at most 8 back ends");
  for (Kernel& kernel : run.kernels) {
    sum_converter.apply(kernel, run.origin);
    for (Batch& batch : kernel.batches) {
      for (const auto& count : batch.counts)
        json.expect(is_finite(count.second) && std::abs(count.second) < largest_count,
                    "of real sums");
    }
  }
  derive_features(run);
}

}  // namespace akin::detail
