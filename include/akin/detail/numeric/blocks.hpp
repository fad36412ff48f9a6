// Points in the layout that vector instructions want.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <akin/detail/numeric/pack.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin::detail {

inline std::size_t blocks_for(std::size_t points) { return (points + line_size - 1) / line_size; }

/// A block has a line for each axis, and lies in one piece. Zeros fill up the last.
class Blocks {
 public:
  Blocks() = default;
  Blocks(std::size_t size, std::size_t axes)
      : size_{size}, axes_{axes}, lines_(blocks_for(size) * axes) {}

  explicit Blocks(const Points& points) : Blocks{rows_of(points), axes_of(points)} {
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      for (std::size_t block = 0; block < count(); ++block) {
        const double* first = &points.coeffRef(as_index(block * line_size), as_index(axis));
        std::copy_n(first, size_of(block), lines_[block * axes_ + axis].begin());
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t axes() const { return axes_; }
  [[nodiscard]] std::size_t count() const { return blocks_for(size_); }

  [[nodiscard]] std::size_t size_of(std::size_t block) const {
    return std::min(line_size, size_ - block * line_size);
  }

  [[nodiscard, gnu::always_inline]] const Line* block(std::size_t number) const {
    return &lines_[number * axes_];
  }

  double& at(std::size_t point, std::size_t axis) {
    return lines_[point / line_size * axes_ + axis][point % line_size];
  }

  [[nodiscard]] double at(std::size_t point, std::size_t axis) const {
    return lines_[point / line_size * axes_ + axis][point % line_size];
  }

  void copy_point(std::size_t point, double* values) const {
    for (std::size_t axis = 0; axis < axes_; ++axis) values[axis] = at(point, axis);
  }

  /// The squared distances from a block's points, on top of `least`.
  template <class Width>
  [[nodiscard, gnu::always_inline]] Pack<Width> squares(Width /*width*/, std::size_t number,
                                                        const double* from,
                                                        double least = 0) const {
    const Line* lines = block(number);
    Pack<Width> sums{least};
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      sums.add_square_of(Pack<Width>{lines[axis]}.subtract(Pack<Width>{from[axis]}));
    }
    return sums;
  }

 private:
  std::size_t size_ = 0;
  std::size_t axes_ = 0;
  std::vector<Line> lines_;
};

}  // namespace akin::detail
