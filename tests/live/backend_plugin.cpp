// A plugin that adds a back end to its host's collector, which still uses it after `dlclose`.
#include <memory>
#include <string>

#include <akin/collect/backend.hpp>

namespace {

struct EdgeCounter : akin::Probe {
  explicit EdgeCounter(akin::Counter counter) : edges{counter} {}
  void on_edge(const akin::Edge& edge) override { edge.from.add(edges, 1); }
  akin::Counter edges;
};

struct PluginBackend : akin::Backend {
  [[nodiscard]] std::string name() const override { return "plugin"; }
  std::string start(akin::Counters& counters) override {
    edges = counters.declare("plugin.edges");
    return "from a plugin";
  }
  std::unique_ptr<akin::Probe> attach() override { return std::make_unique<EdgeCounter>(edges); }
  akin::Counter edges{};
};

}  // namespace

extern "C" [[gnu::visibility("default")]] void run_plugin() {
  akin::add_backend(std::make_unique<PluginBackend>());
}
