// The checks that need a GPU. tools/gpu-checks runs them, and so does `ctest -L gpu -V`. They find
// their programs on the PATH, and leave their readings in the working folder.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <regex>
#include <sstream>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/features.hpp>
#include <akin/similarity.hpp>

#include "support/shell.hpp"
#include "support/skip.hpp"

namespace gpu_check {

namespace gpu = akin::detail::gpu;

const std::map<std::string, std::string> twins{
    {"triad", "squared_difference"},       {"squared_difference", "triad"},
    {"geometric_series", "quadratic_map"}, {"quadratic_map", "geometric_series"},
    {"strided_copy", "hashed_gather"},     {"hashed_gather", "strided_copy"}};

const std::string load = "gpu_load";

std::string output_of(const std::string& command) {
  const Outcome outcome = run_in(Scratch{}, command);
  INFO(command << '\n' << outcome.output << outcome.errors);
  REQUIRE(outcome.exit_code == 0);
  return outcome.output;
}

std::string reading(const std::string& name) { return std::filesystem::absolute(name); }

akin::Profile profile_with(const std::string& sets) {
  const std::string file = reading(replaced(sets, ",", "-") + ".json");
  output_of("AKIN_GPU_FEATURES=" + sets + " AKIN_OUTPUT=" + for_shell(file) + " " + load);
  return akin::load_any(file);
}

/// Any other refusal may be a fault of akin's, and so is no reason to skip.
bool has_gpu() {
  const std::string line = output_of("akin doctor | grep ^cupti");
  return !std::regex_search(line, std::regex{"no NVIDIA driver|finds no GPU"});
}

#define NEEDS_GPU() SKIP_IF(!has_gpu(), "needs a GPU")

TEST_CASE("On a GPU, doctor's checks pass", "[gpu][doctor]") {
  NEEDS_GPU();
  fmt::print("{}", output_of("akin doctor --check --require cupti -o " +
                             for_shell(reading("checks.json"))));
}

TEST_CASE("On a GPU, each kernel's twin ranks first", "[gpu][twins]") {
  NEEDS_GPU();
  fmt::print("{}", output_of("cuda_twins"));
  for (const char* sets : {"gpu_traffic", "gpu_roofline,gpu_sol"}) {
    const akin::Profile profile = profile_with(sets);
    for (const auto& [name, twin] : twins) {
      const double to_twin = akin::similarity(profile[name], profile[twin]);
      double to_others = 0;
      for (const akin::Kernel& other : profile.kernels()) {
        if (other.name == name || other.name == twin) continue;
        to_others = std::max(to_others, akin::similarity(profile[name], other));
      }
      fmt::print("{}: {} has {:.3f} with its twin, and {:.3f} next\n", sets, name, to_twin,
                 to_others);
      CHECK(to_twin > to_others);
    }
  }
}

TEST_CASE("On a GPU, every launch is timed, and replay adds no time", "[gpu][times]") {
  NEEDS_GPU();
  const akin::Profile timed = profile_with("none");
  const akin::Profile replayed = profile_with("gpu_roofline,gpu_sol");
  for (const auto& entry : twins) {
    const akin::Counts plain = timed[entry.first].counts();
    const akin::Counts counted = replayed[entry.first].counts();
    CAPTURE(entry.first);
    CHECK(plain.at("gpu.launches") == 90);
    CHECK(counted.at("gpu.launches") == 90);
    CHECK(counted.at("gpu.threads") == 90.0 * (1U << 26U));
    CHECK(counted.at("gpu.seconds") == Approx(plain.at("gpu.seconds")).epsilon(0.1));
    CHECK(counted.at("gpu.covered_seconds") == Approx(counted.at("gpu.seconds")));
    // Beyond the kernel's own time, the host waits only for the kernels that came before it.
    CHECK(replayed[entry.first].seconds < timed[entry.first].seconds + plain.at("gpu.seconds"));
  }
}

double per_launch(const akin::Kernel& kernel, const std::string& metric) {
  const std::string count = gpu::metric_count(metric);
  return kernel.counts().at(count) / kernel.counts().at(count + ".launches");
}

TEST_CASE("On a GPU, the counts are within 5% of ncu's", "[gpu][ncu]") {
  NEEDS_GPU();
  SKIP_IF(run_in(Scratch{}, "command -v ncu").exit_code != 0, "needs ncu on the PATH");
  std::vector<std::string> metrics = gpu::metrics_of({"gpu_traffic"});
  metrics.erase(std::remove_if(metrics.begin(), metrics.end(), gpu::is_chip_specific),
                metrics.end());
  // Left to itself, ncu would empty the caches and slow the clocks.
  output_of(fmt::format(
      "ncu --csv --page raw --print-units base --cache-control none --clock-control none "
      "--launch-count 18 --metrics {} {} >{}",
      akin::detail::joined(metrics, ","), load, for_shell(reading("ncu.csv"))));
  const akin::Profile theirs = akin::load_any(reading("ncu.csv"));
  const akin::Profile ours = profile_with("gpu_traffic");
  REQUIRE(theirs.kernels().size() == twins.size());
  for (const akin::Kernel& kernel : theirs.kernels()) {
    const std::string name = kernel.name.substr(0, kernel.name.find('('));
    for (const std::string& metric : metrics) {
      const double difference = per_launch(ours[name], metric) / per_launch(kernel, metric) - 1;
      fmt::print("{:<20}{:<34}{:+7.2f}%\n", name, metric, 100 * difference);
      if (metric != gpu::duration) CHECK(std::abs(difference) <= 0.05);
    }
  }
}

TEST_CASE("On a GPU, Kokkos's kernels and fills are timed without a fence", "[gpu][kokkos]") {
  NEEDS_GPU();
  SKIP_IF(run_in(Scratch{}, "command -v kokkos_on_gpu").exit_code != 0,
          "needs a Kokkos that is built for CUDA; see tools/gpu-checks");
  const std::string file = reading("kokkos.json");
  double by_kokkos = 0;
  std::istringstream{
      output_of("akin run --json -o " + for_shell(file) + " -- kokkos_on_gpu 2>&1 >/dev/null")} >>
      by_kokkos;
  fmt::print("{}Kokkos's own timer has {:.3g} s for a triad\n",
             output_of("akin show " + for_shell(file)), by_kokkos);
  const akin::Profile profile = akin::load_any(file);
  const akin::Counts triad = profile["triad"].counts();
  CHECK(triad.at("gpu.launches") == 50);
  CHECK(triad.at("gpu.seconds") / 50 == Approx(by_kokkos).epsilon(0.1));
  CHECK(akin::features(profile["triad"]).count("gpu_traffic.dram_intensity") == 1);
  CHECK(profile["sum"].counts().at("gpu.launches") == 1);
  const auto is_timed_fill = [](const akin::Kernel& kernel) {
    return kernel.name.find("initialization") != std::string::npos &&
           akin::detail::count_or_zero(kernel.counts(), "gpu.copy_seconds") > 1e-5;
  };
  CHECK(std::count_if(profile.kernels().begin(), profile.kernels().end(), is_timed_fill) == 3);
}

TEST_CASE("On a GPU, the overhead is measured", "[gpu][overhead]") {
  NEEDS_GPU();
  fmt::print("{:<40}{:>18}{:>16}{:>16}\n", "least of 3 runs", "first 10 rounds", "later round",
             "small launch");
  for (const char* setting :
       {"AKIN_BACKEND=off", "AKIN_GPU_FEATURES=none", "AKIN_GPU_FEATURES=gpu_traffic",
        "AKIN_GPU_FEATURES=gpu_roofline,gpu_sol"}) {
    std::array<double, 3> least{};
    for (int run = 0; run < 3; ++run) {
      std::istringstream times{output_of(fmt::format("{} {} launches", setting, load))};
      for (double& best : least) {
        double seconds = 0;
        times >> seconds;
        REQUIRE(seconds > 0);
        best = run == 0 ? seconds : std::min(best, seconds);
      }
    }
    fmt::print("{:<40}{:15.1f} ms{:13.3f} ms{:13.2f} us\n", setting, 1e3 * least[0], 1e3 * least[1],
               1e6 * least[2]);
  }
}

}  // namespace gpu_check
