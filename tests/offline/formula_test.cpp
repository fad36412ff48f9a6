// Tests the top-down formulas against what perf printed on real machines.
#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <sstream>

#include <akin/detail/features/topdown/slots.hpp>

#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace formulas {

namespace topdown = akin::detail::topdown;
namespace intel = topdown::intel;
namespace arm = topdown::arm;

std::vector<std::string> lines_of(const std::string& file) {
  std::ifstream text{data_file("perf/" + file)};
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

/// One run of `perf stat`.
struct Printout {
  std::vector<std::pair<std::string, double>> counts;
  akin::Counts percentages;
};

std::vector<Printout> printouts_in(const std::string& file) {
  std::vector<Printout> runs(1);
  for (const std::string& line : lines_of(file)) {
    if (line.find("seconds time elapsed") != std::string::npos) runs.emplace_back();
    std::istringstream words{line};
    std::string number;
    std::string name;
    if (words >> number >> name && std::isdigit(number.front()) != 0 && name != "seconds") {
      runs.back().counts.emplace_back(replaced(name, ":u", ""),
                                      std::stod(replaced(number, ",", "")));
    }
    std::istringstream comment{line.substr(std::min(line.find('#'), line.size()))};
    double percent = 0;
    if (comment >> name >> percent >> name >> name) runs.back().percentages[name] = percent;
  }
  return runs;
}

/// Returns the numbers in each table row of quoted.md, under the heading that starts with this
/// text.
std::vector<std::vector<double>> quoted_rows(const std::string& heading) {
  std::vector<std::vector<double>> rows;
  bool is_under_it = false;
  for (std::string line : lines_of("quoted.md")) {
    if (line.rfind("## ", 0) == 0) is_under_it = line.rfind("## " + heading, 0) == 0;
    if (!is_under_it || (line.rfind('|', 0) != 0 && line.rfind("Remainders", 0) != 0)) continue;
    std::replace_if(
        line.begin(), line.end(), [](char c) { return std::isdigit(c) == 0 && c != '.'; }, ' ');
    std::istringstream words{line};
    std::vector<double> row;
    for (std::string word; words >> word;) {
      if (word != ".") row.push_back(std::stod(word));
    }
    if (!row.empty()) rows.push_back(row);
  }
  return rows;
}

struct Recorded {
  /// Records an event. If it is added twice, the first count is kept.
  void add(std::string_view event, double count, double clock) {
    const std::string name = "pmu." + std::string{event};
    counts.emplace(name, count);
    counts.emplace(name + ".clock", clock);
  }

  void check(const topdown::Core& core, const akin::Counts& percentages) const {
    const akin::Counts shares = topdown::named_shares(core.shares({counts, smt}));
    for (const auto& [name, percent] : percentages) {
      CAPTURE(core.name, name);
      CHECK(100 * shares.at("topdown." + name) == Approx(percent).epsilon(0).margin(0.1));
    }
  }

  akin::Counts counts;
  bool smt = false;
};

TEST_CASE("Zen 4's formulas give perf's percentages", "[formula]") {
  SKIP_UNLESS(has_data("perf"), "the recorded counts");
  const std::map<std::string, std::string> names{
      {"bad_speculation_mispredicts", "branch_mispredicts"},
      {"bad_speculation_pipeline_restarts", "machine_clears"},
      {"backend_bound_cpu", "core_bound"},
      {"backend_bound_memory", "memory_bound"},
      {"retiring_fastpath", "light_operations"},
      {"retiring_microcode", "heavy_operations"},
      {"frontend_bound_bandwidth", "fetch_bandwidth"},
      {"frontend_bound_latency", "fetch_latency"}};
  const std::string file = GENERATE("zen4_serial.txt", "zen4_openmp.txt", "zen4_false_sharing.txt");
  const Printout printout = printouts_in(file).front();
  REQUIRE(printout.counts.size() == 15);
  Recorded recorded;
  auto event = printout.counts.begin();
  for (const int group_size : {5, 4, 3, 3}) {
    const auto end = event + group_size;
    const auto is_clock = [](const auto& count) { return count.first == "ls_not_halted_cyc"; };
    for (const double cycles = std::find_if(event, end, is_clock)->second; event != end; ++event) {
      const bool is_masked = event->first.find("cmask") != std::string::npos;
      recorded.add(is_masked ? topdown::amd::starved.name : event->first, event->second, cycles);
    }
  }
  akin::Counts percentages;
  for (const auto& [perfs, own] : names) percentages[own] = printout.percentages.at(perfs);
  recorded.check(topdown::amd::zen4, percentages);
  CHECK(is_possible(topdown::amd::zen4.shares({recorded.counts, false}), topdown::amd::zen4));
}

TEST_CASE("Skylake's formulas give perf's percentages with SMT on", "[formula]") {
  SKIP_UNLESS(has_data("perf"), "the recorded counts");
  const std::size_t level = GENERATE(1U, 2U);
  const Printout printout = printouts_in("cometlake_l1_l2.txt").at(level - 1);
  akin::Counts counts(printout.counts.begin(), printout.counts.end());
  counts["INST_RETIRED.ANY_P"] = counts.at("INST_RETIRED.ANY");
  // perf ran as root and counted both SMT threads. akin counts only its own thread, which is taken
  // to have half of those counts.
  counts["INT_MISC.RECOVERY_CYCLES"] = counts.at("INT_MISC.RECOVERY_CYCLES_ANY") / 2;
  Recorded recorded{{}, true};
  for (const auto& [name, count] : counts) {
    recorded.add(name, count, counts.at("CPU_CLK_UNHALTED.THREAD"));
  }
  akin::Counts percentages;
  for (const auto& [name, percent] : printout.percentages) percentages[name.substr(4)] = percent;
  REQUIRE(percentages.size() == 4 * level);
  recorded.check(intel::skylake, percentages);
}

akin::Counts level_one(const std::vector<double>& row, std::size_t first) {
  return {{"retiring", row.at(first)},
          {"bad_speculation", row.at(first + 1)},
          {"frontend_bound", row.at(first + 2)},
          {"backend_bound", row.at(first + 3)}};
}

TEST_CASE("Both of Alder Lake's cores give perf's percentages", "[formula]") {
  SKIP_UNLESS(has_data("perf"), "the recorded counts");
  const auto rows = quoted_rows("Alder Lake");
  const std::size_t run = GENERATE(0U, 1U);
  const std::vector<double>& big = rows.at(run);
  Recorded recorded;
  std::size_t column = 2;
  for (const topdown::Event& event :
       {intel::retiring_slots, intel::bad_slots, intel::frontend_slots, intel::backend_slots,
        intel::dropped}) {
    recorded.add(event.name, big.at(column++), big.at(1));
  }
  recorded.check(intel::golden_cove, level_one(big, column));

  const std::vector<double>& small = rows.at(2 + run);
  column = 2;
  for (const topdown::Event& event : intel::gracemont.events) {
    recorded.add(event.name, small.at(column++), small.at(1));
  }
  recorded.check(intel::gracemont, level_one(small, column));
}

TEST_CASE("Golden Cove's level 2 gives perf's percentages", "[formula]") {
  SKIP_UNLESS(has_data("perf"), "the recorded counts");
  const auto rows = quoted_rows("Hybrid Intel");
  Recorded recorded;
  for (std::size_t i = 0; i < 8; ++i) {
    recorded.add(intel::golden_cove_events.at(i).name, rows.at(0).at(i), 1);
  }
  recorded.add(intel::dropped.name, 0, 1);  // that version of perf made no such correction
  akin::Counts percentages = level_one(rows.at(1), 0);
  const std::array<std::string, 8> names{"heavy_operations", "branch_mispredicts", "fetch_latency",
                                         "memory_bound",     "light_operations",   "machine_clears",
                                         "fetch_bandwidth",  "core_bound"};
  for (std::size_t i = 0; i < 4; ++i) {
    percentages[names.at(i)] = rows.at(1).at(4 + i);
    percentages[names.at(4 + i)] = rows.at(2).at(i);
  }
  recorded.check(intel::golden_cove, percentages);
}

TEST_CASE("An early Neoverse N2 gives perf's percentages", "[formula]") {
  SKIP_UNLESS(has_data("perf"), "the recorded counts");
  const auto rows = quoted_rows("Neoverse N2");
  Recorded recorded;
  recorded.add(arm::stalled.name, rows.at(0).at(1), rows.at(0).at(0));
  recorded.add(arm::speculated.name, rows.at(0).at(2), rows.at(0).at(0));
  recorded.add(arm::retired.name, rows.at(0).at(3), rows.at(0).at(0));
  recorded.add(arm::unfed.name, rows.at(1).at(1), rows.at(1).at(0));
  recorded.add(arm::backed_up.name, rows.at(2).at(1), rows.at(2).at(0));
  recorded.add(arm::mispredicted.name, 0, 1);  // that version of perf had no such terms
  recorded.check(
      arm::early_n2,
      level_one({rows.at(0).at(4), rows.at(0).at(5), rows.at(1).at(2), rows.at(2).at(2)}, 0));
}

// No recording exists for the following cores, so their expected shares were calculated from the
// formulas.

Recorded per_hundred_ticks(std::initializer_list<std::pair<topdown::Event, double>> counts) {
  Recorded recorded;
  for (const auto& [event, count] : counts) recorded.add(event.name, count, 100);
  return recorded;
}

TEST_CASE("Broadwell's memory share heeds IPC and fetch latency", "[formula]") {
  using namespace intel;
  const auto with = [](double instruction_count, double starved_cycles) {
    return per_hundred_ticks({{instructions, instruction_count},
                              {starved, starved_cycles},
                              {issued, 120},
                              {retired, 100},
                              {recovery, 5},
                              {undelivered, 60},
                              {load_stalls, 20},
                              {store_buffer, 10},
                              {stalls, 30},
                              {one_executed, 60},
                              {two_executed, 40},
                              {three_executed, 10},
                              {nothing_waiting, 15},
                              {microcode, 24}});
  };
  with(100, 5).check(broadwell, level_one({25, 10, 15, 50}, 0));
  with(100, 5).check(broadwell, {{"memory_bound", 25}, {"heavy_operations", 5}});
  with(200, 12).check(broadwell, {{"memory_bound", 20}, {"fetch_latency", 12}});
}

TEST_CASE("Ice Lake corrects its metrics for clears and dropped operations", "[formula]") {
  using namespace intel;
  const Recorded recorded = per_hundred_ticks(
      {{retiring_slots, 40}, {bad_slots, 10},  {frontend_slots, 20}, {backend_slots, 30},
       {dropped, 2},         {clears, 1},      {starved, 2},         {mispredicted, 3},
       {machine_clears, 1},  {load_stalls, 3}, {store_stalls, 1},    {stalls, 5},
       {one_port, 2},        {two_ports, 5},   {retired_uops, 40},   {issued, 50},
       {microcode, 5},       {decoders, 3},    {decoding_cycles, 2}, {decoded, 10}});
  recorded.check(ice_lake, level_one({40, 7, 18, 35}, 0));
  recorded.check(ice_lake, {{"fetch_latency", 8},
                            {"branch_mispredicts", 5.25},
                            {"memory_bound", 14},
                            {"heavy_operations", 8}});
}

TEST_CASE("Neoverse cores charge a misprediction's stalls to speculation", "[formula]") {
  using namespace arm;
  const Recorded recorded = per_hundred_ticks({{stalled, 400},
                                               {unfed, 160},
                                               {backed_up, 240},
                                               {speculated, 400},
                                               {retired, 320},
                                               {mispredicted, 2}});
  recorded.check(v1, level_one({40, 18, 12, 30}, 0));
  recorded.check(v2, level_one({40, 18, 18, 24}, 0));
  recorded.check(n2, level_one({16, 12, 30, 42}, 0));
}

TEST_CASE("Neoverse V3 and N3 charge the cycles after a flush to speculation", "[formula]") {
  using namespace arm;
  const Recorded recorded = per_hundred_ticks({{stalled, 400},
                                               {unfed, 160},
                                               {backed_up, 240},
                                               {speculated, 400},
                                               {retired, 320},
                                               {flushed, 6}});
  recorded.check(v3, level_one({48, 18, 10, 24}, 0));
  recorded.check(n3, level_one({16, 10, 26, 48}, 0));
}

TEST_CASE("Intel's efficient cores divide by their own width", "[formula]") {
  using namespace intel;
  const Recorded recorded =
      per_hundred_ticks({{atom_retiring, 120}, {atom_frontend, 48}, {atom_backend, 240}});
  recorded.check(crestmont, level_one({20, 32, 8, 40}, 0));
  recorded.check(skymont, level_one({15, 49, 6, 30}, 0));
}

TEST_CASE("Each core counts what its formulas need, and each event once", "[formula]") {
  topdown::for_each_cpu([](std::string_view /*vendor*/, const topdown::Cpu& cpu) {
    for (const topdown::Core* core : {cpu.core, cpu.efficient_core}) {
      if (core == nullptr) continue;
      Recorded recorded{{}, true};
      std::set<std::uint64_t> configs{core->clock.config};
      for (const topdown::Event& event : core->events) {
        recorded.add(event.name, 1, 10);
        configs.insert(event.config);
      }
      CAPTURE(core->name);
      CHECK(configs.size() == core->events.size + 1);
      CHECK(topdown::find_core(core->name) == core);
      const topdown::Shares shares = core->shares({recorded.counts, true});
      const bool has_level_two =
          core->clock.name != intel::atom_cycles.name && core->clock.name != arm::cycles.name;
      CHECK(has_level_one(shares));
      for (const topdown::Category& category : topdown::categories) {
        CHECK((shares.*category.part).known == has_level_two);
      }
    }
  });
}

TEST_CASE("A CPU gets its own formulas or none", "[formula]") {
  const auto core_of = [](const topdown::CpuId& id) {
    const topdown::Cpu* cpu = topdown::find_cpu(id);
    return std::string{cpu != nullptr ? cpu->core->name : "none"};
  };
  CHECK(core_of({"GenuineIntel", 6, 0x4f}) == "Broadwell");
  CHECK(core_of({"GenuineIntel", 6, 0xad}) == "Golden Cove");
  CHECK(core_of({"GenuineIntel", 6, 0x3f}) == "none");  // Haswell
  CHECK(core_of({"AuthenticAMD", 6, 0x4f}) == "none");
  CHECK(core_of({"AuthenticAMD", 0x19, 0x01}) == "none");  // Zen 3
  CHECK(core_of({"AuthenticAMD", 0x19, 0x11}) == "Zen 4");
  CHECK(core_of({"AuthenticAMD", 0x1a, 0x02}) == "Zen 5");
  CHECK(core_of({"AuthenticAMD", 0x1a, 0xd7}) == "Zen 5");
  CHECK(core_of({"AuthenticAMD", 0x1a, 0xd8}) == "Zen 6");
  CHECK(core_of({"AuthenticAMD", 0x1a, 0x50}) == "Zen 6");
  CHECK(core_of({"AuthenticAMD", 0x1a, 0xb0}) == "none");
  CHECK(core_of({"GenuineIntel", 6, 0xaf}) == "Crestmont");
  CHECK(core_of({"GenuineIntel", 6, 0xbd}) == "Lion Cove");
  CHECK(core_of({"0x41", 0xd84, 0x01}) == "Neoverse V3");
  CHECK(core_of({"0x41", 0xd8e, 0x00}) == "Neoverse N3");
  CHECK(core_of({"0x41", 0xd49, 0x02}) == "Neoverse N2 before r0p3");
  CHECK(core_of({"0x41", 0xd49, 0x03}) == "Neoverse N2");
  CHECK(core_of({"0x41", 0xd0c, 0x31}) == "none");  // Neoverse N1
}

}  // namespace formulas
