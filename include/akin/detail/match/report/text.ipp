// Writes the result of `match` as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/match.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>

namespace akin::detail {

/// Returns the remark at the end of a neighbour's row. The nearest neighbour has rank 0.
inline std::string match_note(const Match& match, std::size_t rank) {
  const auto is_tied = [&](const Neighbour& neighbour) {
    return std::find(match.tied.begin(), match.tied.end(), neighbour.name) != match.tied.end();
  };
  if (rank > 0) return is_tied(match.nearest[rank]) ? "tied" : "";
  std::string note = match.close ? "" : "nothing is close";
  if (match.tied.size() == 1) append_item(note, "tied with " + match.tied.front(), "; ");
  if (match.tied.size() > 1) {
    append_item(note, "tied with " + counted(match.tied.size(), "other"), "; ");
  }
  return note;
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string to_string(const Matching& matching) {
  using namespace detail;
  const bool has_runs = std::any_of(matching.kernels.begin(), matching.kernels.end(),
                                    [](const Match& match) { return match.runs > 0; });
  Table table = table_of({"kernel", "nearest"}, {"similarity", "distance"});
  if (has_runs) table.add_column("first in runs", Align::right);
  table.add_column("", Align::left);
  for (const Match& match : matching.kernels) {
    for (std::size_t rank = 0; rank < match.nearest.size(); ++rank) {
      const Neighbour& neighbour = match.nearest[rank];
      std::vector<std::string> row{rank == 0 ? match.name : "", neighbour.name,
                                   fmt::format("{:.3f}", neighbour.similarity),
                                   fmt::format("{:.4f}", neighbour.distance)};
      if (has_runs)
        row.push_back(match.runs > 0 ? fmt::format("{} of {}", neighbour.wins, match.runs) : "-");
      row.push_back(match_note(match, rank));
      table.add_row(row);
    }
  }
  std::string report = fmt::format("{} matched by {}\n", counted(matching.kernels.size(), "kernel"),
                                   basis_phrase(matching));
  if (!matching.kernels.empty()) add_paragraph(report, table.text());
  add_skipped_and_warnings(report, matching);
  return report;
}

}  // namespace akin
