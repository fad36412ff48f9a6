// Works out what a Caliper attribute measures. Its name is a chain of aggregations and then the
// measured quantity, as in `sum#inclusive#sum#time.duration`. The chain depends on the Caliper
// configuration that wrote the file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/formats/raw_events.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::caliper {

enum class Quantity {
  host_time,
  gpu_time,   // of kernels
  copy_time,  // the GPU's time for copies and fills
  launches,
  count,  // of whatever the record aggregates: samples, snapshots or GPU activities
  event,
  visits,  // how often the region was entered
  ranks,   // the number of ranks that the record aggregates
  repetitions,
  flops_per_repetition,
  bytes_per_repetition,
  topdown,
  other,
};

/// How a value covers nested regions and ranks, in order of preference. The means are over ranks.
enum class Form { self, inclusive, mean_self, mean_inclusive };
inline constexpr std::size_t form_count = 4;

inline bool is_inclusive(Form form) {
  return form == Form::inclusive || form == Form::mean_inclusive;
}

/// A quantity, with the event's key or the top-down feature's name if it is one of those.
struct Measure {
  Quantity quantity = Quantity::other;
  std::string name = {};

  bool operator<(const Measure& other) const {
    return std::tie(quantity, name) < std::tie(other.quantity, other.name);
  }
};

struct Metric {
  Measure measure;
  Form form = Form::self;
  double factor = 1;        // converts the value to seconds, or to a share
  bool lacks_unit = false;  // true for a time that may be in seconds or in microseconds
};

inline bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Returns `name` without any of these operations at its front.
inline std::string_view without_operations(std::initializer_list<std::string_view> operations,
                                           std::string_view name) {
  for (std::size_t mark = 0; (mark = name.find('#')) != std::string_view::npos;) {
    if (!is_one_of(name.substr(0, mark), operations)) break;
    name.remove_prefix(mark + 1);
  }
  return name;
}

/// The name of an attribute that adds up, taken apart.
struct Total {
  std::string_view base;
  Form form;
  bool is_scaled;  // Caliper's configurations scale only to get seconds.
};

/// Returns nothing for a minimum, a maximum or a mean of single visits, none of which adds up.
inline std::optional<Total> total_named(std::string_view name) {
  const bool is_mean = starts_with(name, "avg#");
  if (is_mean) name.remove_prefix(4);
  const std::string_view base =
      without_operations({"sum", "avg.sum", "inclusive", "scale", "iscale"}, name);
  if (has_part(base, "#") || (is_mean && base == name)) return std::nullopt;
  const bool inclusive = has_part(name, "inclusive") || has_part(name, "iscale#");
  const Form of_total = inclusive ? Form::inclusive : Form::self;
  const Form of_mean = inclusive ? Form::mean_inclusive : Form::mean_self;
  return Total{base, is_mean ? of_mean : of_total, has_part(name, "scale#")};
}

inline std::optional<double> seconds_in(std::string_view unit) {
  for (const auto& [name, seconds] :
       {std::pair{"sec", 1.0}, {"msec", 1e-3}, {"usec", 1e-6}, {"nsec", 1e-9}}) {
    if (unit == name) return seconds;
  }
  return std::nullopt;
}

inline std::optional<Metric> time_metric(const Total& total, std::string_view unit) {
  const auto in_nanoseconds = [&](Quantity quantity) {
    return Metric{{quantity}, total.form, total.is_scaled ? seconds_in(unit).value_or(1) : 1e-9};
  };
  if (is_one_of(total.base,
                {"cupti.activity.duration", "rocm.activity.duration", "t.gpu.c", "t.gpu.r"})) {
    return in_nanoseconds(Quantity::gpu_time);
  }
  if (is_one_of(total.base, {"time.duration.ns", "time.inclusive.duration.ns",
                             "cupti.host.duration", "rocm.host.duration"})) {
    return in_nanoseconds(Quantity::host_time);
  }
  // A sample profile has the number of samples times their period as `scount`.
  if (!is_one_of(total.base, {"time.duration", "time.inclusive.duration", "scount"})) return {};
  const bool lacks_unit = !seconds_in(unit) && !total.is_scaled && total.base != "scount";
  return Metric{{Quantity::host_time}, total.form, seconds_in(unit).value_or(1), lacks_unit};
}

/// Recognises a count of hardware events from which akin derives features.
inline std::optional<Metric> event_metric(const Total& total) {
  std::string_view name = total.base;
  if (total.is_scaled) return std::nullopt;
  if (starts_with(name, "topdown.") && ends_with(name, ".slots")) {
    // The perf_topdown service has `topdown.slots`, `topdown.retiring.slots` and so on.
    if (name != "topdown.slots") name.remove_suffix(std::string_view{".slots"}.size());
  } else if (!starts_with(name, "papi.") && !starts_with(name, "libpfm.counter.")) {
    return std::nullopt;
  }
  if (!is_raw_event(name)) return std::nullopt;
  return Metric{{Quantity::event, event_key(name)}, total.form};
}

/// Recognises a top-down share. Caliper's newer top-down services abbreviate the names and give
/// percentages.
inline std::optional<Metric> topdown_metric(std::string_view name, std::string_view unit) {
  name = without_operations({"any", "avg"}, name);
  constexpr std::string_view prefix = "topdown.";
  if (!starts_with(name, prefix)) return std::nullopt;
  name.remove_prefix(prefix.size());
  if (name == "slots" || name.find_first_of(".#") != std::string_view::npos) return std::nullopt;
  double factor = unit == "%" ? 0.01 : 1;
  for (const auto& [abbreviated, full] : {std::pair{"fe_bound", "frontend_bound"},
                                          {"be_bound", "backend_bound"},
                                          {"bad_spec", "bad_speculation"},
                                          {"mem_bound", "memory_bound"}}) {
    if (name != abbreviated) continue;
    name = full;
    factor = 0.01;
  }
  return Metric{{Quantity::topdown, std::string{prefix}.append(name)}, Form::self, factor};
}

inline Metric metric_of(std::string_view name, std::string_view unit) {
  if (name == "avg.count#inclusive#sum#time.duration") return {{Quantity::ranks}};
  if (name == gpu_seconds) return {{Quantity::gpu_time}};  // as akin writes them
  if (name == gpu_copy_seconds) return {{Quantity::copy_time}};
  if (const auto share = topdown_metric(name, unit)) return *share;
  if (const auto total = total_named(name)) {
    if (const auto time = time_metric(*total, unit)) return *time;
    if (const auto event = event_metric(*total)) return *event;
  }
  const std::string_view summed = without_operations({"sum"}, name);
  if (is_one_of(summed, {"region.count", "rc.count"})) return {{Quantity::visits}};
  if (is_one_of(summed, {"count", "act_count", "rocm.activity.count"})) return {{Quantity::count}};
  name = without_operations({"any", "max"}, name);
  if (name == "Reps") return {{Quantity::repetitions}};
  if (name == "Flops/Rep") return {{Quantity::flops_per_repetition}};
  if (name == "Bytes/Rep") return {{Quantity::bytes_per_repetition}};
  return {};
}

}  // namespace akin::detail::caliper
