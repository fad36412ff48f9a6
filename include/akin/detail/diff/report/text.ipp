// Writes the result of `diff` as text.
#pragma once

#include <string>
#include <vector>

#include <akin/report/diff_text.hpp>

#include <akin/detail/diff/report/words.hpp>

namespace akin {

AKIN_API std::string to_string(const Diff& diff) {
  using namespace detail;
  std::string report =
      fmt::format("{}: {}\n{}\n", outcome_of(diff), diff_summary(diff), diff_basis(diff));
  add_paragraph(report, warning_lines(diff.warnings));
  Table table = table_of({"kernel"}, {"share"});
  table.add_column("character", Align::left);
  table.add_column("distance", Align::right);
  table.add_column("limit", Align::right);
  table.add_column("time", Align::left);
  table.add_column("what moved", Align::left);
  const std::vector<const KernelDiff*> notable = notable_kernels(diff);
  for (const KernelDiff* kernel : notable) {
    const DecidingDistance found = deciding_distance(*kernel);
    table.add_row({kernel->name, percent_text(known_share(*kernel)), character_words(diff, *kernel),
                   kernel->distance ? value_text(found.distance) : "-",
                   kernel->distance_limit ? value_text(found.limit) : "-", time_words(*kernel),
                   movement_words(*kernel)});
  }
  for (const LoneKernel& kernel : diff.added)
    table.add_row({kernel.name, percent_text(known_share(kernel)), "added"});
  for (const LoneKernel& kernel : diff.removed)
    table.add_row({kernel.name, percent_text(known_share(kernel)), "removed"});
  if (notable.size() + diff.added.size() + diff.removed.size() > 0)
    add_paragraph(report, table.text() + share_note(diff));
  add_paragraph(report, lists_by_reason(unjudged_kernels(diff)));
  return report;
}

}  // namespace akin
