// Writes and reads the part of a checkpoint that says how the back ends' raw sums become counts.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include <akin/detail/features/finishing.hpp>
#include <akin/detail/formats/json/value.hpp>

namespace akin::detail {

inline constexpr const char* finishing_key = "checkpoint";

inline Json finishing_json(const Finishing& finishing) {
  Json json;
  json["samples"] = finishing.has_samples;
  json["events"] = array_json(finishing.events, [](const counting::Recipe& recipe) {
    Json one;
    one["prefix"] = recipe.prefix;
    one["scales"] = recipe.scales;
    one["tells_waiting"] = recipe.tells_waiting;
    one["spin_rates"] = recipe.spin_rates;
    one["groups"] = array_json(recipe.layout, [](const counting::GroupLayout& group) {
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

inline counting::Recipe read_recipe(const JsonValue& json) {
  constexpr std::size_t most_groups = 64;
  counting::Recipe recipe{json["prefix"].text(), json["groups"].items(read_group),
                          json["scales"].flag(), json["tells_waiting"].flag(),
                          json["spin_rates"].items(read_rates)};
  json.expect(!recipe.layout.empty() && recipe.layout.size() <= most_groups, "1 to 64 groups");
  return recipe;
}

/// Turns a checkpoint's raw sums into counts and features, as the program would have done at its
/// end.
inline void finish_checkpoint(Run& run, const JsonValue& json) {
  constexpr std::size_t most_recipes = 8;
  const Finishing finishing{json["events"].items(read_recipe), json["samples"].flag()};
  json.expect(finishing.events.size() <= most_recipes, "of at most 8 back ends");
  for (Kernel& kernel : run.kernels) {
    finishing.apply(kernel, run.origin);
    for (Batch& batch : kernel.batches) {
      for (const auto& count : batch.counts)
        json.expect(is_finite(count.second) && std::abs(count.second) < largest_count,
                    "of real sums");
    }
  }
  derive_features(run);
}

}  // namespace akin::detail
