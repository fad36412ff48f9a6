// Tests reading Nsight Compute's CSV output.
#include <filesystem>
#include <string>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>

#include <fmt/format.h>

#include "made_up.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace ncu_test {

using Cells = std::vector<std::string>;

std::string line(const Cells& cells) { return fmt::format("\"{}\"\n", fmt::join(cells, R"(",")")); }

const std::string signature = "void axpy<double, 2>(double *, int)";
const Cells leading{"ID",     "Process ID", "Process Name", "Host Name", "Kernel Name", "Context",
                    "Stream", "Block Size", "Grid Size",    "Device",    "CC"};

Cells operator+(Cells first, const Cells& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Cells launch(int id) {
  return {std::to_string(id), "77",        "app", "127.0.0.1", signature, "1", "7",
          "(128, 2, 1)",      "(5, 3, 1)", "0",   "9.0"};
}

const std::string header = line(leading + Cells{"Section Name", "Metric Name", "Metric Unit",
                                                "Metric Value", "Rule Name", "Rule Description"});

std::string row(int id, const std::string& metric, const std::string& unit,
                const std::string& value,
                const std::string& section = "GPU Speed Of Light Throughput") {
  return line(launch(id) + Cells{section, metric, unit, value});
}

/// Two launches: one of 1 ms at 20% of the peak, and one of 3 ms at 60%.
const std::string two_launches = header + row(0, "Duration", "us", "1,000.00") +
                                 row(0, "Compute (SM) Throughput", "%", "20.00") +
                                 row(1, "Duration", "ms", "3") +
                                 row(1, "Compute (SM) Throughput", "%", "60.00");

akin::Profile load(const std::string& text) {
  Scratch scratch;
  return akin::load_any(scratch.write("export.csv", text));
}

double feature(const akin::Profile& profile, const std::string& name) {
  return akin::features(profile.kernels().front()).at(name);
}

void check_two_launches(const std::string& text) {
  CAPTURE(text);
  const akin::Profile profile = load(text);
  REQUIRE(profile.kernels().size() == 1);
  CHECK(profile[signature].calls == 2);
  CHECK(profile[signature].seconds == Approx(0.004));
  CHECK(feature(profile, "gpu_sol.compute") == Approx(0.5));
}

TEST_CASE("The launches of a kernel combine by their time", "[ncu]") {
  check_two_launches(two_launches);
  const akin::Profile profile = load(two_launches);
  const akin::Counts counts = profile[signature].counts();
  CHECK(counts.at("gpu.launches") == 2);
  CHECK(counts.at("gpu.blocks") == 2 * 15);
  CHECK(counts.at("gpu.threads") == 2 * 15 * 256);
  CHECK(profile[signature].call_times.longest == Approx(0.003));
  CHECK(profile.runs().front().origin.metadata.at("gpu.capability") == "9.0");
}

TEST_CASE("What surrounds ncu's table changes nothing", "[ncu]") {
  const std::string rule = line(launch(1) + Cells{"SpeedOfLight", "", "", "", "SOL", "Too small."});
  const std::string inner = line({"GPU ID", "GPU Name", "NUMA", "CPUs", "Memory"}) +
                            line({"0", "Quadro P620", "0", "0-15", "0"});
  check_two_launches("==PROF== Connected\n3,\"quoted\n1,2,3,4,5,6\nno line break" + two_launches +
                     rule + inner + "7,8,9,10,11,12\nPASSED\n==PROF== Disconnected\n");
  check_two_launches("\xEF\xBB\xBF" + replaced(two_launches, "\n", "\r\n\r\n"));
  check_two_launches(replaced(two_launches, R"(",")", R"(";")"));
  check_two_launches(replaced(replaced(two_launches, "1,000.00", "1.000,00"), "0.00", "0,00"));
  check_two_launches(replaced(two_launches, "1,000.00", "1'000.00"));
}

TEST_CASE("The form of 2020 has other columns and labels", "[ncu]") {
  const auto old_row = [](const char* id, const char* metric, const char* unit, const char* value) {
    return line({id, "77", "app", "127.0.0.1", signature, "2020-Jul-01 10:00:00", "1", "7",
                 "GPU Speed Of Light", metric, unit, value});
  };
  check_two_launches(
      line({"ID", "Process ID", "Process Name", "Host Name", "Kernel Name", "Kernel Time",
            "Context", "Stream", "Section Name", "Metric Name", "Metric Unit", "Metric Value"}) +
      old_row("0", "Duration", "nsecond", "1,000,000") + old_row("0", "SM [%]", "%", "20") +
      old_row("1", "Duration", "msecond", "3") + old_row("1", "SM [%]", "%", "60"));
}

TEST_CASE("The wide form has a row of units", "[ncu]") {
  const std::string text =
      line(leading + Cells{"device__attribute_display_name", "gpu__time_duration.sum",
                           "sm__throughput.avg.pct_of_peak_sustained_elapsed"}) +
      line(Cells(leading.size()) + Cells{"", "us", "%"}) +
      line(launch(0) + Cells{"NVIDIA H100", "1,000", "20.00"}) +
      line(launch(1) + Cells{"NVIDIA H100", "3,000", "60.00"});
  check_two_launches(text);
  check_two_launches(replaced(text, "\n\"1\"", "\n\"1.0\""));
  check_two_launches(replaced(text, "gpu__time_duration.sum", "Gpu Time Duration.Sum"));
  CHECK(load(text).runs().front().origin.machine == "NVIDIA H100");
}

TEST_CASE("A missing value dilutes nothing, and a label counts only in its section", "[ncu]") {
  const akin::Profile profile = load(
      two_launches + row(0, "DRAM Throughput", "%", "n/a") + row(1, "DRAM Throughput", "%", "80") +
      row(1, "Memory Throughput", "Gbyte/s", "900", "Memory Workload Analysis") +
      row(1, "Memory Throughput", "%", "70"));
  CHECK(feature(profile, "gpu_sol.dram") == Approx(0.8));
  CHECK(feature(profile, "gpu_sol.memory") == Approx(0.7));
  CHECK(akin::features(profile[signature]).count("gpu_sol.l1") == 0);
}

TEST_CASE("Metrics that were asked for by name give the intensities", "[ncu]") {
  std::string text = header;
  const auto add = [&](const std::string& metric, const char* unit, const char* value) {
    text += row(0, metric + ".sum", unit, value, "Command line profiler metrics");
  };
  add("gpu__time_duration", "ns", "100");
  add("smsp__inst_executed", "inst", "4,000");
  add("smsp__thread_inst_executed", "inst", "96,000");
  add("sm__sass_thread_inst_executed", "inst", "64,000");
  add("lts__t_bytes", "Kbyte", "32");
  add("dram__bytes_read", "Kbyte", "6.4");
  add("dram__bytes_write", "byte", "1,600");
  const auto without_l1 = akin::features(load(text)[signature]);
  CHECK(without_l1.count("gpu_traffic.l1_intensity") == 0);
  CHECK(without_l1.at("gpu_traffic.dram_intensity") == Approx(16));

  add("l1tex__t_sectors", "sector", "8,000");
  add("l1tex__t_sectors_pipe_lsu_mem_global_op_ld", "sector", "500");
  add("l1tex__t_sectors_pipe_lsu_mem_global_op_st", "sector", "100");
  add("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld", "", "70");
  add("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st", "", "30");
  add("lts__t_sectors_op_read", "sector", "300");
  add("lts__t_sectors_op_write", "sector", "100");
  add("lts__t_sectors_op_atom", "sector", "30");
  add("lts__t_sectors_op_red", "sector", "20");
  const akin::Profile profile = load(text);
  const akin::Counts expected{
      {"gpu_traffic.l1_intensity", 0.5},        {"gpu_traffic.l2_intensity", 4},
      {"gpu_traffic.dram_intensity", 16},       {"gpu_traffic.issue_rate", 40},
      {"gpu_traffic.thread_utilisation", 0.75}, {"gpu_roofline.l1_intensity", 2},
      {"gpu_roofline.l2_intensity", 4},         {"gpu_roofline.dram_intensity", 8},
      {"gpu_roofline.issue_rate", 20},          {"gpu_roofline.thread_utilisation", 0.5}};
  for (const auto& entry : expected) CHECK(feature(profile, entry.first) == Approx(entry.second));
}

TEST_CASE("Exports that were put into one file keep their launches apart", "[ncu]") {
  const akin::Profile profile = load(two_launches + "==ERROR== LaunchFailed\n" + two_launches);
  CHECK(profile[signature].calls == 4);
  CHECK(made_up::codes(profile.warnings()) == made_up::Names{"profiler_error"});
}

TEST_CASE("A bad export is refused with its cause", "[ncu]") {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_WITH(load(text), Says("export.csv") && Says(cause));
  };
  refuses(header, "has no launches");
  refuses("==PROF== Connected\n", "without --csv");
  refuses("==ERROR== ERR_NVGPUCTRPERM - no permission\n", "reported: ERR_NVGPUCTRPERM");
  refuses(two_launches.substr(0, two_launches.size() - 4), "line 5: the row is cut off");
  refuses(header + "0,77,app,host,kernel,\"1\n", "line 2: the row is cut off");
  refuses(replaced(two_launches, "\"ms\"", "\"cycle\""), "line 4: 'cycle' is no unit");
  refuses(replaced(two_launches, "60.00", "-60.00"), "'-60.00' is no valid value");
  refuses(replaced(two_launches, "60.00", "60,00"), "different decimal marks");
  refuses(line({"Process ID", "Kernel Name", "Invocations"}), "--print-summary");
  refuses(std::string{"NVR\0", 4}, "ncu --import");
}

TEST_CASE("The public exports load", "[ncu][data]") {
  SKIP_UNLESS(has_data("ncu"), "the Nsight Compute exports");
  const auto read = [](const char* name) { return akin::load_any(data_file("ncu/") + name); };
  const akin::Profile third = read("dsocr/kernel_0003.csv");
  CHECK(third.kernels().front().seconds == Approx(23.42e-6));
  CHECK(feature(third, "gpu_sol.compute") == Approx(0.4149));
  CHECK(feature(third, "gpu_sol.dram") == Approx(0.0813));
  CHECK(feature(read("copy_blocked.csv"), "gpu_sol.memory") == Approx(0.618).margin(0.001));
  CHECK(read("body_item_label.csv").kernels().size() == 1);
  CHECK(read("cudnn_na_values.csv")["volta_sgemm_128x32_nn"].calls == 3);
  const akin::Profile named = read("hypertensor_delta0_grc_k1024_rep2.csv");
  double launches = 0;
  for (const akin::Kernel& kernel : named.kernels()) launches += kernel.calls;
  CHECK(named.kernels().size() == 5);
  CHECK(launches == 200);
  CHECK_THROWS_WITH(read("dsocr_author_labels.csv"), Says("no column of numbers"));

  std::vector<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator{data_file("ncu/dsocr")}) {
    files.push_back(file.path());
  }
  const akin::Clustering kinds = akin::cluster(akin::load_any(files));
  CHECK(kinds.labels.size() == 20);
  CHECK(kinds.sets == made_up::Names{"gpu_sol"});
}

TEST_CASE("On Hopper, bulk copies and the tensor cores' reads are L1 traffic", "[ncu]") {
  const akin::Profile profile = akin::load_any(AKIN_TESTS "/readings/h200-gemm.ncu.csv");
  const auto features = akin::features(profile["nvjet_sm90_hsh_256x128_64x4_1x2_h_bz_coopA_TNT"]);
  const double bulk_sectors = 50'331'648 + 1'048'576;
  CHECK(features.at("gpu_traffic.l1_intensity") == Approx(16'575'651 / (380 + bulk_sectors)));
  const double wavefronts = 25'165'824 + 1'050'812 + 627'285;
  CHECK(features.at("gpu_roofline.l1_intensity") ==
        Approx(530'983'704.0 / 32 / (bulk_sectors + 4 * wavefronts)));
}

}  // namespace ncu_test
