// The topdown back end on simulated machines.
#include <thread>

#include <akin/analysis/cluster.hpp>
#include <akin/detail/counters/perf/topdown.hpp>
#include <akin/detail/features/topdown/formula.hpp>
#include <akin/model/features.hpp>
#include <akin/model/merge.hpp>

#include "made_up_machine.hpp"

namespace made_up_machines {

Approx near(double value) { return Approx(value).epsilon(0).margin(0.002); }

double share(const akin::Kernel& kernel, const std::string& name) {
  return akin::features(kernel).at("topdown." + name);
}

double share(const char* kernel, const std::string& name) {
  return share(akin::snapshot()[kernel], name);
}

std::string why_no_topdown(const char* kernel) {
  return akin::detail::why_absent(akin::snapshot()[kernel], akin::detail::topdown_set());
}

void check_skylake_load(const akin::Kernel& kernel, double memory = 0.3) {
  CHECK(share(kernel, "retiring") == near(0.25));
  CHECK(share(kernel, "frontend_bound") == near(0.1));
  CHECK(share(kernel, "bad_speculation") == near(0.05));
  CHECK(share(kernel, "memory_bound") == near(memory));
  CHECK(share(kernel, "core_bound") == near(0.6 - memory));
  CHECK(share(kernel, "branch_mispredicts") == near(0.0375));
  CHECK(share(kernel, "heavy_operations") == near(0.05));
}

TEST_CASE_METHOD(Machine, "Groups that take turns are scaled, and say how long they counted",
                 "[topdown]") {
  run("kernel", 0.3);
  CHECK_THAT(status_of("topdown").reason, Says("top-down for Skylake, in 4 groups"));
  const akin::Kernel kernel = akin::snapshot()["kernel"];
  check_skylake_load(kernel);
  CHECK(count_of(kernel, "pmu.UOPS_ISSUED.ANY") == Approx(1.1 * 0.3e9).epsilon(0.001));
  CHECK(count_of(kernel, "topdown.slots") == Approx(4 * 0.3e9).epsilon(0.001));
  CHECK(akin::detail::counted_share(kernel.counts(), "pmu.UOPS_ISSUED.ANY") == near(0.25));
  for (const perf_event_attr& request : pmu->requests) {
    REQUIRE((request.exclude_kernel && !request.pinned && !request.inherit));
  }
}

TEST_CASE_METHOD(Machine, "Calls shorter than a group's turn get all groups in the end",
                 "[topdown]") {
  for (int call = 0; call < 200; ++call) {
    pmu->rates[0x140014a3] = 0.5;
    run("streams", 130e-6);
    pmu->rates[0x140014a3] = 0.1;
    run("divides", 170e-6);
  }
  check_skylake_load(akin::snapshot()["streams"], 0.5);
  check_skylake_load(akin::snapshot()["divides"], 0.1);
  CHECK(akin::distance(akin::snapshot()["streams"], akin::snapshot()["divides"]) ==
        near(std::sqrt(0.32)));
}

TEST_CASE_METHOD(Machine, "A group that doesn't fit beside the watchdog is split", "[topdown]") {
  pmu->held_by_others = 1;
  run("kernel");
  CHECK_THAT(status_of("topdown").reason, Says("in 5 groups"));
  check_skylake_load(akin::snapshot()["kernel"]);
}

TEST_CASE_METHOD(Machine, "A group that never runs gives no value, and a reason", "[topdown]") {
  run("before");
  pmu->held_by_others = 1;
  run("starved");
  const akin::Kernel kernel = akin::snapshot()["starved"];
  CHECK(akin::features(kernel).empty());
  CHECK(kernel.counts().count("pmu.UOPS_ISSUED.ANY") == 0);
  CHECK(kernel.counts().at("pmu.UOPS_ISSUED.ANY.counted") == 0);
  CHECK_THAT(why_no_topdown("starved"), Says("never had their turn"));
}

TEST_CASE_METHOD(Machine, "Passes count all the time, and merge into the whole", "[topdown]") {
  std::vector<akin::Run> runs;
  for (const char* pass : {"1", "2", "3", "4"}) {
    setenv("AKIN_TOPDOWN_PASS", pass, 1);
    std::thread{[&] {
      install(std::make_unique<TopdownBackend>(pmu));
      AKIN_SCOPE("kernel");
      pmu->run(0.01);
    }}.join();
    runs.push_back(akin::snapshot().runs().front());
    CHECK(akin::features(runs.back().kernels.front()).count("topdown.memory_bound") == 0);
  }
  const akin::Kernel kernel = akin::merge(akin::Profile{runs})["kernel"];
  check_skylake_load(kernel);
  CHECK(akin::detail::counted_share(kernel.counts(), "pmu.MACHINE_CLEARS.COUNT") == near(1));
  setenv("AKIN_TOPDOWN_PASS", "5", 1);
  CHECK_THAT(verdict(), Says("from 1 to 4"));
}

TEST_CASE_METHOD(Machine, "With SMT, a thread beside a busy one has half the slots", "[topdown]") {
  pmu->entries["/sys/devices/system/cpu/smt/active"] = "1";
  pmu->rates[0x13c] = 0.01;
  run("shared");
  pmu->rates[0x23c] = 0.01;
  run("alone");
  CHECK(share("shared", "retiring") == near(0.5));
  check_skylake_load(akin::snapshot()["alone"]);
}

TEST_CASE_METHOD(Machine, "rdpmc needs no system call, and counters may wrap around", "[topdown]") {
  pmu->offers_rdpmc = true;
  pmu->counters = 16;
  pmu->first_count = ~std::uint64_t{0} - 1'000'000;
  run("start", 1e-5);
  const int reads = pmu->reads;
  run("kernel");
  CHECK(pmu->reads == reads);
  CHECK(pmu->direct_reads > 0);
  check_skylake_load(akin::snapshot()["kernel"]);
  CHECK(count_of(akin::snapshot()["kernel"], "pmu.seconds") == near(0.1));
  CHECK(count_of(akin::snapshot()["kernel"], "topdown.slots") == Approx(0.4e9).epsilon(0.001));
}

TEST_CASE_METHOD(Machine, "rdpmc and read agree while groups take turns", "[topdown]") {
  pmu->offers_rdpmc = true;
  for (int call = 0; call < 100; ++call) run("kernel", 310e-6);
  CHECK(pmu->direct_reads > 100);
  check_skylake_load(akin::snapshot()["kernel"]);
  CHECK(count_of(akin::snapshot()["kernel"], "pmu.UOPS_ISSUED.ANY") ==
        Approx(1.1 * 31e6).epsilon(0.01));
}

TEST_CASE_METHOD(Machine, "Intel's metrics are read through Linux, led by the slots", "[topdown]") {
  be_golden_cove("143", "cpu");
  pmu->offers_rdpmc = true;
  run("start");
  const int direct_reads = pmu->direct_reads;
  run("kernel");
  CHECK(pmu->direct_reads == direct_reads);
  CHECK(pmu->requests.at(pmu->requests.size() - 10).config == 0x400);
  CHECK(share("kernel", "frontend_bound") == near(0.19));
  CHECK(share("kernel", "bad_speculation") == near(0.11));
  CHECK(share("kernel", "core_bound") == near(0.1));
}

TEST_CASE_METHOD(Machine, "A hybrid CPU's cores add up, and nothing is scaled", "[topdown]") {
  be_golden_cove("151", "cpu_core");
  pmu->entries[pmus + "cpu_atom/type"] = "10";
  pmu->rates.insert({{0x3c, 1.2}, {0xc2, 1.2}, {0x71, 0.6}, {0x74, 3.6}});
  pmu->resting_type = 10;
  run("performance");
  run("both");
  pmu->resting_type = 4;
  run("both");
  CHECK(share("performance", "memory_bound") == near(0.2));
  CHECK(share("both", "retiring") == near(0.3));
  const akin::Kernel both = akin::snapshot()["both"];
  CHECK(akin::features(both).count("topdown.memory_bound") == 0);
  CHECK(count_of(both, "topdown.slots") == Approx(1.2e9).epsilon(0.001));
}

TEST_CASE_METHOD(Machine, "A program may start on a hybrid CPU's efficient core", "[topdown]") {
  be_golden_cove("151", "cpu_core");
  pmu->entries[pmus + "cpu_atom/type"] = "10";
  pmu->resting_type = PERF_TYPE_HARDWARE;
  CHECK_THAT(verdict(), Says("top-down for Golden Cove, Gracemont"));
  be("GenuineIntel", "6", "170");
  CHECK_THAT(verdict(), Says("top-down for Golden Cove, Crestmont"));
  be("GenuineIntel", "6", "189");
  CHECK_THAT(verdict(), Says("top-down for Lion Cove, Skymont"));
  be("GenuineIntel", "6", "204");
  CHECK_THAT(verdict(), Says("generic events give the counters set"));
}

TEST_CASE_METHOD(Machine, "AMD's level 1 has five parts", "[topdown]") {
  be("AuthenticAMD", "25", "17");
  pmu->counters = 6;
  pmu->take_no_counter.clear();
  pmu->rates = {{0, 1},
                {0x76, 1},
                {0xc1, 1.2},
                {0x7aa, 1.5},
                {0x1000001a0, 0.3},
                {0x100001ea0, 2.4},
                {0x1000060a0, 1.8},
                {0xa2d6, 0.1},
                {0x2d6, 0.4}};
  run("kernel");
  CHECK(share("kernel", "retiring") == near(0.2));
  CHECK(share("kernel", "smt_contention") == near(0.3));
  CHECK(share("kernel", "memory_bound") == near(0.1));
}

TEST_CASE_METHOD(Machine, "Arm's CPUs are known by their part and revision", "[topdown]") {
  pmu->entries = {{"/proc/cpuinfo CPU implementer\t:", "0x41"},
                  {"/proc/cpuinfo CPU part\t:", "0xd49"},
                  {"/proc/cpuinfo CPU variant\t:", "0x0"},
                  {"/proc/cpuinfo CPU revision\t:", "3"}};
  pmu->counters = 7;
  pmu->rates = {{0, 1}, {0x11, 1}, {0x3f, 3}, {0x3e, 1}, {0x3d, 2}, {0x3b, 2}, {0x3a, 1.5}};
  run("kernel");
  CHECK(status_of("topdown").reason == "top-down for Neoverse N2, in one group");
  CHECK(share("kernel", "retiring") == near(0.3));
  CHECK(share("kernel", "backend_bound") == near(0.4));
}

TEST_CASE_METHOD(Machine, "An unknown CPU gets generic events, and no raw code", "[topdown]") {
  be("GenuineIntel", "6", "63");
  pmu->rates = {{PERF_COUNT_HW_CPU_CYCLES, 2},
                {PERF_COUNT_HW_INSTRUCTIONS, 3},
                {PERF_COUNT_HW_CACHE_MISSES, 0.03}};
  run("kernel");
  CHECK(akin::features(akin::snapshot()["kernel"]).at("counters.ipc") == near(1.5));
  CHECK(akin::features(akin::snapshot()["kernel"]).at("counters.cache_misses") == near(0.01));
  CHECK_THAT(why_no_topdown("kernel"),
             Says("unknown to akin (GenuineIntel family 0x6, model 0x3f)"));
  for (const perf_event_attr& request : pmu->requests) REQUIRE(request.type == PERF_TYPE_HARDWARE);
}

TEST_CASE_METHOD(Machine, "A cache miss is one of the last level, on every vendor's CPU",
                 "[topdown]") {
  constexpr std::uint64_t llc_load_misses = 0x10002;
  // Except on Intel's cores, perf's own event counts the misses of an inner cache.
  pmu->rates = {{PERF_COUNT_HW_CPU_CYCLES, 1},
                {PERF_COUNT_HW_INSTRUCTIONS, 1},
                {PERF_COUNT_HW_CACHE_MISSES, 0.2}};
  const auto misses_with = [&](const Rates& rates, const char* last_level, const char* line_bytes) {
    const std::string cache = "/sys/devices/system/cpu/cpu0/cache/index";
    pmu->entries[cache + "0/level"] = "1";
    pmu->entries[cache + "1/level"] = last_level;
    pmu->entries[cache + "1/coherency_line_size"] = line_bytes;
    for (const auto& [config, rate] : rates) pmu->rates[config] = rate;
    std::thread{[&] {
      install(std::make_unique<TopdownBackend>(pmu));
      AKIN_SCOPE("kernel");
      pmu->run(0.1);
    }}.join();
    CHECK(akin::snapshot().runs().front().origin.metadata.at("cache.line_bytes") == line_bytes);
    const auto features = akin::features(akin::snapshot()["kernel"]);
    return features.count("counters.cache_misses") != 0 ? features.at("counters.cache_misses") : -1;
  };
  be("AuthenticAMD", "25", "1");  // Zen 3
  CHECK(misses_with({{0x4844, 0.01}}, "3", "64") == near(0.01));
  be("AuthenticAMD", "23", "49");  // Zen 2
  CHECK(misses_with({{0x4843, 0.005}, {0x485a, 0.015}}, "3", "64") == near(0.02));
  pmu->entries = {{"/proc/cpuinfo CPU implementer\t:", "0x41"},
                  {"/proc/cpuinfo CPU part\t:", "0xd0c"}};
  CHECK(misses_with({{llc_load_misses, 0.03}, {0x17, 0.04}}, "3", "64") == near(0.03));
  pmu->unsupported = {llc_load_misses};
  CHECK(misses_with({}, "3", "64") == -1);
  CHECK(misses_with({}, "2", "256") == near(0.04));  // as on an A64FX
}

TEST_CASE_METHOD(Machine, "A PMU that counts nonsense is found out at the start", "[topdown]") {
  pmu->rates[0x19c] = 12.3;
  CHECK_THAT(verdict(), Says("impossible counts for Skylake") && Says("counters set"));
  pmu->rates = {{0, 1}, {0x3c, 1}};
  CHECK_THAT(verdict(), Says("impossible counts for Skylake"));
  be("GenuineIntel", "6", "143");
  CHECK_THAT(verdict(), Says("offers no topdown-retiring"));
  pmu->rates.clear();
  CHECK_THAT(verdict(), Says("declines: the PMU counts no cycles"));
  pmu->held_by_others = 4;
  CHECK_THAT(verdict(), Says("declines: it never gets a turn"));
  CHECK(pmu->events_in_use() == 0);
}

TEST_CASE_METHOD(Machine, "Impossible counts cost their kernel its place in a clustering",
                 "[topdown]") {
  run("sound");
  pmu->rates[0x140014a3] = 0.1;
  run("sound too");
  pmu->rates[0x19c] = 12.3;
  run("too large");
  pmu->rates[0x19c] = -1;
  run("backwards");
  CHECK_THAT(why_no_topdown("too large"), Says("impossible"));
  const akin::Profile profile = akin::snapshot();
  CHECK(profile["backwards"].counts().count("pmu.IDQ_UOPS_NOT_DELIVERED.CORE") == 0);
  CHECK(profile.warnings().at(0).code == "impossible_counts");
  akin::ClusterOptions options;
  options.k = 2;
  CHECK(akin::cluster(profile, options).skipped.size() == 2);
}

TEST_CASE_METHOD(Machine, "A thread without descriptors costs only its own counts", "[topdown]") {
  run("main");
  const long in_use = pmu->events_in_use();
  std::thread{[&] { run("lucky"); }}.join();
  pmu->open_error = EMFILE;
  std::thread{[&] { run("unlucky"); }}.join();
  CHECK(pmu->events_in_use() == in_use);
  check_skylake_load(akin::snapshot()["lucky"]);
  CHECK(akin::snapshot()["unlucky"].calls == 1);
  CHECK(akin::features(akin::snapshot()["unlucky"]).empty());
  CHECK(akin::snapshot()["unlucky"].counts().at("pmu.UOPS_ISSUED.ANY.counted") == 0);
}

TEST_CASE_METHOD(Machine, "A refusal names its cause and its cure", "[topdown]") {
  const auto verdict_on = [&](int error, const char* entry, const char* value) {
    pmu->open_error = error;
    pmu->entries = {{entry, value}};
    return verdict();
  };
  CHECK_THAT(verdict_on(ENOENT, "/proc/cpuinfo flags", ": fpu hypervisor"),
             Says("no PMU in this virtual machine") && Says("bare metal"));
  CHECK_THAT(verdict_on(EACCES, "/proc/sys/kernel/perf_event_paranoid", "4"),
             Says("perf_event_paranoid is 4; set it to 2"));
  CHECK_THAT(verdict_on(EPERM, "/proc/self/status Seccomp:", "2"),
             Says("seccomp") && Says("PERFMON"));
  CHECK_THAT(verdict_on(EACCES, "/proc/sys/kernel/perf_event_paranoid", "2"),
             Says("security module"));
  CHECK_THAT(verdict_on(ENOSYS, "", ""), Says("CONFIG_PERF_EVENTS"));
  CHECK_THAT(verdict_on(EMFILE, "", ""), Says("ulimit -n"));
}

}  // namespace made_up_machines
