// Describes the text formats of CPU profilers that akin knows, but can't use.
#pragma once

#include <string_view>
#include <vector>

#include <akin/detail/formats/tools/description.hpp>
#include <akin/detail/support/binary_formats.hpp>

namespace akin::detail::tools {

inline std::vector<ToolTable> refused_cpu_tables() {
  constexpr std::string_view vtune = remedies::vtune;
  return {
      {"toplev with a column for each CPU",
       {"Multiplex", "Area", "Node"},
       "run toplev with -x, and without --columns"},
      {"VTune's summary", {"Hierarchy Level", "Metric Name", "Metric Value"}, vtune},
      {"VTune's call stacks", {"Function Stack", "Function (Full)"}, vtune},
      {"VTune without CPU times by function", {"Function (Full)", "Module"}, vtune},
      {"VTune by package", {"Package", "CPU Time|Hardware Event Count:INST_RETIRED.ANY"}, vtune},
      {"VTune by source line", {"Source Line", "Source", "CPU Time"}, vtune},
      {"Score-P's cube_dump", {"Cnode ID", "Thread ID"}, remedies::cube}};
}

inline std::vector<RefusedFormat> refused_cpu_formats() {
  constexpr std::string_view likwid = "run likwid-perfctr with -O, or with -o FILE.csv";
  constexpr std::string_view benchmark = "run the benchmark with --benchmark_out=FILE.json";
  constexpr std::string_view toplev = "run toplev with -l2 -v -x, -o FILE";
  constexpr std::string_view tau =
      "copy the exclusive times from pprof into a table with the columns 'kernel' and 'seconds'";
  constexpr std::string_view timeline = "run likwid-perfctr with -O and without -t";
  return {
      {{"# Samples: ", " of event"}, "a report of perf record's samples", remedies::perf},
      {{"# Overhead", "Symbol"}, "a report of perf record's samples", remedies::perf},
      {{"# captured on", "# perf version"}, "a listing of perf record's samples", remedies::perf},
      {{" cycles", ": ", "([kernel.kallsyms])"}, "a listing of perf script", remedies::perf},
      {{" cycles:", "(/"}, "a listing of perf script", remedies::perf},
      {{" cpu-clock:", "(/"}, "a listing of perf script", remedies::perf},
      {{"Event ", "| Counter |", "+--"}, "a table that LIKWID printed for people", likwid},
      {{" Region Info ", "RDTSC Runtime [s]", "+--"},
       "a table that LIKWID printed for people",
       likwid},
      {{"Runtime (RDTSC) [s] ", "+--"}, "a table that LIKWID printed for people", likwid},
      {{"GID", "MetricsCount", "CpuCount"}, "a timeline of LIKWID", timeline},
      {{"GID", "EventCount", "CpuCount"}, "a timeline of LIKWID", timeline},
      {{"Benchmark  ", " Time  ", " CPU ", " Iterations", "-----"},
       "a table that Google Benchmark printed for people",
       benchmark},
      {{"-full", " on ", "% Slots"}, "a tree that toplev printed for people", toplev},
      {{"_Bound  ", "% Slots"}, "a tree that toplev printed for people", toplev},
      {{"Function  ", "CPU Time  ", "Module  ", "-----"},
       "a table that VTune printed for people",
       remedies::vtune},
      {{"Elapsed Time: ", "Collection and Platform Info"}, "a summary of VTune", remedies::vtune},
      {{"Flat profile:", "cumulative"}, "a report of gprof", remedies::gprof},
      {{"<HPCToolkitExperiment"}, "a database of HPCToolkit", remedies::hpctoolkit},
      {{"<cube version="}, "a Cube profile of Score-P or Scalasca", remedies::cube},
      {{"max_buf[B]", "time/visit[us]"}, "a report of scorep-score", remedies::cube},
      {{"templated_functions", "# Name Calls Subrs"}, "a profile of TAU", tau},
      {{"%Time ", "Exclusive ", "#Call ", "#Subrs"}, "a report of TAU's pprof", tau},
      {{"<profile_xml>"}, "a profile of TAU", tau},
      {{"\nevents: Ir", "\ncmd: "},
       "a profile of Callgrind or Cachegrind, which has no times",
       remedies::perf}};
}

}  // namespace akin::detail::tools
