// A placement as text.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/place.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/render/table.hpp>
#include <akin/detail/render/words.hpp>

namespace akin {

AKIN_API std::string to_string(const Placement& placement) {
  using namespace detail;
  std::string report = duration_text(placement.seconds) + " with each stage in its best place";
  report += placement.best_device
                ? fmt::format(", against {} on {} alone: a gain of {:.2f} times\n",
                              duration_text(placement.best_device_seconds.value_or(0)),
                              printable(*placement.best_device), placement.gain.value_or(1))
                : "; no single device runs them all\n";
  std::vector<std::string> headings = placement.devices;
  headings.emplace_back("move");
  Table table = table_of({"stage", "device"}, headings);
  for (const PlacedStage& stage : placement.stages) {
    std::vector<std::string> row{stage.name, stage.device};
    for (const std::string& device : placement.devices)
      row.push_back(stage.seconds.count(device) != 0 ? duration_text(stage.seconds.at(device))
                                                     : "-");
    row.push_back(stage.move_seconds > 0 ? duration_text(stage.move_seconds) : "");
    table.add_row(row);
  }
  add_paragraph(report, table.text());
  add_paragraph(report, warning_lines(placement.warnings));
  return report;
}

}  // namespace akin
