// A chart with a row for each name. It grows in height, so that hundreds of rows stay readable.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/render/svg/axis.hpp>
#include <akin/detail/render/svg/canvas.hpp>

namespace akin::detail::svg {

/// The label of a row, and the number of the kernel that a click on it selects.
struct Row {
  std::string name;
  std::optional<std::size_t> kernel = {};
};

inline constexpr std::size_t longest_label = 38;

inline double labels_width(const std::vector<Row>& rows) {
  double width = 0;
  for (const Row& row : rows) width = std::max(width, width_of(shortened(row.name, longest_label)));
  return width;
}

/// A horizontal axis that spans a part of the chart's width.
struct Column {
  Axis axis;
  double left;
  double width;

  [[nodiscard]] double at(double value) const { return left + width * axis.place(value); }
};

/// The values of a box plot: the ends of the whiskers, the ends of the box, and the median.
struct FiveNumbers {
  double low, first_quartile, median, third_quartile, high;
};

class RowChart {
 public:
  RowChart(Canvas& canvas, std::vector<Row> rows, double top)
      : canvas_{canvas}, rows_{std::move(rows)}, top_{top + 38} {}

  /// Draws an axis and its grid. `from` and `to` are shares of the width to the right of the names.
  Column column(Axis axis, double from = 0, double to = 1) {
    const double room = full_width - left_ - 2 * margin;
    Column result{std::move(axis), left_ + from * room, (to - from) * room};
    canvas_.text({result.left + result.width / 2, top_ - 28}, result.axis.title, centred);
    for (const double tick : result.axis.ticks(result.width / 58)) {
      canvas_.line({{result.at(tick), top_}, {result.at(tick), bottom()}}, faint);
      canvas_.text({result.at(tick), top_ - 9}, result.axis.label(tick), centred, grey);
    }
    return result;
  }

  /// Writes the names, and calls `draw(row, y)` with the y coordinate of each row's middle.
  template <class Draw>
  void draw(Draw draw) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      canvas_.group(rows_[i].name, rows_[i].kernel, [&] {
        canvas_.text({left_ - 10, y(i)}, shortened(rows_[i].name, longest_label), at_end);
        draw(i, y(i));
      });
    }
  }

  void bar(const Column& column, double y, double from, double to, const char* colour) {
    const double height = step_ * 0.7;
    canvas_.rectangle({column.at(from), y - height / 2, column.at(to) - column.at(from), height},
                      colour);
  }

  void tick(const Column& column, double y, double value) {
    canvas_.line({{column.at(value), y - step_ * 0.42}, {column.at(value), y + step_ * 0.42}}, ink,
                 thick);
  }

  void box(const Column& column, double y, const FiveNumbers& numbers) {
    canvas_.line({{column.at(numbers.low), y}, {column.at(numbers.high), y}}, grey);
    bar(column, y, numbers.first_quartile, numbers.third_quartile, colour_of(4));
    tick(column, y, numbers.median);
  }

  [[nodiscard]] double y(std::size_t row) const { return top_ + (real(row) + 0.5) * step_; }
  [[nodiscard]] double bottom() const { return top_ + real(rows_.size()) * step_; }
  [[nodiscard]] std::string document(const std::string& title) const {
    return canvas_.document(title, bottom() + margin);
  }

 private:
  Canvas& canvas_;
  std::vector<Row> rows_;
  double top_;
  double left_ = margin + labels_width(rows_) + 14;
  double step_ = rows_.size() <= 20 ? 24 : 15;
};

}  // namespace akin::detail::svg
