// Refuses the tables that only `portability` reads, which would otherwise pass for plain tables of
// kernels.
#pragma once

#include <string_view>
#include <vector>

#include <akin/detail/formats/csv/table_layout.hpp>
#include <akin/detail/formats/tools/header.hpp>

namespace akin::detail {

inline void refuse_portability_table(std::string_view text) {
  constexpr tools::Heading platform = "Platform|Device|Hardware|Machine|System|GPU|CPU";
  constexpr tools::Heading model = "OpenMP|CUDA|HIP|SYCL|OpenCL|OpenACC|Kokkos|RAJA";
  const std::vector<tools::ToolTable> tables{
      {"the P3 Analysis Library", {"fom|app eff|arch eff", "application", "platform"}},
      {"the P3 Analysis Library", {"coverage_key", "fom"}},
      {"ppbcc's results", {"Wall Clock Time", "Paradigm"}},
      {"ppbcc's code counts", {"SLOC", "Framework"}},
      // A table of kernels may say on which device, and with which model, each ran.
      {"kernels", {tools::plain_table_headings}, {}, {}},
      {"platforms and programming models", {model, platform}}};
  const tools::HeaderFinder finder{tables};
  constexpr int most_titles = 20;
  for (int i = 0; i <= most_titles && !text.empty(); ++i) {
    const auto known = finder.header_in(take_line(text));
    // A row of values may have cells such as "CUDA" and "GPU" too.
    if (!known || table::has_number(known->header.row())) continue;
    if (known->table->tool == "kernels") return;
    fail("it is a table of {}, which has no kernels; score it with `portability`",
         known->table->tool);
  }
}

}  // namespace akin::detail
