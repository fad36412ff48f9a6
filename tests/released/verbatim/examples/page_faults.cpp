// A back end of one's own, which counts each kernel's page faults.
#include <sys/resource.h>

#include <memory>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/similarity.hpp>

class FaultProbe : public akin::Probe {
 public:
  explicit FaultProbe(akin::Counter faults) : faults_{faults} {}

  void on_edge(const akin::Edge& edge) override {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    const long since_last_edge = usage.ru_minflt - std::exchange(last_, usage.ru_minflt);
    edge.from.add(faults_, static_cast<double>(since_last_edge));
  }

 private:
  akin::Counter faults_;
  long last_ = 0;
};

class FaultBackend : public akin::Backend {
 public:
  [[nodiscard]] std::string name() const override { return "faults"; }
  std::string start(akin::Counters& counters) override {
    faults_ = counters.declare("faults.minor");
    return "from getrusage";
  }
  std::unique_ptr<akin::Probe> attach() override { return std::make_unique<FaultProbe>(faults_); }

 private:
  akin::Counter faults_{};
};

int main() try {
  akin::add_backend(std::make_unique<FaultBackend>());
  std::vector<char> memory;
  for (const char* kernel : {"first touch", "second touch"}) {
    AKIN_SCOPE(kernel);
    memory.assign(40'000'000, 1);
  }
  for (const akin::Kernel& kernel : akin::snapshot().kernels()) {
    fmt::print("{}: {:.0f} page faults\n", kernel.name, kernel.counts().at("faults.minor"));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "page_faults: %s\n", error.what());
  return 1;
}
