// The types of a report with pictures.
#pragma once

#include <string>
#include <vector>

namespace akin {

/// One chart of a report.
struct Figure {
  std::string name;     ///< A short name that can be part of a file's name, such as "heatmap".
  std::string title;    ///< The heading for people.
  std::string caption;  ///< Says how to read the chart.
  std::string svg;      ///< A complete SVG document.
};

/// What `html_report` returns.
struct Report {
  std::string html;             ///< One page that needs no other file and no network.
  std::vector<Figure> figures;  ///< The page's charts again, for use elsewhere.
};

}  // namespace akin
