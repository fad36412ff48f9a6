// Describes the CSV files of AMD's profilers: rocprof, rocprofv2, rocprofv3 and rocprof-compute.
// Their counters are passed over, since akin's GPU features are defined by NVIDIA's metrics.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/description.hpp>

namespace akin::detail::tools::rocprof {

inline constexpr std::string_view remedy =
    "record the kernels with rocprofv3 --kernel-trace --stats --output-format csv, and read "
    "kernel_stats.csv or kernel_trace.csv";

inline ToolTable kernels(std::vector<Heading> marks, Heading name) {
  ToolTable table{"rocprof", std::move(marks)};
  table.name = name;
  // The older tools print the symbol of the kernel's descriptor.
  table.name_suffixes = {" [clone .kd]", " (.kd)", ".kd"};
  table.skipped = {{name, "<barrier packet>"}};
  table.fixed_unit = "ns";
  table.is_gpu_time = true;
  table.remedy_without_kernels = remedy;
  return table;
}

inline ToolTable dispatches(Heading name, Heading start, Heading end) {
  ToolTable table = kernels({end, start, name}, name);
  table.start = start;
  table.end = end;
  table.span = Span::one_call;
  return table;
}

/// The statistics of API calls, of copies and of whole domains have the same header as those of
/// kernels.
inline ToolTable statistics(std::vector<Heading> marks, Heading time) {
  ToolTable table = kernels(std::move(marks), "Name");
  table.calls = "Calls";
  table.time = time;
  table.shortest = "MinNs|Min";
  table.longest = "MaxNs|Max";
  table.prefixes_of_other_lists = {
      "hip",  "__hip",   "hsa_",    "nccl",  "CopyHost", "CopyDevice",     "HIP_",
      "HSA_", "MARKER_", "MEMORY_", "RCCL_", "SCRATCH_", "KERNEL_DISPATCH"};
  return table;
}

/// Returns the tables, in order of preference.
inline std::vector<ToolTable> tables() {
  // rocprofv3's counter_collection.csv has a row for each counter of each dispatch.
  ToolTable counters = dispatches("Kernel_Name", "Start_Timestamp", "End_Timestamp");
  counters.marks.emplace_back("Counter_Name");
  counters.call_keys = {"Process_Id", "Dispatch_Id", "Start_Timestamp"};

  ToolTable durations = kernels({"DurationNs", "KernelName"}, "KernelName");
  durations.time = "DurationNs";
  durations.span = Span::one_call;

  ToolTable top =
      kernels({"Pct", "Kernel_Name|KernelName", "Sum", "Count"}, "Kernel_Name|KernelName");
  top.calls = "Count";
  top.time = "Sum";
  top.fixed_unit = {};

  return {
      counters,
      dispatches("Kernel_Name", "Start_Timestamp", "End_Timestamp"),
      dispatches("KernelName", "BeginNs", "EndNs"),
      durations,
      statistics({"TotalDurationNs", "Calls", "Name"}, "TotalDurationNs"),
      {"rocprofv3's summary of all domains", {"Percent (Inc)", "Domain"}, remedy},
      statistics({"Percent (Inc)", "Calls", "Duration", "Name"}, "Duration"),
      top,
      {"rocprof's counters without times",
       {"gpu-id|Dispatch_Id", "KernelName|Kernel_Name"},
       remedy},
      {"rocprof's API calls or markers", {"Start_Timestamp", "Domain"}, remedy},
      {"rocprof's memory operations", {"Start_Timestamp", "Kind", "Direction|Operation"}, remedy},
      {"rocprof's agents", {"Logical_Node_Id", "Agent_Type"}, remedy},
      {"rocprof's samples of instructions", {"Sample_Timestamp", "Exec_Mask"}, remedy},
      {"rocprof's traced instructions", {"Hitcount", "Vaddr"}, remedy},
      {"rocprof-compute's peak rates", {"HBMBw", "L2Bw"}, remedy},
      {"rocprof-compute's system details", {"workload_name", "ip_blocks"}, remedy}};
}

}  // namespace akin::detail::tools::rocprof
