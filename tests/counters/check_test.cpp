// `akin doctor --check`: on this machine, on a simulated PMU, and on the readings of real machines.
#include <csignal>
#include <filesystem>

#include <akin/detail/counters/perf/topdown.hpp>
#include <akin/detail/features/estimates/readings.hpp>
#include <akin/detail/features/topdown/formula.hpp>
#include <akin/detail/support/read_file.hpp>
#include <akin/model/counts.hpp>
#include <akin/scope.hpp>

#include "check/checks.hpp"
#include "check/cpu_trials.hpp"
#include "made_up_machine.hpp"
#include "support/shell.hpp"

namespace made_up_machines {

using namespace akin::check;
using Names = std::vector<std::string>;

Names with(Result result, const std::vector<Check>& checks, const std::string& backend) {
  Names names;
  for (const Check& check : checks) {
    if (check.backend == backend && check.verdict.result == result) names.push_back(check.name);
  }
  return names;
}

/// A Skylake that runs each of the known kernels as a real one would.
class CheckedMachine : public Machine {
 public:
  CheckedMachine() {
    const auto load = [](double retired, double issued, double stalls, double memory_stalls) {
      return Rates{{0x3c, 1},     {0xc0, retired},     {0x2c2, retired},           {0x10e, issued},
                   {0xc5, 0.001}, {0x40004a3, stalls}, {0x140014a3, memory_stalls}};
    };
    loads = {{"chase", load(0.02, 0.02, 0.98, 0.97)},
             {"divides", load(0.3, 0.3, 0.8, 0)},
             {"branches", load(0.8, 2.6, 0.1, 0)},
             {"additions", load(3.6, 3.6, 0.01, 0)}};
  }

  /// The sampler is the real one.
  [[nodiscard]] std::vector<Check> checks(bool with_sampler = false) const {
    const auto simulate = [this](const std::string& kernel) {
      const akin::Scope scope{kernel};
      pmu->run(0.5, loads.at(kernel));
      return 0.5e9 * 3.6 / instructions_per_step;
    };
    std::vector<Trial> trials;
    for (const Trial& trial : cpu_trials(simulate)) {
      if (trial.name == "topdown") trials.push_back(trial);
    }
    for (const Trial& trial : cpu_trials()) {
      if (with_sampler && trial.name == "sampler") trials.push_back(trial);
    }
    const TrialSetup bench{[this] {
      auto backends = akin::detail::builtin_backends();
      backends.front() = std::make_unique<TopdownBackend>(pmu);
      return backends;
    }};
    return checks_of(parse_readings(text_of(take_readings(trials, bench))));
  }

  [[nodiscard]] Names failures() const { return with(Result::failed, checks(), "topdown"); }

  std::map<std::string, Rates> loads;
};

TEST_CASE_METHOD(CheckedMachine, "The checks pass on a sound PMU, beside the sampler's estimates") {
  const std::vector<Check> all = checks(true);
  INFO(text_of(all));
  CHECK(with(Result::failed, all, "topdown").empty());
  SKIP_IF(with(Result::passed, all, "sampler").empty(), "needs the sampler");
  CHECK(with(Result::passed, all, "topdown").size() == 5);
  CHECK_THAT(text_of(all),
             Says("chase: estimated.memory_bound") && Says("topdown.memory_bound 0.9"));
}

TEST_CASE_METHOD(CheckedMachine, "The checks fail on a PMU that miscounts") {
  SECTION("It counts half of everything, which leaves all shares as they are") {
    for (auto& load : loads) {
      for (auto& rate : load.second) rate.second /= 2;
    }
    CHECK(failures() == Names{"known instructions come back"});
  }
  SECTION("It misses the stalls on memory") {
    loads["chase"][0x140014a3] = 0;
    CHECK(failures() == Names{"a chase is memory bound"});
  }
  SECTION("It counts only what retires") {
    loads["branches"][0x10e] = 0.8;
    CHECK(failures() == Names{"random branches are mispredicted"});
  }
  SECTION("It is turned down at the start") {
    pmu->rates.clear();
    CHECK(failures() == Names{"the PMU counts sensibly"});
  }
}

TEST_CASE("A hang or a crash is a failure, and a hang ends its back end's trials") {
  const auto hangs = [] {
    pause();
    return akin::Counts{};
  };
  const auto crashes = [] {
    std::raise(SIGKILL);
    return akin::Counts{};
  };
  const Readings readings = take_readings({{"crash", "timer", {}, crashes},
                                           {"timer", "timer", {}, hangs},
                                           {"later", "timer", {}, hangs}},
                                          {akin::detail::builtin_backends, 2});
  CHECK_THAT(readings.at("crash").failure, Says("crashed"));
  CHECK(readings.count("later") == 0);
  const Verdict timer = checks_of(readings).front().verdict;
  CHECK(timer.result == Result::failed);
  CHECK_THAT(timer.detail, Says("hung"));
}

TEST_CASE("Readings name no folder but those of Linux") {
  CHECK(without_folders("no driver (/home/ada/lib/libcuda.so.1: bad); 3 GB/s; see /proc/sys/x") ==
        "no driver (libcuda.so.1: bad); 3 GB/s; see /proc/sys/x");
}

TEST_CASE("doctor --check judges this machine, and keeps readings that give the same verdicts") {
  const Scratch folder;
  const Outcome outcome =
      run_in(folder, "AKIN_LABELS=user=grace AKIN_BACKEND=off " + for_shell(AKIN_COMMAND) +
                         " doctor --check --json --require timer,papi -o readings.json");
  const std::string text = folder.read("readings.json");
  CHECK_THAT(text, !Says("grace"));
  const Readings readings = parse_readings(text);
  const std::vector<Check> checks = checks_of(readings, {"papi"});
  INFO(text_of(checks));
  CHECK(outcome.exit_code == (count_of(checks, Result::failed) > 0 ? 1 : 0));
  CHECK(with(Result::skipped, checks, "papi").empty());
  const auto printed = nlohmann::json::parse(outcome.output).at("checks");
  REQUIRE(printed.size() == checks.size());
  for (std::size_t i = 0; i < checks.size(); ++i) {
    CHECK(printed[i] == nlohmann::json{{"backend", checks[i].backend},
                                       {"name", checks[i].name},
                                       {"result", name_of(checks[i].verdict.result)},
                                       {"detail", checks[i].verdict.detail}});
  }
  // The timer's and the roofline's bounds are on speed, which tests that run side by side disturb.
  for (const char* backend : {"sampler", "topdown", "perf"}) {
    CHECK(with(Result::failed, checks, backend).empty());
  }
}

TEST_CASE("doctor refuses a check's options before it runs any") {
  const auto refusal = [](const char* arguments) {
    const Outcome outcome = run_in(Scratch{}, for_shell(AKIN_COMMAND) + " doctor " + arguments);
    CHECK(outcome.exit_code == 2);
    return outcome.errors;
  };
  CHECK_THAT(refusal("--check --require gpu"), Says("cupti"));
  CHECK_THAT(refusal("--require cupti"), Says("--check"));
  CHECK_THAT(refusal("--check -o missing/readings.json"), Says("missing/readings.json"));
}

TEST_CASE("The readings of real machines pass") {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator{AKIN_TESTS "/readings"}) {
    if (!akin::detail::ends_with(file.path().string(), ".check.json")) continue;
    ++files;
    const std::vector<Check> checks =
        checks_of(akin::detail::parse_file(file.path(), parse_readings));
    INFO(file.path() << '\n' << text_of(checks));
    CHECK(count_of(checks, Result::failed) == 0);
    CHECK(count_of(checks, Result::passed) > 0);
  }
  CHECK(files > 0);
}

}  // namespace made_up_machines
