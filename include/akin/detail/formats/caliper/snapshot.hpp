// One record of measurements, from a .cali file or from Caliper's json-split.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/formats/caliper/metrics.hpp>
#include <akin/detail/formats/caliper/regions.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::caliper {

/// What a record says of where its values were measured, besides the region. A field is empty if
/// the record doesn't say.
struct Context {
  std::string_view rank;
  std::string_view activity;  // the kind of the GPU's work
  std::string_view gpu_kernel;
  std::string_view sampled_function;
  std::string_view calling_function;  // the innermost function on a sample's call path

  /// Takes the value if the attribute is one of the fields.
  void set(std::string_view attribute, std::string_view value) {
    if (attribute == "mpi.rank") rank = value;
    if (attribute == "cupti.activity.kind" || attribute == "rocm.activity") activity = value;
    if (attribute == "cupti.kernel.name" || attribute == "rocm.kernel.name") gpu_kernel = value;
    if (attribute == "source.function#cali.sampler.pc") sampled_function = value;
    if (attribute == "source.function#callpath.address") calling_function = value;
  }

  void add(const Context& more) {
    for (const auto field : {&Context::rank, &Context::activity, &Context::gpu_kernel,
                             &Context::sampled_function, &Context::calling_function}) {
      if (!(more.*field).empty()) this->*field = more.*field;
    }
  }
};

struct Snapshot {
  std::size_t region = RegionTree::root;
  Context context;
  std::map<std::pair<Measure, Form>, double> values;
  Counts topdown;
  double to_share = 1;  // If one top-down attribute is a percentage, all of them are.
  bool has_time_without_unit = false;

  /// Adds the value of the attribute `name`. Throws if a time or a number of calls is invalid.
  void add(const Metric& metric, std::string_view name, std::string_view text) {
    const Quantity quantity = metric.measure.quantity;
    if (quantity == Quantity::other) return;
    const auto value = parse_number<double>(trimmed(text));
    const bool is_valid = value && is_finite(*value) && std::abs(*value) <= largest_value;
    if (quantity == Quantity::topdown && value) {
      // Caliper writes "nan" for a region that was too short for the counters.
      if (is_valid) topdown.emplace(metric.measure.name, *value);
      to_share = std::min(to_share, metric.factor);
    } else if (is_valid && *value >= 0) {
      const bool is_new =
          values.emplace(std::pair{metric.measure, metric.form}, metric.factor * *value).second;
      has_time_without_unit = has_time_without_unit || (is_new && metric.lacks_unit);
    } else if (quantity != Quantity::event && quantity != Quantity::count) {
      fail("'{}' is no valid value of {}", text.substr(0, 40), name);
    }
  }

  [[nodiscard]] std::optional<double> value(Quantity quantity, Form form = Form::self) const {
    const auto found = values.find({Measure{quantity}, form});
    if (found == values.end()) return std::nullopt;
    return found->second;
  }

  /// Returns the value in the most preferred form that the record has.
  [[nodiscard]] std::optional<double> in_any_form(Quantity quantity) const {
    const auto found = values.lower_bound({Measure{quantity}, Form::self});
    if (found == values.end() || found->first.first.quantity != quantity) return std::nullopt;
    return found->second;
  }

  /// Returns the number of ranks whose total the record holds.
  [[nodiscard]] double ranks() const {
    constexpr double most = 1e9;
    if (const auto counted = value(Quantity::ranks)) return std::min(*counted, most);
    const double total = value(Quantity::host_time, Form::inclusive).value_or(0);
    const double mean = value(Quantity::host_time, Form::mean_inclusive).value_or(0);
    return std::clamp(std::round(ratio_or_zero(total, mean)), 1.0, most);
  }
};

}  // namespace akin::detail::caliper
