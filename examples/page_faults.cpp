// A back end of one's own, with a feature set that compares kernels by their page faults.
#include <fmt/format.h>
#include <sys/resource.h>

#include <akin/collect/backend.hpp>
#include <akin/similarity.hpp>

struct FaultProbe : akin::Probe {
  explicit FaultProbe(akin::Counter counter) : faults{counter} {}
  void on_edge(const akin::Edge& edge) override {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    edge.from.add(faults, static_cast<double>(usage.ru_minflt - at_last_edge));
    at_last_edge = usage.ru_minflt;
  }
  akin::Counter faults;
  long at_last_edge = 0;
};

struct FaultBackend : akin::Backend {
  [[nodiscard]] std::string name() const override { return "faults"; }
  std::string start(akin::Counters& counters) override {
    faults = counters.declare("faults.minor");
    akin::FeatureSet set{"faults"};
    akin::Feature& rate = set.add("faults.minor", "work.bytes").with_label("page faults per byte");
    rate.with_most(1.0 / 4096).with_knee(0.01).with_weight(1).depending_on_cpu();
    counters.define(set);
    return "from getrusage";
  }
  std::unique_ptr<akin::Probe> attach() override { return std::make_unique<FaultProbe>(faults); }
  akin::Counter faults{};
};

int main() try {
  akin::add_backend(std::make_unique<FaultBackend>());
  std::vector<char> memory;
  for (const char* kernel : {"first touch", "second touch"}) {
    AKIN_SCOPE(kernel, akin::Work{0, 40'000'000});
    memory.assign(40'000'000, 1);
  }
  const akin::Profile run = akin::snapshot();
  const double similarity = akin::similarity(run["first touch"], run["second touch"], {"faults"});
  fmt::print("similarity by page faults: {:.2f}\n", similarity);
} catch (const std::exception& error) {
  std::fprintf(stderr, "page_faults: %s\n", error.what());
  return 1;
}
