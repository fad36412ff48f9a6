// An explanation as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <akin/analysis/explain.hpp>
#include <akin/report/explanation_text.hpp>

#include <akin/detail/render/table.hpp>
#include <akin/detail/show/hotspot_text.hpp>
#include <akin/detail/support/text.hpp>

namespace akin {

AKIN_API std::string to_string(const Explanation& explanation) {
  using namespace detail;
  std::string text =
      fmt::format("'{}' and '{}': similarity {:.3f}, distance {:.3f}", printable(explanation.a),
                  printable(explanation.b), explanation.similarity, explanation.distance);
  if (explanation.standard_error) text += fmt::format(" +/- {:.3f}", *explanation.standard_error);
  text += fmt::format(", by {} features\n", joined(explanation.sets, " and "));

  // Names that are equal can't tell the kernels apart, and long ones would spread the table out.
  constexpr std::size_t longest_heading = 30;
  const bool uses_names = explanation.a != explanation.b &&
                          std::max(explanation.a.size(), explanation.b.size()) <= longest_heading;
  Table table;
  table.add_column("feature", Align::left);
  table.add_column(uses_names ? explanation.a : "first", Align::right);
  table.add_column(uses_names ? explanation.b : "second", Align::right);
  table.add_column("share", Align::right);
  for (const Contribution& part : explanation.contributions) {
    table.add_row({part.feature, fmt::format("{:.3f}", part.a), fmt::format("{:.3f}", part.b),
                   fmt::format("{:.0f}%", 100 * part.share)});
  }
  text += table.text();
  const auto add_code = [&](const std::string& name, const char* place, const TimeInCode& time) {
    const std::string whose = uses_names ? "of '" + name + "'" : fmt::format("of the {}", place);
    add_paragraph(text, hotspot_table(whose, first_hotspots(time.hotspots)));
    add_paragraph(text, part_table(whose, time.parts, time.seconds));
  };
  add_code(explanation.a, "first", explanation.time_of_a);
  add_code(explanation.b, "second", explanation.time_of_b);
  return text + warning_lines(explanation.warnings);
}

}  // namespace akin
