// Tests deriving features from the hardware events that other tools record.
#include <akin/detail/formats/raw_events.hpp>

#include "support/catch.hpp"

namespace raw_events_test {

using akin::Counts;

double value_of(const Counts& events, const char* feature) {
  return akin::detail::ratio_value(akin::detail::counts_from_events(events), feature).value_or(-1);
}

TEST_CASE("Each tool's names for Skylake's events give the same shares", "[events]") {
  const auto names = GENERATE(values<std::vector<std::string>>(
      {{"cycles:u", "uops_issued.any:u", "cpu/uops_retired.retire_slots/u",
        "IDQ_UOPS_NOT_DELIVERED.CORE", "int_misc.recovery_cycles"},
       {"sum#papi.CPU_CLK_THREAD_UNHALTED:THREAD_P", "papi.UOPS_ISSUED:ANY",
        "skx::UOPS_RETIRED:RETIRE_SLOTS:u=1:k=0", "IDQ_UOPS_NOT_DELIVERED:CORE",
        "INT_MISC:RECOVERY_CYCLES"},
       {"CPU_CLK_UNHALTED_CORE", "UOPS_ISSUED_ANY", "UOPS_RETIRED_RETIRE_SLOTS",
        "IDQ_UOPS_NOT_DELIVERED_CORE", "INT_MISC_RECOVERY_CYCLES"}}));
  const Counts events{
      {names[0], 1000}, {names[1], 1800}, {names[2], 1600}, {names[3], 400}, {names[4], 20}};
  CHECK(value_of(events, "topdown.retiring") == Approx(0.4));
  CHECK(value_of(events, "topdown.frontend_bound") == Approx(0.1));
  CHECK(value_of(events, "topdown.bad_speculation") == Approx(0.07));
  CHECK(value_of(events, "topdown.backend_bound") == Approx(0.43));
  CHECK(value_of(events, "topdown.memory_bound") == -1);
  for (const std::string& name : names) CHECK(akin::detail::is_raw_event(name));
  CHECK_FALSE(akin::detail::is_raw_event("reps"));
}

TEST_CASE("Events of both threads of a core give a thread half its slots", "[events]") {
  const Counts events{{"CPU_CLK_UNHALTED.THREAD_ANY", 1000},
                      {"UOPS_ISSUED.ANY", 900},
                      {"UOPS_RETIRED.RETIRE_SLOTS", 800},
                      {"IDQ_UOPS_NOT_DELIVERED.CORE", 200},
                      {"INT_MISC.RECOVERY_CYCLES_ANY", 20}};
  CHECK(value_of(events, "topdown.retiring") == Approx(0.4));
  CHECK(value_of(events, "topdown.bad_speculation") == Approx(0.07));
}

TEST_CASE("Intel's classified slots give both levels", "[events]") {
  const Counts events{{"perf::slots", 1000},     {"perf::topdown-retiring", 300},
                      {"topdown-bad-spec", 100}, {"topdown-fe-bound", 100},
                      {"topdown-be-bound", 500}, {"topdown-mem-bound", 400}};
  CHECK(value_of(events, "topdown.retiring") == Approx(0.3));
  CHECK(value_of(events, "topdown.core_bound") == Approx(0.1));
}

TEST_CASE("A core of unknown width gives no shares", "[events]") {
  Counts zen{{"ls_not_halted_cyc", 1000},
             {"ex_ret_ops", 2400},
             {"de_src_op_disp.all", 2400},
             {"de_no_dispatch_per_slot.no_ops_from_frontend", 600},
             {"de_no_dispatch_per_slot.backend_stalls", 3000}};
  CHECK(value_of(zen, "topdown.retiring") == -1);
  zen["de_no_dispatch_per_slot.smt_contention"] = 0;
  CHECK(value_of(zen, "topdown.retiring") == Approx(0.4));
  zen["de_no_dispatch_per_slot.smt_contention"] = 2000;
  CHECK(value_of(zen, "topdown.retiring") == Approx(0.3));

  const Counts arm{
      {"CPU_CYCLES", 1000},         {"STALL_SLOT", 3000},  {"STALL_SLOT_FRONTEND", 500},
      {"STALL_SLOT_BACKEND", 2500}, {"OP_SPEC", 2000},     {"OP_RETIRED", 2000},
      {"BR_MIS_PRED", 0},           {"INST_RETIRED", 1800}};
  CHECK(value_of(arm, "topdown.retiring") == -1);
  CHECK(value_of(arm, "counters.ipc") == Approx(1.8));
}

TEST_CASE("Only misses of the last level count as cache misses", "[events]") {
  Counts events{{"cycles", 2000}, {"instructions", 1000}, {"cache-misses", 50}, {"PAPI_BR_MSP", 5}};
  CHECK(value_of(events, "counters.cache_misses") == -1);
  CHECK(value_of(events, "counters.branch_misses") == Approx(0.005));
  events["PAPI_L3_TCM"] = 10;
  CHECK(value_of(events, "counters.cache_misses") == Approx(0.01));
}

TEST_CASE("With the slots, each class of them gives its share on its own", "[events]") {
  Counts events{{"topdown-retiring", 300}, {"topdown-be-bound", 500}};
  CHECK(value_of(events, "topdown.retiring") == -1);
  events["slots"] = 1000;
  CHECK(value_of(events, "topdown.retiring") == Approx(0.3));
  CHECK(value_of(events, "topdown.backend_bound") == Approx(0.5));
  CHECK(value_of(events, "topdown.frontend_bound") == -1);
  events["slots"] = 600;
  CHECK(value_of(events, "topdown.retiring") == -1);
}

}  // namespace raw_events_test
