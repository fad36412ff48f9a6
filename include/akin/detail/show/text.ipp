// A join and the statuses of the back ends as text.
#pragma once

#include <string>
#include <vector>

#include <akin/model/join.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/render/words.hpp>

namespace akin {

AKIN_API std::string to_string(const Joining& joining) {
  using namespace detail;
  Table table = table_of({"CPU", "GPU"}, {});
  bool any_differs = false;
  for (const auto& [cpu, gpu] : joining.pairs) {
    if (cpu != gpu) table.add_row({cpu, gpu});
    any_differs = any_differs || cpu != gpu;
  }
  std::string report = counted(joining.pairs.size(), "GPU kernel") + " joined\n";
  if (any_differs) add_paragraph(report, table.text());
  add_paragraph(report, lists_by_reason({{"unmatched, only on the CPU", joining.only_cpu},
                                         {"unmatched, only on the GPU", joining.only_gpu}}));
  add_paragraph(report, warning_lines(joining.profile.warnings()));
  return report;
}

AKIN_API std::string to_string(const std::vector<BackendStatus>& backends) {
  detail::Table table = detail::table_of({"back end", "available", "reason"}, {});
  for (const BackendStatus& backend : backends) {
    table.add_row({backend.name, backend.available ? "yes" : "no", backend.reason});
  }
  return table.text();
}

}  // namespace akin
