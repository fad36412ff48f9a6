// Lloyd's iteration: each point goes to its nearest centre, and each centre to its points' mean.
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

class Lloyd {
 public:
  Lloyd(const Blocks& points, Centres centres)
      : points_{points}, centres_{std::move(centres)}, origins_{centres_} {
    for (Line& line : labels_) line.fill(unassigned);
    while (label_bits_ + 1 < sizes_.size()) label_bits_ = 2 * label_bits_ + 1;
  }

  /// Ends when the centres' squared steps add up to `tolerance` at most.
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
  static constexpr double unassigned = 2;

  /// A centre's number rides in the lowest bits of a double: in those of the squared distance to
  /// it, so that the least distance brings its centre along, and then in those of 1.
  [[nodiscard]] std::size_t label_in(double marked) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &marked, sizeof bits);
    return bits & label_bits_;
  }

  [[nodiscard]] std::size_t label_of(std::size_t point) const {
    return label_in(labels_[point / line_size][point % line_size]);
  }

  static double marked_one(std::size_t label) {
    return 1 + static_cast<double>(label) * std::numeric_limits<double>::epsilon();
  }

  template <class Width>
  [[gnu::always_inline]] void assign(Width width, std::size_t block) {
    using Values = Pack<Width>;
    constexpr double normal = std::numeric_limits<double>::min();  // a host may flush what is less
    constexpr std::uint64_t bits_of_one = 0x3ff0'0000'0000'0000;
    Values least{far_away};
    for (std::size_t centre = 0; centre < sizes_.size(); ++centre) {
      Values squares = points_.squares(width, block, &centres_[centre * axes_], normal);
      least.keep_lesser(squares.replace_bits(label_bits_, centre));
    }
    const std::size_t size = points_.size_of(block);
    Line line;
    least.store(line);
    inertia_ += size == line_size ? least.sum() : std::accumulate(&line[0], &line[size], 0.0);
    least.replace_bits(~label_bits_, bits_of_one).store(line);
    if (least.subtract(Values{labels_[block]}).drop_signs().sum() == 0) return;
    for (std::size_t i = 0; i < size; ++i) {
      if (line[i] != labels_[block][i]) move_point(block * line_size + i, label_in(line[i]));
    }
  }

  /// Few points move after the first round, so the sums are kept and not made anew.
  [[gnu::always_inline]] void move_point(std::size_t point, std::size_t to) {
    double& label = labels_[point / line_size][point % line_size];
    if (label != unassigned) add(point, label_in(label), -1);
    add(point, to, 1);
    label = marked_one(to);
  }

  void add(std::size_t point, std::size_t label, double sign) {
    sizes_[label] += sign;
    const Line* lines = points_.block(point / line_size);
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const std::size_t cell = label * axes_ + axis;
      offsets_[cell] += sign * (lines[axis][point % line_size] - origins_[cell]);
    }
  }

  /// Each gets the point that fits worst among those that another cluster can spare.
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

  /// Returns the sum of the squared steps.
  double move_centres() {
    double squared_steps = 0;
    for (std::size_t cell = 0; cell < centres_.size(); ++cell) {
      const double size = sizes_[cell / axes_];
      const double mean = origins_[cell] + offsets_[cell] / size;
      const double step = mean - std::exchange(centres_[cell], mean);
      squared_steps += step * step;
    }
    return squared_steps;
  }

  const Blocks& points_;
  std::size_t axes_ = points_.axes();
  Centres centres_;
  Centres origins_;  // sums of offsets from these lose no digits on points that are far from zero
  Centres offsets_ = Centres(centres_.size());
  std::vector<double> sizes_ = std::vector<double>(centres_.size() / axes_);
  std::vector<Line> labels_ = std::vector<Line>(points_.count());
  std::uint64_t label_bits_ = 0;
  double inertia_ = 0;  // before the centres' last step
};

}  // namespace akin::detail
