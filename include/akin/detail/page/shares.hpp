// Stacked bars of what each kernel's slots or operations go to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/features/sets/estimated.hpp>
#include <akin/detail/page/cast.hpp>
#include <akin/model/features.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// The parts of a bar: top-down shares, their estimates, or else the sampled operations.
struct Stack {
  explicit Stack(const FeatureSet& shown) : set{&shown} {}

  /// The first of those sets that no other has for more kernels.
  static Stack for_kernels(const std::vector<const Kernel*>& kernels) {
    const FeatureSet* best = &topdown_set;
    std::ptrdiff_t most = 0;
    for (const FeatureSet* set : {&topdown_set, &estimated_set, &sampled_set}) {
      const auto has_it = [&](const Kernel* kernel) { return has_set(kernel->counts(), *set); };
      const std::ptrdiff_t count = std::count_if(kernels.begin(), kernels.end(), has_it);
      if (count > most) best = set;
      most = std::max(most, count);
    }
    return Stack{*best};
  }

  [[nodiscard]] bool is(const FeatureSet& other) const { return set->name == other.name; }

  [[nodiscard]] std::vector<std::string> names() const {
    if (is(sampled_set)) {
      return {"loads",     "stores", "FP adds", "FP multiplies", "integer", "divides and roots",
              "decisions", "other"};
    }
    return {"retiring",     "frontend bound", is(topdown_set) ? "bad speculation" : "branch bound",
            "memory bound", "core bound",     "backend bound"};
  }

  /// Empty for a kernel without the features.
  [[nodiscard]] std::vector<double> parts(const Kernel& kernel) const {
    if (!has_set(kernel.counts(), *set)) return {};
    std::map<std::string, double> values = features(kernel);
    const auto of = [&](const std::string& name) {
      return std::max(values[fmt::format("{}.{}", set->name, name)], 0.0);
    };
    if (is(estimated_set))
      return {of("retiring"), 0, of("branch_bound"), of("memory_bound"), of("core_bound"), 0};
    if (is(sampled_set)) {
      return {of("loads") + of("reuses"),
              of("stores"),
              of("fp_adds"),
              of("fp_multiplies"),
              of("integer_ops") + of("integer_multiplies"),
              of("divides") + of("roots"),
              of("decisions"),
              of("conversions") + of("calls") + of("atomics")};
    }
    // Caliper's two parts are shares of cycles, and don't add up to the whole.
    const double split = of("memory_bound") + of("core_bound");
    const double backend = values.count("topdown.backend_bound") != 0 ? of("backend_bound") : split;
    return {of("retiring"),
            of("frontend_bound"),
            of("bad_speculation"),
            backend * ratio_or_zero(of("memory_bound"), split),
            backend * ratio_or_zero(of("core_bound"), split),
            split > 0 ? 0 : backend};
  }

  /// Of the parts that any bar has.
  double draw_legend(Canvas& canvas, const std::vector<std::vector<double>>& bars) const {
    std::vector<std::string> shown;
    std::vector<const char*> colours;
    for (std::size_t i = 0; i < names().size(); ++i) {
      if (std::none_of(bars.begin(), bars.end(), [&](const auto& bar) { return bar[i] > 0; }))
        continue;
      shown.push_back(names()[i]);
      colours.push_back(colour_of(i));
    }
    return colour_legend(canvas, shown, colours);
  }

  void draw_bar(Canvas& canvas, RowChart& chart, const Column& column, double y,
                const std::vector<double>& bar) const {
    double total = 0;
    for (const double part : bar) total += part;
    double start = 0;
    for (std::size_t i = 0; i < bar.size(); ++i) {
      const double share = bar[i] / std::max(total, 1.0);
      if (share < 5e-4) continue;
      canvas.group(names()[i] + ' ' + percent_text(share), {},
                   [&] { chart.bar(column, y, start, start + share, colour_of(i)); });
      start += share;
    }
  }

  [[nodiscard]] std::string unit() const {
    if (is(sampled_set)) return "share of the sampled operations";
    return is(topdown_set) ? "share of the pipeline's slots"
                           : "estimated share of the pipeline's slots";
  }

  [[nodiscard]] std::string title() const {
    if (is(sampled_set)) return "Sampled operations";
    return is(topdown_set) ? "Top-down shares" : "Estimated top-down shares";
  }

  const FeatureSet* set;
};

inline std::optional<Figure> stacked_shares(const Cast& cast, const std::vector<Row>& order) {
  const Stack stack = Stack::for_kernels(cast.kernels());
  std::vector<Row> rows;
  std::vector<std::vector<double>> bars;
  for (const Row& row : order) {
    std::vector<double> bar = stack.parts(cast[row.name]);
    if (bar.empty()) continue;
    rows.push_back(row);
    bars.push_back(std::move(bar));
  }
  if (rows.empty()) return std::nullopt;
  Canvas canvas;
  RowChart chart{canvas, rows, stack.draw_legend(canvas, bars)};
  const Column column = chart.column(Axis::linear(stack.unit(), {0, 1}, 0, percent_label));
  chart.draw(
      [&](std::size_t row, double y) { stack.draw_bar(canvas, chart, column, y, bars[row]); });
  const std::string title = stack.title();
  return Figure{"shares", title,
                stack.is(topdown_set)
                    ? "Memory bound and core bound are drawn as parts of backend bound."
                    : "Estimates from samples of the running code, and no hardware counts.",
                chart.document(title)};
}

}  // namespace akin::detail::svg
