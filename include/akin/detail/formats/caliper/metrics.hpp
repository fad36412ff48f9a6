// Works out what a Caliper attribute measures. Its name is a chain of aggregations and then the
// measured quantity, as in `sum#inclusive#sum#time.duration`. The chain depends on the Caliper
// configuration that wrote the file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/support/text.hpp>

namespace akin::detail::caliper {

/// What an attribute measures. The times come first, in order of preference.
enum class Meaning {
  self_time,
  inclusive_time,
  mean_self_time,  // the mean over ranks, in files that have no totals
  mean_inclusive_time,
  ranks,
  calls,
  repetitions,
  flops_per_repetition,
  bytes_per_repetition,
  topdown,
  other,
};

struct Metric {
  Meaning meaning = Meaning::other;
  double factor = 1;    // converts the value to seconds, or to a share
  std::string feature;  // akin's name for a top-down value
};

inline bool is_time(Meaning meaning) { return meaning <= Meaning::mean_inclusive_time; }
inline bool is_inclusive(Meaning meaning) {
  return meaning == Meaning::inclusive_time || meaning == Meaning::mean_inclusive_time;
}

/// Returns `name` without any of these operations at its front.
inline std::string_view without_operations(std::initializer_list<std::string_view> operations,
                                           std::string_view name) {
  for (std::size_t mark = 0; (mark = name.find('#')) != std::string_view::npos;) {
    if (std::count(operations.begin(), operations.end(), name.substr(0, mark)) == 0) break;
    name.remove_prefix(mark + 1);
  }
  return name;
}

inline Metric time_metric(std::string_view name, std::string_view unit) {
  // An average of sums is a mean over ranks. An average without a sum is the mean of single visits,
  // which is not read.
  const bool mean = starts_with(name, "avg#") && name.find("sum#") != std::string_view::npos;
  if (mean) name = without_operations({"avg"}, name);
  const bool scaled = name.find("scale#") != std::string_view::npos;
  const bool inclusive = name.find("inclusive") != std::string_view::npos ||
                         name.find("iscale#") != std::string_view::npos;
  name = without_operations({"sum", "avg.sum", "inclusive", "scale", "iscale"}, name);
  const bool nanoseconds = ends_with(name, ".ns");
  if (nanoseconds) name.remove_suffix(3);
  if (name != "time.duration" && name != "time.inclusive.duration") return {};
  const Meaning total = inclusive ? Meaning::inclusive_time : Meaning::self_time;
  const Meaning per_rank = inclusive ? Meaning::mean_inclusive_time : Meaning::mean_self_time;
  double factor = unit == "usec" ? 1e-6 : 1;
  if (nanoseconds && !scaled) factor = 1e-9;
  return {mean ? per_rank : total, factor, {}};
}

/// Recognises a top-down attribute. Caliper's newer top-down services abbreviate the names and give
/// percentages.
inline Metric topdown_metric(std::string_view name, std::string_view unit) {
  name = without_operations({"any", "avg"}, name);
  constexpr std::string_view prefix = "topdown.";
  if (!starts_with(name, prefix)) return {};
  name.remove_prefix(prefix.size());
  if (name == "slots" || name.find_first_of(".#") != std::string_view::npos) return {};
  double factor = unit == "%" ? 0.01 : 1;
  for (const auto& [abbreviated, full] : {std::pair{"fe_bound", "frontend_bound"},
                                          {"be_bound", "backend_bound"},
                                          {"bad_spec", "bad_speculation"},
                                          {"mem_bound", "memory_bound"}}) {
    if (name != abbreviated) continue;
    name = full;
    factor = 0.01;
  }
  return {Meaning::topdown, factor, std::string{prefix}.append(name)};
}

inline Metric metric_of(std::string_view name, std::string_view unit) {
  if (name == "avg.count#inclusive#sum#time.duration") return {Meaning::ranks, 1, {}};
  if (name.find("time.") != std::string_view::npos) return time_metric(name, unit);
  if (name.find("topdown.") != std::string_view::npos) return topdown_metric(name, unit);
  const std::string_view summed = without_operations({"sum"}, name);
  if (summed == "region.count" || summed == "rc.count") return {Meaning::calls, 1, {}};
  name = without_operations({"any", "max"}, name);
  if (name == "Reps") return {Meaning::repetitions, 1, {}};
  if (name == "Flops/Rep") return {Meaning::flops_per_repetition, 1, {}};
  if (name == "Bytes/Rep") return {Meaning::bytes_per_repetition, 1, {}};
  return {};
}

}  // namespace akin::detail::caliper
