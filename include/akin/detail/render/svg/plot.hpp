// A chart with an x axis and a y axis, for lines and scatter plots.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/render/svg/axis.hpp>
#include <akin/detail/render/svg/canvas.hpp>

namespace akin::detail::svg {

/// A point of a scatter plot.
struct Dot {
  std::string name;
  Point2D values;
  std::size_t series = 0;                  // Selects the marker's shape and colour.
  std::optional<std::size_t> kernel = {};  // The number of the kernel that a click selects.
};

class Plot {
 public:
  /// Draws the grid, and keeps the axes' labels inside `frame`.
  Plot(Canvas& canvas, const Box& frame, Axis x, Axis y)
      : canvas_{canvas},
        x_{std::move(x)},
        y_{std::move(y)},
        area_{frame.x + 66, frame.y + 8, frame.width - 84, frame.height - 52} {
    for (const double tick : x_.ticks(area_.width / 48)) {
      const double at = area_.x + area_.width * x_.place(tick);
      if (x_.label(tick).empty()) continue;
      canvas.line({{at, area_.y}, {at, area_.bottom()}}, faint);
      canvas.text({at, area_.bottom() + 12}, x_.label(tick), centred, grey);
    }
    for (const double tick : y_.ticks(area_.height / 26)) {
      const double at = area_.bottom() - area_.height * y_.place(tick);
      canvas.line({{area_.x, at}, {area_.right(), at}}, faint);
      canvas.text({area_.x - 6, at}, y_.label(tick), at_end, grey);
    }
    canvas.line({{area_.x, area_.y}, {area_.x, area_.bottom()}, {area_.right(), area_.bottom()}},
                grey);
    canvas.text({area_.x + area_.width / 2, area_.bottom() + 30}, x_.title, centred);
    canvas.turned_text({frame.x + 12, area_.y + area_.height / 2}, -90,
                       shortened(y_.title, static_cast<std::size_t>(frame.height / 6.5)), centred);
  }

  [[nodiscard]] const Axis& x() const { return x_; }
  [[nodiscard]] const Axis& y() const { return y_; }

  /// Converts data values to pixels.
  [[nodiscard]] Point2D at(Point2D values) const {
    return {area_.x + area_.width * x_.place(values.x),
            area_.bottom() - area_.height * y_.place(values.y)};
  }

  void line(std::vector<Point2D> values, std::string_view colour, std::string_view style = thick) {
    for (Point2D& spot : values) spot = at(spot);
    canvas_.line(values, colour, style);
  }

  /// Draws the dots. It labels up to 40 of them, the earlier ones first, wherever a label covers no
  /// other label and no dot.
  void scatter(const std::vector<Dot>& dots) {
    constexpr std::size_t most_names = 40;
    std::vector<Box> taken;
    taken.reserve(dots.size() + most_names);
    for (const Dot& dot : dots) taken.push_back({at(dot.values).x - 3, at(dot.values).y - 3, 6, 6});
    for (const Dot& dot : dots) {
      const std::string name = shortened(dot.name, 26);
      const bool is_named = taken.size() < dots.size() + most_names;
      const auto room =
          is_named ? room_beside(at(dot.values), width_of(name), taken) : std::nullopt;
      if (room) taken.push_back(*room);
      canvas_.group(dot.name, dot.kernel, [&] {
        canvas_.marker(at(dot.values), dot.series);
        if (!room) return;
        const bool is_left = room->x < at(dot.values).x;
        canvas_.text({is_left ? room->right() : room->x, room->y + 6}, name,
                     is_left ? at_end : at_start);
      });
    }
  }

 private:
  /// Finds a place for a label next to a dot that overlaps none of the `taken` boxes.
  [[nodiscard]] std::optional<Box> room_beside(Point2D dot, double width,
                                               const std::vector<Box>& taken) const {
    for (const double y : {dot.y - 6, dot.y - 16, dot.y + 4}) {
      for (const double x : {dot.x + 7, dot.x - 7 - width}) {
        const Box box{x, y, width, 12};
        const auto is_hit = [&](const Box& other) { return box.overlaps(other); };
        const bool is_inside =
            x >= area_.x && box.right() <= area_.right() + 16 && box.bottom() < area_.bottom();
        if (is_inside && std::none_of(taken.begin(), taken.end(), is_hit)) return box;
      }
    }
    return std::nullopt;
  }

  Canvas& canvas_;
  Axis x_;
  Axis y_;
  Box area_;
};

inline std::vector<double> values_of(const std::vector<Dot>& dots, double Point2D::*coordinate) {
  std::vector<double> values;
  values.reserve(dots.size());
  for (const Dot& dot : dots) values.push_back(dot.values.*coordinate);
  return values;
}

/// Returns the frame of one of several small plots, which are laid out three to a row.
inline Box panel(std::size_t index, double top) {
  constexpr double height = 220;
  const std::size_t line = index / 3;
  return {real(index % 3) * full_width / 3, top + real(line) * height, full_width / 3, height};
}

}  // namespace akin::detail::svg
