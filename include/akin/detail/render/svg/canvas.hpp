// A canvas that collects SVG elements, and the legends that charts share. All text in a figure
// passes through the canvas, which escapes it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/render/markup.hpp>
#include <akin/detail/render/svg/colours.hpp>
#include <akin/detail/render/table.hpp>

namespace akin::detail::svg {

inline constexpr double full_width = 960;
inline constexpr double margin = 12;

template <class Number>
double real(Number number) {
  return static_cast<double>(number);
}

/// Estimates the width of a text in pixels. It errs on the wide side, as the reader's font is
/// unknown.
inline double width_of(std::string_view text) {
  const auto is_wide = [](char c) { return (c >= 'A' && c <= 'Z') || c == 'm' || c == 'w'; };
  return 6.7 * real(display_width(text)) +
         2.2 * real(std::count_if(text.begin(), text.end(), is_wide));
}

/// A pair of coordinates: pixels on a canvas, or data values in a plot.
struct Point2D {
  double x;
  double y;
};

/// A rectangle in pixels, given by its top left corner and its size.
struct Box {
  double x;
  double y;
  double width;
  double height;

  [[nodiscard]] double right() const { return x + width; }
  [[nodiscard]] double bottom() const { return y + height; }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
  }
};

// SVG attributes, for the `style` arguments of `Canvas`.
inline constexpr const char* at_start = "";
inline constexpr const char* centred = R"( text-anchor="middle")";
inline constexpr const char* at_end = R"( text-anchor="end")";
inline constexpr const char* bold = R"( font-weight="bold")";
inline constexpr const char* dashed = R"( stroke-dasharray="5 4")";
inline constexpr const char* thick = R"( stroke-width="1.8")";

class Canvas {
 public:
  void rectangle(const Box& box, std::string_view fill) {
    body_ +=
        fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)",
                    box.x, box.y, box.width, box.height, fill);
  }

  void line(const std::vector<Point2D>& spots, std::string_view colour,
            std::string_view style = "") {
    body_ += R"(<polyline points=")";
    for (const Point2D& spot : spots) body_ += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);
    body_ += fmt::format(R"(" fill="none" stroke="{}"{}/>)", colour, style);
  }

  /// Writes a text, vertically centred on `spot`.
  void text(Point2D spot, std::string_view words, std::string_view style = at_start,
            std::string_view colour = ink) {
    body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="{}"{}>{}</text>)", spot.x, spot.y + 4,
                         colour, style, escaped(words));
  }

  void turned_text(Point2D spot, double degrees, std::string_view words, std::string_view style) {
    text(spot, words,
         fmt::format(R"x({} transform="rotate({} {:.1f} {:.1f})")x", style, degrees, spot.x,
                     spot.y));
  }

  /// Draws the marker of a series. Five shapes and eight colours tell forty series apart.
  void marker(Point2D spot, std::size_t series, bool is_filled = true) {
    constexpr std::array shapes{"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.6-3.6h7.2v7.2h-7.2z",
                                "m0-5l5 8.5h-10z", "m0-5l5 5-5 5-5-5z", "m0 5l5-8.5h-10z"};
    body_ += fmt::format(R"(<path d="M{:.1f} {:.1f}{}" fill="{}" stroke="{}"/>)", spot.x, spot.y,
                         shapes.at(series % shapes.size()), is_filled ? colour_of(series) : "#fff",
                         is_filled ? "#fff" : colour_of(series));
  }

  /// Appends markup without escaping it, so it must hold no text from a user.
  void add(std::string_view markup) { body_ += markup; }

  /// Gives a tooltip to all that `draw` adds. In an HTML page, a click on it selects the kernel
  /// with this number.
  template <class Draw>
  void group(std::string_view tip, std::optional<std::size_t> kernel, Draw draw) {
    body_ += kernel ? fmt::format(R"(<g data-kernel="{}">)", *kernel) : "<g>";
    body_ += "<title>" + escaped(tip) + "</title>";
    draw();
    body_ += "</g>\n";
  }

  /// Returns the complete SVG document.
  [[nodiscard]] std::string document(std::string_view title, double height) const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
        R"(viewBox="0 0 {0:.0f} {1:.0f}" role="img" aria-label="{2}" font-size="12" )"
        R"(font-family="Helvetica, Arial, sans-serif"><rect width="100%" height="100%" fill="#fff"/>)"
        "\n{3}</svg>\n",
        full_width, height, escaped(title), body_);
  }

 private:
  std::string body_;
};

/// Draws a legend that wraps into lines, and calls `symbol(spot, i)` to draw the symbol of each
/// entry. Returns the y coordinate below the legend.
template <class Symbol>
double legend(Canvas& canvas, const std::vector<std::string>& names, Symbol symbol,
              double top = margin) {
  constexpr double line_height = 18;
  Point2D next{margin, top + 4};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = shortened(names[i], 90);
    const double width = width_of(name) + 32;
    if (next.x + width > full_width) next = {margin, next.y + line_height};
    symbol(Point2D{next.x + 6, next.y}, i);
    canvas.text({next.x + 16, next.y}, name);
    next.x += width;
  }
  return names.empty() ? top : next.y + line_height;
}

inline double marker_legend(Canvas& canvas, const std::vector<std::string>& names) {
  return legend(canvas, names, [&](Point2D spot, std::size_t i) { canvas.marker(spot, i); });
}

inline double colour_legend(Canvas& canvas, const std::vector<std::string>& names,
                            const std::vector<const char*>& colours) {
  return legend(canvas, names, [&](Point2D spot, std::size_t i) {
    canvas.rectangle({spot.x - 6, spot.y - 6, 12, 12}, colours[i]);
  });
}

/// Draws the colour scale of `shade_of` at the top of the canvas.
inline void shade_legend(Canvas& canvas, std::string_view title) {
  constexpr int steps = 20;
  canvas.text({margin, margin + 6}, title);
  const double start = margin + width_of(title) + 24;
  for (int i = 0; i < steps; ++i)
    canvas.rectangle({start + 8 * i, margin, 8.5, 12}, shade_of(i / (steps - 1.0)));
  canvas.text({start - 4, margin + 6}, "0", at_end);
  canvas.text({start + 8 * steps + 5, margin + 6}, "1");
}

}  // namespace akin::detail::svg
