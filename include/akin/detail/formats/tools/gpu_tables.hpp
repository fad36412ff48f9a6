// Gathers the descriptions of GPU profilers' files, apart from the launches of Nsight Compute.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/description.hpp>
#include <akin/detail/formats/tools/nsys_tables.hpp>
#include <akin/detail/formats/tools/rocprof_tables.hpp>

namespace akin::detail::tools {

inline constexpr std::string_view nvprof_remedy =
    "profile with ncu --csv, or with nsys and then nsys stats --format csv";

inline std::vector<ToolTable> gpu_tables() {
  std::vector<ToolTable> tables = nsys::tables();
  for (ToolTable& table : rocprof::tables()) tables.push_back(std::move(table));
  tables.push_back({"Nsight Compute's Source page",
                    {"Instructions Executed", "Source", "Address|#|Line"},
                    "export the Raw page"});
  tables.push_back({"nvprof", {"Time(%)", "Calls", "Avg", "Name"}, nvprof_remedy});
  tables.push_back({"nvprof", {"Invocations", "Metric Description", "Kernel"}, nvprof_remedy});
  tables.push_back({"nvprof", {"Registers Per Thread", "Grid X", "Static SMem"}, nvprof_remedy});
  return tables;
}

inline std::vector<RefusedFormat> refused_gpu_formats() {
  std::vector<RefusedFormat> formats = nsys::refused_formats();
  formats.push_back(
      {{"== Profiling application:", "== Profiling result:"}, "nvprof's output", nvprof_remedy});
  return formats;
}

}  // namespace akin::detail::tools
