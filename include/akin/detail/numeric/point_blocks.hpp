// Stores points in blocks, in the layout that vector instructions need.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <akin/detail/numeric/pack.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin::detail {

inline std::size_t blocks_for(std::size_t points) {
  return (points + points_per_block - 1) / points_per_block;
}

/// Points as an array of structures of arrays. A block is contiguous, and has one `BlockValues` for
/// each axis. The last block is padded with zeros.
class PointBlocks {
 public:
  PointBlocks() = default;
  PointBlocks(std::size_t size, std::size_t axes)
      : size_{size}, axes_{axes}, coordinates_(blocks_for(size) * axes) {}

  explicit PointBlocks(const Points& points) : PointBlocks{rows_of(points), axes_of(points)} {
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      for (std::size_t block = 0; block < count(); ++block) {
        const double* first = &points.coeffRef(as_index(block * points_per_block), as_index(axis));
        std::copy_n(first, size_of(block), coordinates_[block * axes_ + axis].begin());
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }  // The number of points.
  [[nodiscard]] std::size_t axes() const { return axes_; }
  [[nodiscard]] std::size_t count() const { return blocks_for(size_); }  // The number of blocks.

  /// Returns the number of points in a block, without the padding.
  [[nodiscard]] std::size_t size_of(std::size_t block) const {
    return std::min(points_per_block, size_ - block * points_per_block);
  }

  /// Returns the block's coordinates, to be indexed by axis.
  [[nodiscard, gnu::always_inline]] const BlockValues* block(std::size_t number) const {
    return &coordinates_[number * axes_];
  }

  double& at(std::size_t point, std::size_t axis) {
    return coordinates_[point / points_per_block * axes_ + axis][point % points_per_block];
  }

  [[nodiscard]] double at(std::size_t point, std::size_t axis) const {
    return coordinates_[point / points_per_block * axes_ + axis][point % points_per_block];
  }

  void copy_point(std::size_t point, double* values) const {
    for (std::size_t axis = 0; axis < axes_; ++axis) values[axis] = at(point, axis);
  }

  /// Returns the squared distance from the point `from` to each point of a block, plus `least`.
  template <class Width>
  [[nodiscard, gnu::always_inline]] Pack<Width> squares(Width /*width*/, std::size_t number,
                                                        const double* from,
                                                        double least = 0) const {
    const BlockValues* buffers = block(number);
    Pack<Width> sums{least};
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      sums.add_square_of(Pack<Width>{buffers[axis]}.subtract(Pack<Width>{from[axis]}));
    }
    return sums;
  }

 private:
  std::size_t size_ = 0;
  std::size_t axes_ = 0;
  std::vector<BlockValues> coordinates_;
};

}  // namespace akin::detail
