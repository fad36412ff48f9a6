// An explanation as text.
#pragma once

#include <string>

#include <akin/analysis/explain.hpp>
#include <akin/report/explanation_text.hpp>

#include <akin/detail/render/table.hpp>
#include <akin/detail/support/text.hpp>

namespace akin {

AKIN_API std::string to_string(const Explanation& explanation) {
  using namespace detail;
  std::string text =
      fmt::format("'{}' and '{}': similarity {:.3f}, distance {:.3f}", printable(explanation.a),
                  printable(explanation.b), explanation.similarity, explanation.distance);
  if (explanation.standard_error) text += fmt::format(" +/- {:.3f}", *explanation.standard_error);
  text += fmt::format(", by {} features\n", joined(explanation.sets, " and "));

  Table table;
  table.add_column("feature", Align::left);
  table.add_column(explanation.a, Align::right);
  table.add_column(explanation.b, Align::right);
  table.add_column("share", Align::right);
  for (const Contribution& part : explanation.contributions) {
    table.add_row({part.feature, fmt::format("{:.3f}", part.a), fmt::format("{:.3f}", part.b),
                   fmt::format("{:.0f}%", 100 * part.share)});
  }
  return text + table.text() + warning_lines(explanation.warnings);
}

}  // namespace akin
