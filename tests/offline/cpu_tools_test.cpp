// Tests reading the files of LIKWID, toplev, VTune and Google Benchmark, and refusing those of
// other CPU profilers.
#include <akin/analysis/diff.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace cpu_tools_test {

akin::Profile load(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("solver.csv", text));
}

std::string seed(const std::string& name) { return text_of(AKIN_TESTS "/fuzz/cases/" + name); }

double feature(const akin::Kernel& kernel, const char* name) {
  const auto features = akin::features(kernel);
  return features.count(name) != 0 ? features.at(name) : -1;
}

/// Returns the text as its tool writes it, and in the ways that people save it.
std::vector<std::string> as_saved(const std::string& text) {
  const std::string semicolons = replaced(text, ",", ";");
  std::string commas = semicolons;
  for (char digit = '0'; digit <= '9'; ++digit)
    commas = replaced(commas, {digit, '.'}, {digit, ','});
  return {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"),
          "Solving, step 1\n" + text + "Done\n", replaced(text, ",", "\t"), commas};
}

TEST_CASE("A LIKWID region has its time, calls and top-down shares", "[likwid]") {
  const akin::Profile profile = load(
      "STRUCT,Info,3,,\nCPU name:,Some CPU,,,\nTABLE,Region triad,Group 1 Raw,TMA,2\n"
      "Region Info,HWThread 0,,,\nRDTSC Runtime [s],0.5,,,\ncall count,10,,,\n"
      "Event,Counter,HWThread 0,,\nRETIRING,TMA0,0.125,,\n"
      "TABLE,Region triad,Group 1 Metric,TMA,3\nMetric,HWThread 0,,,\nRetiring [%],12.5,,,\n"
      "Back End [%],80.0,,,\nBack End (PMC) [%],70.0,,,\nL2 Memory bound,60.0,,,\n");
  const akin::Kernel& triad = profile["triad"];
  CHECK(triad.seconds == 0.5);
  CHECK(triad.calls == 10);
  CHECK(triad.origin->machine == "Some CPU");
  CHECK(feature(triad, "topdown.retiring") == Approx(0.125));
  CHECK(feature(triad, "topdown.core_bound") == Approx(0.2));
  CHECK(feature(triad, "topdown.frontend_bound") == -1);
}

TEST_CASE("LIKWID's threads add up, and its statistics don't count again", "[likwid]") {
  for (const std::string& text : as_saved(seed("likwid/seed"))) {
    CAPTURE(text);
    const akin::Kernel copy = load(text)["copy"];
    CHECK(copy.seconds == 1);
    CHECK(copy.calls == 8);
    CHECK(copy.counts().at("work.flops") == Approx(7e8));
    CHECK(copy.counts().at("work.bytes") == Approx(2e9));
    CHECK(feature(copy, "counters.ipc") == Approx(0.5));
    CHECK(feature(copy, "topdown.retiring") == Approx(0.25));
  }
}

TEST_CASE("LIKWID's groups add up, and the same group again is a repeat", "[likwid]") {
  const std::string first = seed("likwid/seed");
  const std::string second = replaced(replaced(first, "MEM_DP", "MEM"), "DP [MF", "AVX DP [MF");
  const akin::Kernel both = load(first + second)["copy"];
  CHECK(both.seconds == 2);
  CHECK(both.counts().at("work.flops") == Approx(14e8));
  CHECK(both.counts().at("work.bytes") == Approx(4e9));
  const akin::Profile repeats = load(first + first);
  CHECK(repeats.runs().size() == 2);
  CHECK(repeats["copy"].seconds == 1);
}

TEST_CASE("LIKWID without markers measures the whole program", "[likwid]") {
  const akin::Kernel solver = load(
      "TABLE,Group 1 Raw,Custom,3\nEvent,Counter,node:0:0,node:1:1\n"
      "Runtime (RDTSC) [s],TSC,2.000000e+00,2.000000e+00\nINSTR_RETIRED_ANY,FIXC0,100,500\n"
      "CPU_CLK_UNHALTED_CORE,FIXC1,200,200\n")["solver"];
  CHECK(solver.seconds == 4);
  CHECK(feature(solver, "counters.ipc") == Approx(1.5));
}

TEST_CASE("toplev's CSV gives the shares of the whole program", "[toplev]") {
  for (const std::string& text : as_saved(seed("toplev/seed"))) {
    CAPTURE(text);
    const akin::Kernel solver = load(text)["solver"];
    CHECK(solver.seconds == Approx(1.0002));
    CHECK(feature(solver, "topdown.frontend_bound") == Approx(0.105));
    CHECK(feature(solver, "topdown.core_bound") == Approx(0.15));
    CHECK(feature(solver, "counters.ipc") == Approx(1.25));
  }
}

TEST_CASE("toplev's intervals count by their length, and hidden nodes are missing", "[toplev]") {
  const akin::Kernel solver = load(
      "Timestamp,CPUs,Area,Value,Unit,Description,Sample,Stddev,Multiplex,Bottleneck,Idle\n"
      "3.0,C0,Backend_Bound,80.0,% Slots,,,0.0,100.0,,\n"
      "3.0,C1,Backend_Bound,10.0,% Slots,,,0.0,100.0,,Y\n"
      "4.0,C0,Backend_Bound,40.0,% Slots,,,0.0,100.0,,\n"
      "4.0,C0,Frontend_Bound,30.0,% Slots,,,0.0,100.0,,\n"
      "SUMMARY,C0,Backend_Bound,70.0,% Slots,,,0.0,100.0,,\n")["solver"];
  CHECK(feature(solver, "topdown.backend_bound") == Approx(0.7));
  CHECK(feature(solver, "topdown.frontend_bound") == -1);
}

TEST_CASE("VTune's hotspots give each function's time and shares", "[vtune]") {
  for (const std::string& text : as_saved(seed("vtune/seed"))) {
    CAPTURE(text);
    const akin::Profile profile = load(text);
    CHECK(profile["fill"].seconds == 0.25);
    CHECK(feature(profile["copy"], "topdown.memory_bound") == Approx(0.705));
    CHECK(feature(profile["copy"], "counters.ipc") == Approx(0.5));
  }
}

TEST_CASE("VTune's memory accesses give a share by function, and none by package", "[vtune]") {
  const akin::Profile profile =
      load("Function,CPU Time,Memory Bound(%),Module,Function (Full)\nf,2.5,66.3,a.out,f(int)\n");
  CHECK(feature(profile["f"], "topdown.memory_bound") == Approx(0.663));
  CHECK_THROWS_WITH(load("Package,CPU Time,Memory Bound(%)\npackage_0,2.5,66.3\n"),
                    Says("VTune by package"));
}

const std::string header =
    "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
    "error_occurred,error_message\n";

TEST_CASE("A benchmark's time is that of one iteration, in its own unit", "[benchmark]") {
  for (const std::string& text : as_saved(header + "\"a\",10,4,4,ms,,,,,\n\"b\",10000,4,4,ns,,,,,\n"
                                                   "\"running_mean\",10,4100.5,4100,us,,,,,\n")) {
    CAPTURE(text);
    const akin::Profile profile = load(text);
    CHECK(profile["a"].seconds == Approx(4e-3));
    CHECK(profile["b"].seconds == Approx(4e-9));
    CHECK(profile["running_mean"].seconds == Approx(4.1005e-3));
  }
}

TEST_CASE("diff isn't fooled by another number of iterations", "[benchmark]") {
  akin::DiffOptions options;
  options.fail_on = {akin::Verdict::slower};
  const akin::Diff diff =
      akin::diff(load(header + "a,10,4,4,ms,,,,,\nb,100,1,1,ms,,,,,\n"),
                 load(header + "a,90,4000,4000,us,,,,,\nb,25,4,4,ms,,,,,\n"), options);
  CHECK(diff["a"].time_ratio.value_or(0) == Approx(1));
  CHECK(diff["b"].time == akin::Verdict::slower);
}

TEST_CASE("Repetitions are runs, and statistics and failures are no kernels", "[benchmark]") {
  const akin::Profile profile = load(seed("benchmark/seed-csv"));
  REQUIRE(profile.kernels().size() == 1);
  REQUIRE(profile.runs().size() == 2);
  CHECK(profile["copy/64"].seconds == Approx(4e-6));
  CHECK(feature(profile["copy/64"], "counters.ipc") == Approx(1.8));
  CHECK(profile.runs()[0].kernels[0].counts().at("work.bytes") == Approx(6500));
  CHECK_THAT(profile.warnings().at(0).message, Says("left out: fill"));

  const akin::Profile statistics =
      load(header + "a_mean,3,4,4,ms,,,,,\na_stddev,3,1,1,ms,,,,,\na_cv,3,0.25,0.25,,,,,,\n");
  REQUIRE(statistics.kernels().size() == 1);
  CHECK(statistics["a"].seconds == Approx(4e-3));
}

TEST_CASE("Google Benchmark's JSON is read, with the program's output around it", "[benchmark]") {
  const std::string json = seed("benchmark/seed-json");
  const akin::Profile profile =
      load(GENERATE_COPY(values<std::string>({json, "Loading\n" + json + "Done\n", json + json})));
  REQUIRE(profile.kernels().size() == 2);
  CHECK(profile["copy/64"].seconds == Approx(3.5e-6));
  CHECK(profile["fill"].seconds == Approx(4e-3));
}

TEST_CASE("A tool's file that akin can't use is refused by name, with a remedy", "[file]") {
  using namespace std::string_literals;
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"PERFILE2h\0\0\0"s, "a perf.data file; measure"},
       {"gmon\1\0\0\0"s, "gprof"},
       {"HPCTOOLKITmeta\4\0"s, "HPCToolkit"},
       {"anchor.xml\0\0\0"s, "Cube"},
       {"# Samples: 4K of event 'cycles'\n 60.00%,a.out,copy\n 40.00%,a.out,fill\n", "perf record"},
       {"a.out 12 5.000100:  250000 cpu-clock:  401136 copy+0x6 (/bin/a.out)\n", "perf script"},
       {"+---+\n|  Event  | Counter | HWThread 0 |\n| CPI | FIXC0 | 2 |\n", "with -O"},
       {"-----\nBenchmark    Time    CPU   Iterations\n-----\na<1, 2>  4 ns  4 ns  100\n",
        "--benchmark_out"},
       {"Area,Node,C0,Description,Sample,Stddev,Multiplex\nFE,Frontend_Bound,9,,,0,100\n",
        "without --columns"},
       {"Hierarchy Level,Metric Name,Metric Value\n0,Elapsed Time,2.5\n", "-report hotspots"},
       {"Flat profile:\n  %   cumulative   self\n 60.0  0.3  0.3  f(int, int)\n", "gprof"},
       {"2 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl\n", "TAU"},
       {header + "a,10,4,4,weeks,,,,,\n", "'a' has the time_unit 'weeks'"},
       {header + "a,10,4,4,ms,,,,,\nb,10,4", "line 3: the row has 3 cells"},
       {replaced(header + "a,10,4.100,4.100,us,,,,,\n", ",", ";"), "decimals or thousands"},
       {header + "a,,,,,,,,true,no GPU\n", "all of its benchmarks failed"},
       {seed("benchmark/seed-json").substr(0, 150), "cut short"},
       {replaced(seed("likwid/seed"), "call count,4,4", "call count,4,four"), "line 6: 'four'"}}));
  CHECK_THROWS_WITH(load(text), Says(cause));
}

TEST_CASE("A plain table that resembles a tool's is still a plain table", "[table]") {
  const std::string text =
      GENERATE("name,iterations,real_time,seconds\na,10,4,2\nb,10,5,3\n",
               "Function,CPU Time,Module,seconds\na,4,x,2\nb,5,x,3\n",
               "kernel,insn per cycle,seconds\na,1.5,2\nb,0.5,3\n",
               "loop,insn per cycle,seconds\na,1.5,2\nb,0.5,3\n",
               "kernel,size,note,kind,seconds,share\na,64,,copy,2,100.00\nb,64,,fill,3,50.00\n",
               "# started on Monday\n\nkernel,cycles,seconds\na,4000,2\nb,5000,3\n",
               "kernel,model,device,seconds\na,CUDA,GPU,2\nb,OpenMP,CPU,3\n",
               "benchmark,model,device,time (s)\na,CUDA,GPU,2\nb,OpenMP,CPU,3\n",
               "function,gpu,cuda,time (s)\na,1,1,2\nb,0,0,3\n",
               "kernel_name,start_timestamp,end_timestamp,seconds\na,10,12,2\nb,12,15,3\n",
               "Function Name,ID,l1__misses,seconds\na,1,50,2\nb,2,70,3\n",
               "kernel,Area,Value,Unit,seconds\na,1,2,m,2\nb,3,4,m,3\n");
  CAPTURE(text);
  CHECK(load(text)["b"].seconds == 3);
}

TEST_CASE("VTune's functions of one name add up, and a spreadsheet's total is none", "[vtune]") {
  const akin::Profile profile =
      load(seed("vtune/seed") +
           "fill,0.250000,500000000,500000000,35.0,10.0,5.0,50.0,10.0,lib.so,fill(int*)\n"
           "Total,2.000000,,,,,,,,,\n");
  CHECK(profile.kernels().size() == 2);
  CHECK(profile["fill"].seconds == 0.5);
  CHECK(feature(profile["fill"], "topdown.retiring") == Approx(0.45));
  CHECK(feature(profile["fill"], "counters.ipc") == Approx(1.5));
}

TEST_CASE("A plain table of numbered kernels and their shares isn't perf's", "[table]") {
  const akin::Profile profile = load(
      "id,retiring,bad speculation,frontend bound,backend bound\n1,30,10,10,50\n2,70,5,5,20\n");
  CHECK(feature(profile["2"], "topdown.retiring") == Approx(0.7));
}

TEST_CASE("A tool's table is read with only the columns that akin needs", "[file]") {
  for (const char* text :
       {"name,real_time,time_unit\na,4,ms\n",
        "name,iterations,real_time,cpu_time,time_unit,seconds\na,10,4,4,ms,7\n",
        "name,real_time,time_unit\na,3,ms\na,5,ms\na_mean,4,ms\na_median,4,ms\n",
        R"({"benchmarks" : [{"name" : "a", "real_time" : 4, "time_unit" : "ms"}]})"}) {
    CAPTURE(text);
    const akin::Profile profile = load(text);
    CHECK(profile.kernels().size() == 1);
    CHECK(profile["a"].seconds == Approx(4e-3));
  }
  for (const char* text : {"Area,Value,Unit\nRetiring,25.0,% Slots\n",
                           "Area,Node,Value,Unit,Multiplex\nRET,Retiring,25.0,% Slots,100.0\n"})
    CHECK(feature(load(text)["solver"], "topdown.retiring") == Approx(0.25));
  const akin::Profile metrics = load(
      "TABLE,Region a,Group 1 Metric,CLOCK,2\nMetric,HWThread 0\n"
      "Runtime (RDTSC) [s],0.5\nCPI,2\n");
  CHECK(feature(metrics["a"], "counters.ipc") == Approx(0.5));
}

}  // namespace cpu_tools_test
