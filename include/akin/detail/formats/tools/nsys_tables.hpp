// Describes the reports of `nsys stats`, which is the command of Nsight Systems.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/description.hpp>
#include <akin/detail/support/binary_formats.hpp>

namespace akin::detail::tools::nsys {

inline ToolTable report(std::vector<Heading> marks, Heading name, Heading time) {
  ToolTable table{"nsys stats", std::move(marks)};
  table.name = name;
  table.time = time;
  table.has_neighbours = true;
  table.remedy_without_kernels = remedies::nsys;
  return table;
}

/// Copies and fills have names such as "[CUDA memset]".
inline ToolTable gpu_report(std::vector<Heading> marks, Heading name, Heading time) {
  ToolTable table = report(std::move(marks), name, time);
  table.is_gpu_time = true;
  table.skipped = {{name, "[CUDA "}, {"Category", "CUDA_API"}, {"Category", "MEMORY_OPER"}};
  return table;
}

/// A range's name follows its domain and a colon, and the default domain has no name.
inline ToolTable range_report(std::vector<Heading> marks, Heading name, Heading time) {
  ToolTable table = report(std::move(marks), name, time);
  table.name_prefix = ":";
  return table;
}

/// Adds a summary in its two generations. Before the units came into the headings, times were in
/// nanoseconds, and the share was headed "Time(%)".
inline void add_summary(std::vector<ToolTable>& tables, ToolTable table) {
  table.calls = "Instances";
  table.shortest = "Min|Minimum";
  table.longest = "Max|Maximum";
  ToolTable older = table;
  older.marks.emplace_back("Time(%)");
  older.fixed_unit = "ns";
  tables.push_back(std::move(older));
  table.marks.emplace_back("Time (%)|Avg");
  tables.push_back(std::move(table));
}

inline ToolTable refused(std::string_view what, std::vector<Heading> marks) {
  ToolTable table{what, std::move(marks), remedies::nsys};
  table.has_neighbours = true;
  return table;
}

/// Returns the reports, in order of preference. nsys's own name for each stands beside it.
inline std::vector<ToolTable> tables() {
  // These have all the columns of the kernels' summary, so they must be tried before it.
  std::vector<ToolTable> tables{
      refused("MPI calls from nsys stats", {"Instances", "Total Time", "Source", "StdDev"}),
      refused("Nsight Systems' GUI", {"Instances", "Total Time", "Time", "StdDev"})};

  ToolTable trace = gpu_report({"GrdX|Strm", "Duration"}, "Name", "Duration");  // cuda_gpu_trace
  trace.span = Span::one_call;
  trace.gpu_name = "Device";
  tables.push_back(trace);

  // cuda_gpu_kern_sum and cuda_gpu_kern_gb_sum; then cuda_gpu_sum and cuda_api_gpu_sum
  for (const Heading name : {"Name|Kernel Name", "Operation"})
    add_summary(tables, gpu_report({"Instances", "Total Time", name}, name, "Total Time"));

  // cuda_kern_exec_trace and cuda_kern_exec_sum
  ToolTable launches = gpu_report({"Kernel Dur", "API Dur"}, "Kernel Name", "Kernel Dur");
  launches.span = Span::one_call;
  tables.push_back(launches);
  ToolTable launch_means = gpu_report({"KAvg", "QCount"}, "Kernel Name", "KAvg");
  launch_means.calls = "Count";
  launch_means.span = Span::mean_call;
  tables.push_back(launch_means);

  // nvtx_gpu_proj_sum
  ToolTable projections = range_report({"Total Proj Time", "Range"}, "Range", "Total Proj Time");
  projections.calls = "Range Instances";
  projections.children = "Avg Num Child";
  projections.is_gpu_time = true;
  tables.push_back(projections);

  // nvtx_pushpop_trace
  ToolTable nested = range_report({"DurNonChild", "Duration"}, "Name", "DurNonChild");
  nested.inclusive_time = "Duration";
  nested.span = Span::one_call;
  tables.push_back(nested);

  // nvtx_sum, nvtx_pushpop_sum and nvtx_startend_sum
  ToolTable ranges = range_report({"Instances", "Total Time", "Range"}, "Range", "Total Time");
  ranges.caveat_code = "inclusive_times";
  ranges.caveat =
      "this summary doesn't say how the ranges nest, so a range's time includes the ranges inside "
      "it; for self times, export nsys's report nvtx_pushpop_trace";
  add_summary(tables, ranges);

  tables.insert(
      tables.end(),
      {refused("API calls from nsys stats", {"Num Calls", "Total Time", "Time (%)|Time(%)"}),
       refused("API calls from nsys stats", {"T-Pri", "Duration"}),
       refused("MPI calls from nsys stats", {"PeerRank|Total Message Volume (MB)"}),
       refused("copies from nsys stats", {"Operation", "Count|Operations", "Time (%)|Time(%)"}),
       refused("copies from nsys stats",
               {"Operation", "Count|Operations", "Total (MB)|Total (KiB)"}),
       refused("OpenMP events from nsys stats", {"StdDev", "Time (%)|Time(%)", "Count"}),
       // A kernel is listed again under each range that it ran in.
       refused("kernels by NVTX range from nsys stats", {"NVTX Inst", "Kern Inst"}),
       refused("projected ranges from nsys stats", {"Projected Duration", "Orig Duration"})});
  return tables;
}

inline std::vector<RefusedFormat> refused_formats() {
  constexpr std::string_view columns = "the output of nsys stats in columns";
  return {{{"Time (%)  ", "Total Time", "-------"}, columns, remedies::nsys},
          {{"Time(%)  ", "Total Time", "-------"}, columns, remedies::nsys},
          {{"CorrId  ", "GrdX  ", "-------"}, columns, remedies::nsys},
          {{"\"Total Time (", "\"Time (%)\":"}, "the output of nsys stats in JSON", remedies::nsys},
          {{"Processing [", "] with ["},
           "the output of nsys stats, with no kernels in CSV",
           remedies::nsys}};
}

}  // namespace akin::detail::tools::nsys
