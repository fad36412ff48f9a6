// The contract between the collector and a user's back end.
#include <chrono>
#include <csignal>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include <akin/collect/backend.hpp>
#include <akin/collect/machine.hpp>
#include <akin/detail/collect/builtin_backend.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/io/json_profile.hpp>

#include "live.hpp"
#include "support/shell.hpp"

namespace {

using Events = std::vector<std::string>;

/// Does whatever a test puts in its members.
struct Scripted final : akin::Backend {
  struct ScriptedProbe final : akin::Probe {
    explicit ScriptedProbe(Scripted& owner) : backend{owner} { backend.note("attach"); }
    ~ScriptedProbe() override { backend.events.emplace_back("detach"); }
    ScriptedProbe(const ScriptedProbe&) = delete;
    ScriptedProbe& operator=(const ScriptedProbe&) = delete;

    void on_edge(const akin::Edge& edge) override {
      backend.note(edge.opening ? "open" : "close");
      backend.at_edge(edge);
    }
    Scripted& backend;
  };

  static Scripted& add(std::string_view name = "scripted") {
    auto backend = std::make_unique<Scripted>();
    backend->own_name = name;
    Scripted& added = *backend;
    akin::add_backend(std::move(backend));
    return added;
  }

  [[nodiscard]] std::string name() const override { return own_name; }
  std::string start(akin::Counters& counters) override {
    counter = counters.declare(own_name + ".count");
    for (const akin::FeatureSet& set : sets) counters.define(set);
    note("start");
    return "as scripted";
  }
  std::unique_ptr<akin::Probe> attach() override { return std::make_unique<ScriptedProbe>(*this); }
  void flush() override {
    note("flush");
    for (const akin::Account& account : std::exchange(late, {})) account.add(counter, 1);
  }
  void forked() override { note("forked"); }

  void note(const std::string& event) {
    events.push_back(event);
    if (event == fails_at) throw std::runtime_error{"scripted to fail at " + event};
  }

  std::string own_name;
  std::string fails_at;
  std::vector<akin::FeatureSet> sets;
  akin::Counter counter{};
  std::function<void(const akin::Edge&)> at_edge = [](const akin::Edge&) {};
  std::vector<akin::Account> late;
  Events events;
};

/// Adds a back end whose set has one feature: the calls of a kernel, per declared byte.
Scripted& add_defining(const std::string& name) {
  Scripted& backend = Scripted::add(name);
  backend.sets.emplace_back(name).add(name + ".count", "work.bytes").with_label("\"calls\"");
  backend.at_edge = [&backend](const akin::Edge& edge) {
    if (edge.opening) edge.to.add(backend.counter, 1);
  };
  return backend;
}

void run_two_kernels() {
  { AKIN_SCOPE("small", akin::Work{0, 2}); }
  { AKIN_SCOPE("large", akin::Work{0, 4}); }
}

double distance_by(const std::string& set, const akin::Profile& profile) {
  return akin::distance(profile["small"], profile["large"], {set});
}

}  // namespace

TEST_CASE("A back end starts at the first scope, and has a probe for each thread", "[backend]") {
  const Scripted& backend = Scripted::add();
  CHECK(backend.events.empty());
  std::thread{[] { AKIN_SCOPE("kernel"); }}.join();
  { AKIN_SCOPE("kernel"); }
  CHECK(backend.events ==
        Events{"start", "attach", "open", "close", "detach", "attach", "open", "close"});
  CHECK(status_of("scripted").available);
  CHECK(status_of("scripted").reason == "as scripted");
}

TEST_CASE("Counts that are read at edges go to the innermost scope", "[backend]") {
  Scripted& backend = Scripted::add();
  double unread = 0;
  backend.at_edge = [&](const akin::Edge& edge) {
    edge.from.add(backend.counter, std::exchange(unread, 0));
  };
  unread += 1000;
  {
    AKIN_SCOPE("outer");
    unread += 1;
    {
      AKIN_SCOPE("inner");
      unread += 10;
    }
    unread += 100;
  }
  CHECK(count_of(akin::snapshot()["outer"], "scripted.count") == 101);
  CHECK(count_of(akin::snapshot()["inner"], "scripted.count") == 10);
}

TEST_CASE("A result that arrives late reaches its kernel, and no other gets a zero", "[backend]") {
  Scripted& backend = Scripted::add();
  { AKIN_SCOPE("without results"); }
  backend.at_edge = [&](const akin::Edge& edge) {
    if (edge.opening) backend.late.push_back(edge.to);
  };
  std::thread{[] {
    for (int i = 0; i < 3; ++i) AKIN_SCOPE("launch");
  }}.join();
  const akin::Profile profile = akin::snapshot();
  CHECK(count_of(profile["launch"], "scripted.count") == 3);
  CHECK(profile["without results"].counts().count("scripted.count") == 0);
}

TEST_CASE("A failing back end costs its own counts and nothing more", "[backend]") {
  const std::vector<std::string> steps{"start", "attach", "open", "close", "flush"};
  const auto add_counting = [](const std::string& name) {
    Scripted& backend = Scripted::add(name);
    backend.fails_at = name;
    backend.at_edge = [&backend](const akin::Edge& edge) { edge.to.add(backend.counter, 1); };
  };
  for (const std::string& step : steps) add_counting(step);
  add_counting("sound");
  for (int i = 0; i < 2; ++i) AKIN_SCOPE("kernel");

  const akin::Kernel kernel = akin::snapshot()["kernel"];
  CHECK(kernel.calls == 2);
  CHECK(count_of(kernel, "sound.count") == 2);
  for (const std::string& step : steps) {
    CHECK(kernel.counts().count(step + ".count") == 0);
    CHECK_FALSE(status_of(step).available);
    CHECK(status_of(step).reason == "scripted to fail at " + step);
  }
}

TEST_CASE("Only the selected back ends start", "[backend]") {
  const Scripted& wanted = Scripted::add("wanted");
  const Scripted& unwanted = Scripted::add("unwanted");
  akin::select_backends(" timer, wanted ");
  { AKIN_SCOPE("kernel"); }
  CHECK(wanted.events.at(0) == "start");
  CHECK(unwanted.events.empty());
  CHECK_THAT(status_of("sampler").reason, Says("not selected"));
}

TEST_CASE("Back ends are added once, and before the first scope", "[backend]") {
  CHECK_THROWS_WITH(Scripted::add("timer"), Says("already a back end named 'timer'"));
  CHECK_THROWS_WITH(akin::add_backend(nullptr), Says("null"));
  { AKIN_SCOPE("kernel"); }
  CHECK_THROWS_WITH(Scripted::add(), Says("before the first scope"));
  CHECK_THROWS_WITH(akin::select_backends("timer"), Says("before the first scope"));
}

TEST_CASE("A back end's own scopes are ignored", "[backend]") {
  Scripted::add().at_edge = [](const akin::Edge&) { AKIN_SCOPE("inside the back end"); };
  { AKIN_SCOPE("kernel"); }
  CHECK(akin::snapshot().kernels().size() == 1);
}

TEST_CASE("A forked child gets a new probe, and leaves its parent's alone", "[backend]") {
  Scripted& backend = Scripted::add();
  { AKIN_SCOPE("kernel"); }
  backend.events.clear();
  CHECK(outcome_in_child([&] {
          { const akin::Scope scope{"kernel"}; }
          return backend.events == Events{"forked", "attach", "open", "close"};
        }) == 0);
}

TEST_CASE("A back end's set reaches a snapshot, AKIN_OUTPUT and a checkpoint", "[backend]") {
  // The case runs itself again as the program that is profiled, which ends as this variable says.
  if (const char* ending = std::getenv("BACKEND_TEST_ENDING")) {
    add_defining("own");
    run_two_kernels();
    REQUIRE(distance_by("own", akin::snapshot()) == 0.25);
    if (std::string_view{ending} == "exit") return;
    for (int i = 0; i < 1000 && !std::filesystem::exists("kill"); ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    std::raise(SIGKILL);
  }
  const Scratch scratch;
  for (const std::string ending : {"exit", "kill"}) {
    const Outcome outcome =
        run_in(scratch,
               fmt::format("BACKEND_TEST_ENDING={0} AKIN_OUTPUT={0} {1} '*set reaches a snapshot*'",
                           ending, for_shell(std::filesystem::read_symlink("/proc/self/exe"))));
    CAPTURE(ending, outcome.output, outcome.errors);
    CHECK((outcome.exit_code == 0) == (ending == "exit"));
    const akin::Profile profile = akin::load(scratch.path(ending));
    CHECK(warns_of(profile, "partial_run") == (ending == "kill"));
    CHECK(distance_by("own", profile) == 0.25);
    CHECK(profile.runs()[0].origin.feature_sets.at(0).features.at(0).label == "\"calls\"");
  }
}

TEST_CASE("A faulty set or a later failure costs one back end, and says why", "[backend]") {
  const Scripted& sound = add_defining("sound");
  add_defining("heavy").sets[0].features[0].weight = -1;
  add_defining("misspelt").sets[0].features[0].per = "misspelt.total";
  add_defining("namesake").sets = sound.sets;
  add_defining("late").fails_at = "flush";
  run_two_kernels();
  { AKIN_SCOPE("without work"); }

  const akin::Profile profile = akin::snapshot();
  CHECK(distance_by("sound", profile) == 0.25);
  CHECK_THAT(status_of("heavy").reason, Says("'heavy.count' has weight = -1"));
  CHECK_THAT(status_of("misspelt").reason, Says("'misspelt.total', which is not declared"));
  CHECK_THAT(status_of("namesake").reason, Says("'sound' is defined twice"));
  CHECK_THROWS_WITH(distance_by("late", profile), Says("scripted to fail at flush"));
  CHECK_THROWS_WITH(akin::distance(profile["small"], profile["without work"], {"sound"}),
                    Says("it has no work.bytes"));
}

TEST_CASE("A back end's variables are read at the first scope, and not again", "[backend]") {
  struct Configured final : akin::detail::BuiltinBackend {
    using BuiltinBackend::settings;
    [[nodiscard]] std::string name() const override { return "configured"; }
    std::string start(akin::Counters& /*counters*/) override { return settings().gpu_wait; }
    std::unique_ptr<akin::Probe> attach() override { return nullptr; }
  };
  auto added = std::make_unique<Configured>();
  const Configured& backend = *added;
  akin::add_backend(std::move(added));
  akin::select_backends("configured");
  setenv("AKIN_GPU_WAIT", "before", 1);
  { AKIN_SCOPE("first"); }
  CHECK(status_of("configured").reason == "before");

  setenv("AKIN_GPU_WAIT", "after", 1);
  const auto keeps_value = [&] {
    { AKIN_SCOPE("later"); }
    return backend.settings().gpu_wait == "before";
  };
  CHECK(outcome_in_child(keeps_value) == 0);
  std::thread{keeps_value}.join();
  CHECK(keeps_value());
}

TEST_CASE("machine_name is the machine that a profile records", "[backend]") {
  { AKIN_SCOPE("kernel"); }
  CHECK_FALSE(akin::machine_name().empty());
  CHECK(akin::machine_name() == akin::snapshot().runs().at(0).origin.machine);
}

TEST_CASE("can_measure_like needs a back end for one of the profile's sets", "[backend]") {
  akin::Kernel kernel;
  kernel.name = "triad";
  kernel.calls = kernel.seconds = kernel.inclusive_seconds = 1;
  akin::Run run;
  run.kernels = {kernel};
  CHECK_FALSE(akin::can_measure_like(akin::Profile{{run}}, {"topdown", "sampler"}));

  run.kernels[0].batches = {{1, 1, {{"topdown.retiring", 0.5}, {"topdown.retiring.weight", 1}}}};
  const akin::Profile profile{{run}};
  CHECK(akin::can_measure_like(profile, {"timer", "topdown"}));
  CHECK_FALSE(akin::can_measure_like(profile, {"sampler", "papi"}));
  CHECK_FALSE(akin::can_measure_like(profile, {}));
}
