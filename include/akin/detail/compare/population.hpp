// The common first step of every analysis of many kernels: it chooses the axes, and turns each
// kernel into a point on them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/choice.hpp>
#include <akin/detail/compare/column_scales.hpp>
#include <akin/detail/compare/distance.hpp>
#include <akin/detail/compare/metric.hpp>
#include <akin/detail/compare/require.hpp>
#include <akin/detail/compare/scale.hpp>
#include <akin/detail/compare/warnings.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/profile/run.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

inline void add_members(ComparedKernels& members, const Profile& profile, bool is_reference) {
  if (profile.kernels().empty()) {
    fail("the profile {}has no kernels", is_reference ? "to match against " : "");
  }
  for (const Kernel& kernel : profile.kernels()) {
    members.push_back({&kernel, KernelCounts{kernel}, is_reference});
  }
}

/// Returns each axis's factor from the caller's weights. Throws for a weight that is out of range
/// or matches no axis.
inline std::vector<double> weights_of(const Axes& axes,
                                      const std::map<std::string, double>& weights) {
  std::vector<double> factors(axes.size(), 1);
  for (const auto& [name, weight] : weights) {
    constexpr double largest = 1e6;
    if (!is_finite(weight) || weight < 0 || weight > largest) {
      fail("the weight of '{}' is {}, but must be from 0 to {}", name, weight, largest);
    }
    std::vector<std::string_view> others;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (is_called(axes[i], name) || axes[i].set->name == name) {
        factors[i] *= weight;
      } else {
        others.push_back(axes[i].feature.name);
      }
    }
    if (others.size() < axes.size()) continue;
    fail("'{}' has a weight, but is not compared; {}", name, suggest(name, others));
  }
  return factors;
}

/// The kernels of an analysis as points, with the scale and the metric that the options ask for. It
/// points into the profiles, which must outlive it.
class Population {
 public:
  /// `references` is the profile to compare against, or null if the kernels are compared with each
  /// other.
  Population(const Profile& profile, const Profile* references, const AnalysisOptions& options,
             DistanceUse use = DistanceUse::absolute) {
    ComparedKernels all;
    add_members(all, profile, false);
    if (references != nullptr) add_members(all, *references, true);
    axes_ = choose_axes(all, options.features);
    for (ComparedKernel& member : all) {
      if (const Axis* axis = first_missing_axis(member.counts, axes_)) {
        basis_.skipped.push_back(
            {member.kernel->name, why_lacking(member, *axis), member.is_reference});
      } else {
        members_.push_back(std::move(member));
      }
    }
    basis_.sets = set_names(axes_);
    for (const Axis& axis : axes_) {
      basis_.features.push_back(axis.feature.name);
      basis_.feature_labels.emplace(axis.feature.name, label_of(axis.feature));
    }
    basis_.scale = options.scale;
    basis_.metric = options.metric;
    basis_.warnings = comparison_warnings(members_, axes_);
    if (options.features.empty()) warn_of_unused_sets(members_, axes_, basis_.warnings);
    add_warnings(basis_.warnings, profile.warnings());
    if (references != nullptr) add_warnings(basis_.warnings, references->warnings());
    weights_ = weights_of(axes_, options.weights);
    require_some_weight();
    if (options.scale == Scale::fixed && !has_weighted_column(axes_, options.weights))
      ColumnScales{axes_, members_, use}.apply(basis_.warnings);
    fit_scalers();
    for (const ComparedKernel& member : members_) add_point(member);
  }

  /// Returns the kernels that have the axes, with the references last. Each side has at least one.
  [[nodiscard]] const ComparedKernels& members() const { return members_; }
  [[nodiscard]] const Point& point(std::size_t member) const { return points_[member]; }
  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] const Basis& basis() const { return basis_; }

  /// Returns the index of the first reference kernel, or the number of kernels if there is none.
  [[nodiscard]] std::size_t first_reference() const {
    const auto is_own = [](const ComparedKernel& member) { return !member.is_reference; };
    return static_cast<std::size_t>(std::partition_point(members_.begin(), members_.end(), is_own) -
                                    members_.begin());
  }

  /// Turns any counts, such as those of a single run, into a point on the population's scale.
  [[nodiscard]] Point place(CountsView counts) const {
    const bool is_fixed = basis_.scale == Scale::fixed;
    Point point = is_fixed ? fixed_scale_point(counts, axes_) : unscaled_point(counts, axes_);
    for (std::size_t i = 0; i < point.size(); ++i) {
      point[i].value = weights_[i] * scalers_[i](point[i].value);
    }
    return point;
  }

  /// Measures by the analysis's metric, over the axes that both points have.
  [[nodiscard]] double distance(const Point& a, const Point& b) const {
    const Metric metric = basis_.metric;
    if (metric == Metric::euclidean) return distance_between(axes_, a, b);
    std::vector<double> first;
    std::vector<double> second;
    first.reserve(a.size());
    second.reserve(a.size());
    for_each_shared_axis(axes_, a, b, [&](std::size_t i, double weight) {
      first.push_back(axis_factor(metric, weight) * a[i].value);
      second.push_back(axis_factor(metric, weight) * b[i].value);
    });
    normalise(metric, first);
    normalise(metric, second);
    return distance_by(metric, first, second);
  }

  [[nodiscard]] double distance(std::size_t a, std::size_t b) const {
    return distance(points_[a], points_[b]);
  }

 private:
  void require_some_weight() const {
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      if (weights_[i] > 0 && (basis_.scale != Scale::fixed || axes_[i].feature.weight > 0)) return;
    }
    fail_without_weight();
  }

  void fit_scalers() {
    scalers_.resize(axes_.size());
    if (basis_.scale == Scale::fixed || basis_.scale == Scale::none) return;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      std::vector<double> values;
      for (const ComparedKernel& member : members_) {
        if (const auto value = compared_value(member.counts, axes_[i].feature)) {
          values.push_back(*value);
        }
      }
      scalers_[i] = fit_scaler(values, basis_.scale);
    }
  }

  void add_point(const ComparedKernel& member) {
    std::vector<double> known;
    for (const Coordinate& coordinate : points_.emplace_back(place(member.counts))) {
      if (coordinate.known) known.push_back(coordinate.value);
    }
    require_measurable(basis_.metric, known, member.kernel->name);
  }

  ComparedKernels members_;
  Axes axes_;
  Basis basis_;
  std::vector<double> weights_;
  std::vector<Scaler> scalers_;
  std::vector<Point> points_;
};

}  // namespace akin::detail
