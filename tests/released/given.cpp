#include "given.hpp"

#include <array>
#include <ctime>
#include <fstream>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/io/load_any.hpp>
#include <akin/similarity.hpp>

namespace given {
namespace {

constexpr std::array<std::pair<const char*, double>, kernel_count> memory_shares{
    {{"ltimes", 0.7},
     {"lplustimes", 0.69},
     {"triad", 0.72},
     {"sort", 0.1},
     {"search", 0.12},
     {"hash", 0.08}}};

/// Counts of the set `topdown`, for a kernel that waits for memory for that share.
std::vector<std::pair<std::string, double>> counts_for(double memory_share) {
  std::vector<std::pair<std::string, double>> counts;
  for (const auto& [name, share] : {std::pair{"topdown.memory_bound", memory_share},
                                    {"topdown.retiring", 0.85 - memory_share},
                                    {"topdown.core_bound", 0.05},
                                    {"topdown.bad_speculation", 0.05},
                                    {"topdown.frontend_bound", 0.05}}) {
    counts.emplace_back(name, share);
    counts.emplace_back(std::string{name} + ".weight", 1);
  }
  return counts;
}

akin::Run made_up_run(double seconds_each) {
  akin::Run run;
  for (const auto& [name, share] : memory_shares) {
    akin::Kernel& kernel = run.kernels.emplace_back();
    kernel.name = name;
    kernel.calls = 100;
    kernel.seconds = kernel.inclusive_seconds = seconds_each;
    kernel.batches = {{100, seconds_each, {}}};
    for (const auto& [count, amount] : counts_for(share)) kernel.batches[0].counts[count] = amount;
  }
  return run;
}

double running_share = memory_shares[0].second;

class MadeUpProbe final : public akin::Probe {
 public:
  explicit MadeUpProbe(std::vector<akin::Counter> counters) : counters_{std::move(counters)} {}

  void on_edge(const akin::Edge& edge) override {
    const auto counts = counts_for(running_share);
    for (std::size_t i = 0; i < counts.size(); ++i) edge.from.add(counters_[i], counts[i].second);
  }

 private:
  std::vector<akin::Counter> counters_;
};

class MadeUpBackend final : public akin::Backend {
 public:
  [[nodiscard]] std::string name() const override { return "made_up"; }
  std::string start(akin::Counters& counters) override {
    for (const auto& count : counts_for(0)) counters_.push_back(counters.declare(count.first));
    return "made-up counts";
  }
  std::unique_ptr<akin::Probe> attach() override {
    return std::make_unique<MadeUpProbe>(counters_);
  }

 private:
  std::vector<akin::Counter> counters_;
};

}  // namespace

akin::Profile profile(double seconds_each) { return akin::Profile{{made_up_run(seconds_each)}}; }

akin::Kernel sampled_kernel(const char* variant) {
  return akin::load_any(AKIN_TESTS "/formats/version1.akin.json")
      .where({{"variant", variant}})["triad"];
}

akin::Profile sweep() {
  std::vector<akin::Run> runs;
  for (const char* size : {"10000", "100000", "1000000"}) {
    runs.emplace_back(made_up_run(1)).labels["size"] = size;
  }
  return akin::Profile{runs};
}

akin::Profile gpu_profile() {
  const akin::Run measured = akin::load_any(AKIN_TESTS "/readings/h200-gemm.ncu.csv").runs().at(0);
  akin::Run run = measured;
  run.kernels.clear();
  for (const auto& [name, share] : memory_shares) {
    run.kernels.emplace_back(measured.kernels.at(share > 0.5 ? 0 : 1)).name = name;
  }
  run.kernels[0].name = "ltimes_kernel";
  return akin::Profile{{run}};
}

void run_kernels() {
  akin::add_backend(std::make_unique<MadeUpBackend>());
  akin::select_backends("made_up");
  for (const auto& [name, share] : memory_shares) {
    running_share = share;
    AKIN_SCOPE(name);
    for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 20;)
      continue;
  }
  running_share = memory_shares[0].second;
}

std::size_t calls_of(const std::string& kernel) { return akin::snapshot()[kernel].calls; }

void write_timings() {
  const char* header =
      "Benchmark Problem,Paradigm,Hardware,Problem Size,Wall Clock Time,Time Unit\n";
  std::ofstream{"a.csv"} << header << "P,Kokkos,A,20,1,ms\nP,OpenMP,A,20,2,ms\n";
  std::ofstream{"b.csv"} << header << "P,Kokkos,B,20,3,ms\nP,OpenMP,B,20,2,ms\n";
}

std::string text_of(const std::string& path) {
  std::ifstream file{path};
  return {std::istreambuf_iterator<char>{file}, {}};
}

}  // namespace given
