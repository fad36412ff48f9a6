// Distances from one point to many, by any metric.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/metric.hpp>
#include <akin/detail/numeric/blocks.hpp>

namespace akin::detail {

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

class Space {
 public:
  Space(const Points& points, Metric metric)
      : metric_{metric}, blocks_{normalised(points, metric)}, from_(blocks_.axes()) {}

  [[nodiscard]] std::size_t size() const { return blocks_.size(); }

  /// Sets the point that distances are from.
  void move_to(std::size_t point) { blocks_.copy_point(point, from_.data()); }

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
    Values squares = blocks_.squares(width, block, from_.data());
    return metric_ == Metric::euclidean ? squares.take_roots() : squares.multiply(Values{0.5});
  }

  /// Writes the distances from `point` to the points from `first` on.
  void copy_distances(std::size_t point, std::size_t first, double* values) {
    move_to(point);
    with_widest_vectors([&](auto width) {
      for (std::size_t block = first / line_size; block < blocks_.count(); ++block) {
        Line line;
        distances(width, block).store(line);
        const std::size_t skipped = first - std::min(first, block * line_size);
        values = std::copy(line.begin() + skipped, line.begin() + blocks_.size_of(block), values);
      }
    });
  }

 private:
  [[nodiscard, gnu::noinline]] Line jensen_shannon(std::size_t block) const {
    Line line{};
    for (std::size_t i = 0; i < blocks_.size_of(block); ++i) {
      for (std::size_t axis = 0; axis < from_.size(); ++axis) {
        line[i] += divergence_term(from_[axis], blocks_.block(block)[axis][i]);
      }
      line[i] = std::sqrt(std::max(line[i], 0.0));
    }
    return line;
  }

  Metric metric_;
  Blocks blocks_;
  std::vector<double> from_;
};

}  // namespace akin::detail
