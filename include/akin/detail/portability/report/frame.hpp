// What the figures of performance portability share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/portability/report/words.hpp>
#include <akin/detail/render/svg/plot.hpp>
#include <akin/detail/render/svg/rows.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// A figure with notes at its foot: its subject, how unsupported platforms count, and the
/// platforms.
class PortabilityFigure {
 public:
  PortabilityFigure(std::string subject, const PortabilityOptions& options,
                    const std::vector<std::string>& platforms)
      : notes_{std::move(subject), scoring::pp_rule(options)},
        platforms_{scoring::lettered(platforms)} {}
  explicit PortabilityFigure(const Portability& result)
      : PortabilityFigure{scoring::subject_of(result), result.options, result.platforms} {}

  Figure finish(std::string name, const std::string& title, std::string caption, double bottom) {
    double y = bottom + margin;
    for (const auto* lines : {&notes_, &platforms_})
      y = legend(
          canvas, *lines, [](Point2D, std::size_t) {}, y);
    return {std::move(name), title, std::move(caption), canvas.document(title, y)};
  }

  Canvas canvas;

 private:
  std::vector<std::string> notes_;
  std::vector<std::string> platforms_;
};

inline std::vector<Row> application_rows(const Portability& result) {
  std::vector<Row> rows;
  rows.reserve(result.applications.size());
  for (const ScoredApplication& one : result.applications) rows.push_back({one.name, rows.size()});
  return rows;
}

/// Gives the values to show side by side in the cell at a row and a column.
using GridValues = std::function<std::vector<std::optional<double>>(std::size_t, std::size_t)>;

/// Draws a table of numbers that are shaded from `lowest` to 1. Returns the y of its lower edge.
inline double draw_grid(Canvas& canvas, double top, const std::vector<Row>& rows,
                        const std::vector<std::string>& columns, const GridValues& values_at,
                        double lowest = 0) {
  constexpr double height = 22;
  const double left = margin + labels_width(rows) + 10;
  const double width = std::min(150.0, (full_width - margin - left) / real(columns.size()));
  for (std::size_t column = 0; column < columns.size(); ++column) {
    canvas.text({left + (real(column) + 0.5) * width, top + 10},
                shortened(columns[column], static_cast<std::size_t>(std::max(width / 7.5, 3.0))),
                centred);
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double y = top + real(row + 1) * height;
    canvas.group(rows[row].name, rows[row].kernel, [&] {
      canvas.text({left - 8, y + height / 2}, shortened(rows[row].name, longest_label), at_end);
    });
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const auto values = values_at(row, column);
      Box box{left + real(column) * width, y, std::max(width - 3, 1.0) / real(values.size()),
              height - 1};
      for (const std::optional<double>& value : values) {
        const double shade = (value.value_or(lowest) - lowest) / (1 - lowest);
        canvas.rectangle(box, value ? shade_of(shade) : faint);
        if (box.width >= 28)
          canvas.text({box.x + box.width / 2, y + height / 2},
                      value ? fmt::format("{:.2f}", *value) : "-", centred,
                      shade > 0.66 ? "#fff" : "#000");
        box.x += box.width;
      }
    }
  }
  return top + real(rows.size() + 1) * height;
}

}  // namespace akin::detail::svg
