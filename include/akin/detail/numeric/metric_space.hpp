// Computes the distances from one point to many, by any metric, with vector instructions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/metric.hpp>
#include <akin/detail/numeric/point_blocks.hpp>

namespace akin::detail {

/// Normalises each row as the metric needs. Throws if the metric is undefined for a row.
inline Points normalised(Points points, Metric metric) {
  if (metric == Metric::euclidean || metric == Metric::manhattan) return points;
  std::vector<double> values(axes_of(points));
  auto as_row = Matrix::Map(values.data(), 1, points.cols());
  for (Eigen::Index row = 0; row < points.rows(); ++row) {
    as_row = points.row(row);
    require_measurable(metric, values, "row " + std::to_string(row));
    normalise(metric, values);
    points.row(row) = as_row;
  }
  return points;
}

/// A set of points with a metric.
class MetricSpace {
 public:
  MetricSpace(const Points& points, Metric metric)
      : metric_{metric}, blocks_{normalised(points, metric)}, from_(blocks_.axes()) {}

  [[nodiscard]] std::size_t size() const { return blocks_.size(); }

  /// Sets the point from which `distances` measures.
  void set_origin(std::size_t point) { blocks_.copy_point(point, from_.data()); }

  /// Returns the distances from the origin to the points of a block.
  template <class Width>
  [[nodiscard, gnu::always_inline]] Pack<Width> distances(Width width, std::size_t block) const {
    using Values = Pack<Width>;
    if (metric_ == Metric::jensen_shannon) return Values{jensen_shannon(block)};
    if (metric_ == Metric::manhattan) {
      Values sums{0.0};
      for (std::size_t axis = 0; axis < from_.size(); ++axis) {
        sums.add(Values{blocks_.block(block)[axis]}.subtract(Values{from_[axis]}).drop_signs());
      }
      return sums;
    }
    // Between unit vectors, the cosine distance is half the squared Euclidean one.
    Values squares = blocks_.squares(width, block, from_.data());
    return metric_ == Metric::euclidean ? squares.take_roots() : squares.multiply(Values{0.5});
  }

  /// Writes to `values` the distance from `point` to each point from number `first` on.
  void copy_distances(std::size_t point, std::size_t first, double* values) {
    set_origin(point);
    with_widest_vectors([&](auto width) {
      for (std::size_t block = first / points_per_block; block < blocks_.count(); ++block) {
        BlockValues buffer;
        distances(width, block).store(buffer);
        const std::size_t skipped = first - std::min(first, block * points_per_block);
        values =
            std::copy(buffer.begin() + skipped, buffer.begin() + blocks_.size_of(block), values);
      }
    });
  }

 private:
  /// The logarithms are scalar, so inlining this would only bloat the vector loops.
  [[nodiscard, gnu::noinline]] BlockValues jensen_shannon(std::size_t block) const {
    BlockValues buffer{};
    for (std::size_t i = 0; i < blocks_.size_of(block); ++i) {
      for (std::size_t axis = 0; axis < from_.size(); ++axis) {
        buffer[i] += divergence_term(from_[axis], blocks_.block(block)[axis][i]);
      }
      buffer[i] = std::sqrt(std::max(buffer[i], 0.0));
    }
    return buffer;
  }

  Metric metric_;
  PointBlocks blocks_;
  std::vector<double> from_;
};

}  // namespace akin::detail
