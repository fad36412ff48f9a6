// Lloyd's algorithm for k-means. It assigns each point to its nearest centre, moves each centre to
// the mean of its points, and repeats.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <akin/detail/cluster/kmeans_start.hpp>

namespace akin::detail {

/// Runs Lloyd's algorithm from one set of starting centres.
///
/// To stay in vector registers, a centre's number is stored in the lowest mantissa bits of a
/// double. It is first put into the squared distance to that centre, so that a plain minimum finds
/// both the distance and the centre. The other bits are then set to those of 1.0, which gives the
/// "encoded label" that is stored for each point.
class Lloyd {
 public:
  Lloyd(const PointBlocks& points, Centres centres)
      : points_{points}, centres_{std::move(centres)}, origins_{centres_} {
    for (BlockValues& buffer : labels_) buffer.fill(unassigned);
    while (label_bits_ + 1 < sizes_.size()) label_bits_ = 2 * label_bits_ + 1;
  }

  /// Iterates until the squared steps of the centres add up to no more than `tolerance`.
  void run(double tolerance) {
    constexpr int most_iterations = 300;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      with_widest_vectors([&](auto width) {
        inertia_ = 0;
        for (std::size_t block = 0; block < points_.count(); ++block) assign(width, block);
      });
      fill_empty_clusters();
      if (move_centres() <= tolerance) return;
    }
  }

  [[nodiscard]] const Centres& centres() const { return centres_; }
  [[nodiscard]] double inertia() const { return inertia_; }

  [[nodiscard]] RowLabels labels() const {
    RowLabels labels(points_.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = label_of(i);
    return labels;
  }

 private:
  static constexpr double unassigned = 2;  // No encoded label has this value.

  /// Returns the centre's number from the lowest bits of a distance or of an encoded label.
  [[nodiscard]] std::size_t label_in(double encoded) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &encoded, sizeof bits);
    return bits & label_bits_;
  }

  [[nodiscard]] std::size_t label_of(std::size_t point) const {
    return label_in(labels_[point / points_per_block][point % points_per_block]);
  }

  static double encoded_label(std::size_t label) {
    return 1 + static_cast<double>(label) * std::numeric_limits<double>::epsilon();
  }

  /// Assigns the points of a block to their nearest centres, and adds their part of the inertia.
  template <class Width>
  [[gnu::always_inline]] void assign(Width width, std::size_t block) {
    using Values = Pack<Width>;
    // Adding this keeps the distances from being subnormal. The program may flush those to zero,
    // which would lose the label.
    constexpr double normal = std::numeric_limits<double>::min();
    constexpr std::uint64_t bits_of_one = 0x3ff0'0000'0000'0000;
    Values least{huge_distance};
    for (std::size_t centre = 0; centre < sizes_.size(); ++centre) {
      Values squares = points_.squares(width, block, &centres_[centre * axes_], normal);
      least.keep_lesser(squares.replace_bits(label_bits_, centre));
    }
    const std::size_t size = points_.size_of(block);
    BlockValues buffer;
    least.store(buffer);
    inertia_ +=
        size == points_per_block ? least.sum() : std::accumulate(&buffer[0], &buffer[size], 0.0);
    least.replace_bits(~label_bits_, bits_of_one).store(buffer);
    const bool none_moved = least.subtract(Values{labels_[block]}).drop_signs().sum() == 0;
    if (none_moved) return;
    for (std::size_t i = 0; i < size; ++i) {
      if (buffer[i] != labels_[block][i])
        move_point(block * points_per_block + i, label_in(buffer[i]));
    }
  }

  /// Moves a point to another cluster. Few points move after the first iteration, so the clusters'
  /// sums are updated instead of recomputed.
  [[gnu::always_inline]] void move_point(std::size_t point, std::size_t to) {
    double& label = labels_[point / points_per_block][point % points_per_block];
    if (label != unassigned) add(point, label_in(label), -1);
    add(point, to, 1);
    label = encoded_label(to);
  }

  /// Adds a point to a cluster's sums, or removes it if `sign` is -1.
  void add(std::size_t point, std::size_t label, double sign) {
    sizes_[label] += sign;
    const BlockValues* buffers = points_.block(point / points_per_block);
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const std::size_t cell = label * axes_ + axis;
      offsets_[cell] += sign * (buffers[axis][point % points_per_block] - origins_[cell]);
    }
  }

  /// Gives each empty cluster the point that is furthest from its centre, among the points that are
  /// not alone in their clusters.
  void fill_empty_clusters() {
    for (std::size_t empty = 0; empty < sizes_.size(); ++empty) {
      if (sizes_[empty] > 0) continue;
      std::pair<double, std::size_t> worst{-1, 0};
      for (std::size_t point = 0; point < points_.size(); ++point) {
        if (sizes_[label_of(point)] < 2) continue;
        double squares = 0;
        for (std::size_t axis = 0; axis < axes_; ++axis) {
          const double gap = points_.at(point, axis) - centres_[label_of(point) * axes_ + axis];
          squares += gap * gap;
        }
        worst = std::max(worst, {squares, point});
      }
      move_point(worst.second, empty);
    }
  }

  /// Moves each centre to the mean of its points, and returns the sum of the squared steps.
  double move_centres() {
    double squared_steps = 0;
    for (std::size_t cell = 0; cell < centres_.size(); ++cell) {
      const double size = sizes_[cell / axes_];
      const double mean = origins_[cell] + offsets_[cell] / size;
      const double step = mean - centres_[cell];
      centres_[cell] = mean;
      squared_steps += step * step;
    }
    return squared_steps;
  }

  const PointBlocks& points_;
  std::size_t axes_ = points_.axes();
  Centres centres_;
  // The starting centres. The sums are of offsets from these, so that no digits are lost on points
  // that are far from zero.
  Centres origins_;
  Centres offsets_ = Centres(centres_.size());  // Each cluster's sum of offsets.
  std::vector<double> sizes_ = std::vector<double>(centres_.size() / axes_);
  std::vector<BlockValues> labels_ =
      std::vector<BlockValues>(points_.count());  // Each point's encoded label.
  std::uint64_t label_bits_ = 0;  // The mask of the mantissa bits that hold a centre's number.
  double inertia_ = 0;            // As it was before the centres' last step.
};

}  // namespace akin::detail
