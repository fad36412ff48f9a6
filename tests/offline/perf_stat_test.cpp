// Tests reading the output of `perf stat`.
#include <akin/analysis/diff.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace perf_stat_test {

akin::Profile load(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("solver.csv", text));
}

double feature(const akin::Profile& profile, const char* name) {
  REQUIRE(profile.kernels().size() == 1);
  const auto features = akin::features(profile.kernels().front());
  return features.count(name) != 0 ? features.at(name) : -1;
}

const std::string plain =
    "1500.25,msec,task-clock,1500250000,100.00,0.990,CPUs utilized\n"
    "4000000000,,cycles,1500250000,100.00,2.666,GHz\n"
    "6000000000,,instructions,1500250000,100.00,1.50,insn per cycle\n";

std::string json(const std::string& before, const std::string& value, const std::string& unit,
                 const std::string& event) {
  return "{" + before + R"("counter-value" : ")" + value + R"(", "unit" : ")" + unit +
         R"(", "event" : ")" + event +
         R"(", "event-runtime" : 1500250000, "pcnt-running" : 100.00, "metric-value" : nan})" +
         '\n';
}

std::vector<std::string> forms() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a file's lines are adjacent literals.
  std::vector<std::string> texts{
      plain, "step 1, of 2\n10,20,30\n" + plain + "done\n",
      "\xEF\xBB\xBF# started on Mon Mar  4 10:00:00 2024\r\n\r\n" + replaced(plain, "\n", "\r\n"),
      replaced(plain, ".", ","), replaced(replaced(plain, ",", ";"), ".", ","),
      replaced(plain, "100.00", "100"), replaced(plain, ",1500250000", ",0.25%,1500250000"),
      replaced(replaced(plain, ",1500250000", ",0.25%,1500250000"), ".", ","),
      replaced(plain, ",1500250000", ":u,1500250000"),
      replaced(plain, ",1500250000", ",my/cgroup,1500250000"),
      plain +
          "<not supported>,,branch-misses,0,100.00,,\n7,,cpu/event=0x3c,cmask=1/,1500,100.00,,\n",
      // Without a clock, the time is that for which the multiplexed events were enabled.
      "3900000000,,cycles,750125000,50.00,,\n6000000000,,instructions,750125000,50.00,,\n"
      "4100000000,,cycles,750125000,50.00,,\n",
      replaced(plain, "4000000000,,cycles",
               "1000000000,,cycles:k,1,100.00,,\n3000000000,,cycles:u"),
      "  1.000100000,1000.00,msec,task-clock,1000000000,100.00,,\n"
      "  1.000100000,3000000000,,cycles,1000000000,100.00,,\n"
      "  1.000100000,2000000000,,instructions,1000000000,100.00,,\n"
      "  1.500400000,500.25,msec,task-clock,500250000,100.00,,\n"
      "  1.500400000,1000000000,,cycles,500250000,100.00,,\n"
      "  1.500400000,4000000000,,instructions,500250000,100.00,,\n"
      "  summary,1500.25,msec,task-clock,1500250000,100.00,,\n",
      "S0-D0-C0,2,1000.00,msec,cpu-clock,1000000000,100.00,,\n"
      "S0-D0-C0,2,3000000000,,cycles,1000000000,100.00,,\n"
      "S0-D0-C0,2,2000000000,,instructions,1000000000,100.00,,\n"
      "S0-D0-C1,2,500.25,msec,cpu-clock,500250000,100.00,,\n"
      "S0-D0-C1,2,1000000000,,cycles,500250000,100.00,,\n"
      "S0-D0-C1,2,4000000000,,instructions,500250000,100.00,,\n",
      // perf has scaled up the counts of each kind of core.
      "1500.25,msec,task-clock,1500250000,100.00,,\n"
      "4000000000,,cpu_core/cycles/u,1125187500,75.00,,\n"
      "4000000000,,cpu_atom/cycles/u,375062500,25.00,,\n"
      "7000000000,,cpu_core/instructions/u,1125187500,75.00,,\n"
      "3000000000,,cpu_atom/instructions/u,375062500,25.00,,\n",
      json("", "1500.250000", "msec", "task-clock") + json("", "4000000000.000000", "", "cycles") +
          json("", "6000000000.000000", "", "instructions") +
          json("", "<not counted>", "", "branch-misses"),
      json(R"("cpu" : "0", )", "1500,250000", "msec", "cpu-clock") +
          json(R"("cpu" : "0", )", "4000000000,000000", "", "cycles") +
          json(R"("cpu" : "0", )", "6000000000,000000", "", "instructions"),
      // A clock without a unit is in milliseconds in an old perf, and in nanoseconds in a new one.
      "1500.250000,,task-clock\n4000000000,,cycles\n12,,page-faults\n6000000000,,instructions\n",
      " Performance counter stats for 'solver':\n 1500.250000 task-clock\n 4,000 cycles\n"
      " 6,000 instructions\n",
      " Performance counter stats for 'solver':\n 1500.250 task-clock (msec)\n 4,000 cycles\n"
      " 6,000 instructions\n",
      " Performance counter stats for 'solver':\n 1,500,250,000 task-clock\n 4,000 cycles\n"
      " 6,000 instructions\n",
      "1000,,cpu_core/cycles:k/,1500250000,100.00,,\n3000,,cpu_core/cycles:u/,1500250000,100.00,,\n"
      "6000,,cpu_core/instructions/,1500250000,100.00,,\n",
      R"({"timestamp":1.0,"counter-value":"1000","event":"cycles","runtime":1000000000}
         {"timestamp":1.0,"counter-value":"1000","event":"instructions","runtime":1000000000}
         {"timestamp":1.5,"counter-value":"3000","event":"cycles","runtime":500250000}
         {"timestamp":1.5,"counter-value":"5000","event":"instructions","runtime":500250000})",
      "1000 cycles done\n Performance counter stats for 'solver' (5 runs):\n\n"
      "     1 500,25 msec task-clock   #  0,990 CPUs utilized    ( +-  0,20% )\n"
      "4 000 000 000      cycles       #  2,666 GHz              (50,00%)\n"
      "6 000 000 000      instructions\n\n"
      "  1,515 +- 0,001 seconds time elapsed  ( +-  0,05% )\n"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const char* separator : {";", "\t", "|", ":", " ", "@@"})
    texts.push_back(replaced(plain, ",", separator));
  return texts;
}

TEST_CASE("Every form of perf stat gives one kernel, with its CPU time and IPC", "[perf stat]") {
  for (const std::string& text : forms()) {
    CAPTURE(text);
    const akin::Profile profile = load(text);
    CHECK(profile.runs().size() == 1);
    CHECK(profile["solver"].seconds == Approx(1.50025));
    CHECK(profile["solver"].calls == 1);
    CHECK(feature(profile, "counters.ipc") == Approx(1.5));
    CHECK(feature(profile, "counters.branch_misses") == -1);
  }
}

TEST_CASE("perf's top-down metrics and events give the topdown set", "[perf stat]") {
  const std::string metrics =
      "1000,,TOPDOWN.SLOTS,1000000,100.00,50.0,%  tma_backend_bound\n"
      ",,,,,30.0,%  tma_retiring\n,,,,,12.5,%  tma_frontend_bound,bad\n"
      ",1000000,100.00,,,7.5,%  tma_bad_speculation\n,,,,,40.0,%  tma_memory_bound\n";
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a file's lines are adjacent literals.
  const std::string text = GENERATE_COPY(values<std::string>(
      {metrics, replaced(replaced(metrics, ".0", ",0"), ".5", ",5"),
       "1000,,slots,1000000,100.00,,\n300,,topdown-retiring,1000000,100.00,30.0,retiring\n"
       "75,,topdown-bad-spec,1000000,100.00,,\n125,,topdown-fe-bound,1000000,100.00,,\n"
       "500,,topdown-be-bound,1000000,100.00,,\n400,,topdown-mem-bound,1000000,100.00,,\n",
       "%  tma_retiring,%  tma_frontend_bound,%  tma_backend_bound,%  tma_core_bound,\n"
       ",30.0,12.5,,50.0,10.0,\n",
       R"({"%  tma_retiring" : "30.0", "%  tma_frontend_bound" : "12.5", )"
       R"("%  tma_memory_bound" : "40.0", "%  tma_core_bound" : "10.0"})"}));
  // NOLINTEND(bugprone-suspicious-missing-comma)
  CAPTURE(text);
  const akin::Profile profile = load(text);
  CHECK(feature(profile, "topdown.retiring") == Approx(0.3));
  CHECK(feature(profile, "topdown.frontend_bound") == Approx(0.125));
  CHECK(feature(profile, "topdown.bad_speculation") == Approx(0.075));
  CHECK(feature(profile, "topdown.backend_bound") == Approx(0.5));
  CHECK(feature(profile, "topdown.core_bound") == Approx(0.1));
}

TEST_CASE("Shares that are impossible, or only those of a minor core, are left out",
          "[perf stat]") {
  const auto [text, code] = GENERATE(table<std::string, std::string>(
      {{plain + ",,,,,88.0,%  tma_retiring\n,,,,,55.0,%  tma_backend_bound\n",
        "impossible_topdown"},
       {"1000,,cpu_core/cycles/,30000,30.00,40.0,%  tma_retiring\n"
        "1000,,cpu_atom/cycles/,70000,70.00,,\n",
        "partial_topdown"}}));
  const akin::Profile profile = load(text);
  CHECK(feature(profile, "topdown.retiring") == -1);
  REQUIRE(profile.warnings().size() == 1);
  CHECK(profile.warnings().front().code == code);
}

TEST_CASE("Measurements that were appended to one file are repeats", "[perf stat]") {
  const std::string mark = GENERATE("", "# started on Mon Mar  4 10:00:00 2024\n\n");
  const akin::Profile profile = load(mark + plain + mark + replaced(plain, "1500.25", "500.25"));
  CHECK(profile.runs().size() == 2);
  CHECK(profile["solver"].seconds == Approx(1.00025));
  CHECK(profile.warnings().at(0).code == "unnamed_repeats");
}

TEST_CASE("A program is named after its file, so only its repeats are pooled", "[perf stat]") {
  Scratch scratch;
  std::filesystem::create_directories(scratch.path("amg/run3"));
  std::vector<std::string> paths;
  for (const char* name :
       {"bt.A.csv", "bt.A_run2.csv", "bt.B.csv", "bt_8.csv", "amg/run3/perf.csv"})
    paths.push_back(scratch.write(name, plain));
  const akin::Profile profile = akin::load_any(paths);
  std::vector<std::string> names;
  for (const akin::Kernel& kernel : profile.kernels()) names.push_back(kernel.name);
  CHECK(names == std::vector<std::string>{"bt.A", "bt.B", "bt_8", "amg"});
  akin::save(profile, scratch.path("all.json"));
  CHECK(akin::load_any(scratch.path("all.json")).contains("amg"));
}

TEST_CASE("diff pairs two whole programs, whatever their files are called", "[perf stat]") {
  Scratch scratch;
  const akin::Diff diff =
      akin::diff(akin::load_any(scratch.write("before.csv", plain)),
                 akin::load_any(scratch.write("after.csv", replaced(plain, "1500.25", "4500.75"))));
  CHECK(diff.added.empty());
  CHECK(diff["after"].time_ratio.value_or(0) == Approx(3));
}

TEST_CASE("Output of perf stat that can't be trusted is refused", "[perf stat]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{plain + "900,,branch-misses,15", "line 4: the line of perf stat is damaged"},
       {replaced(plain, "6000000000", "many"), "line 3: the line of perf stat is damaged"},
       {"amg,4000,,cycles,1000,100.00,,\nbt,500,,cycles,1000,100.00,,\n", "'amg' stands before"},
       {"<not supported>,,cycles,0,100.00,,\n", "has no counts"},
       {"# started on Mon Mar  4 10:00:00 2024\n\n\n,,,,\n", "has no counts"},
       {"GHz,insn per cycle,%  tma_retiring\n2.5,1.5,30\n2.5,,30\n", "without --metric-only"}}));
  CHECK_THROWS_WITH(load(text), Says(cause));
}

TEST_CASE("Real reports of perf stat give perf's own shares", "[perf stat]") {
  SKIP_UNLESS(has_data("perf"), "the reports of perf stat");
  const akin::Profile zen = akin::load_any(data_file("perf/zen4_false_sharing.txt"));
  CHECK(feature(zen, "topdown.memory_bound") == Approx(0.897));
  CHECK(zen.kernels().front().seconds == Approx(162.67172));
  // These shares sum to 64.6%, since the sibling threads have the other slots.
  CHECK(feature(akin::load_any(data_file("perf/zen4_openmp.txt")), "topdown.core_bound") ==
        Approx(0.407));
  const akin::Profile intel = akin::load_any(data_file("perf/cometlake_l1_l2.txt"));
  CHECK(feature(intel, "topdown.memory_bound") == Approx(0.488));
}

}  // namespace perf_stat_test
