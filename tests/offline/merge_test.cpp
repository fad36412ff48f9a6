// Tests how `merge` combines ranks, passes and forked workers, and keeps repeats separate.
#include <akin/detail/features/topdown/amd.hpp>
#include <akin/detail/features/topdown/arm.hpp>
#include <akin/detail/features/topdown/intel.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/model/features.hpp>
#include <akin/model/merge.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

namespace merging {

using namespace made_up;

akin::Run counted_run(const akin::Counts& events, const std::string& rank = "") {
  akin::Batch batch = events_batch(events);
  batch.counts["work.flops"] = 5;
  akin::Run run = run_of({kernel_of("k", {batch})});
  if (!rank.empty()) run.origin.metadata["rank"] = rank;
  return run;
}

akin::Profile merged(std::vector<akin::Run> runs) {
  return akin::merge(akin::Profile{std::move(runs)});
}

const akin::Counts cycles{{"perf.cycles", 100}};
const akin::Counts instructions{{"perf.instructions", 250}};

TEST_CASE("Passes with different events make one run, which counts nothing twice", "[merge]") {
  const akin::Profile profile = merged({counted_run(cycles), counted_run(instructions)});
  REQUIRE(profile.runs().size() == 1);
  const akin::Kernel& kernel = profile["k"];
  CHECK(kernel.calls == 10);
  CHECK(kernel.seconds == 1);
  CHECK(kernel.counts().at("work.flops") == 5);
  CHECK(kernel.counts().at("perf.instructions") == 250);
  CHECK(akin::features(kernel).at("counters.ipc") == 2.5);
  CHECK(profile.warnings().empty());
  CHECK(akin::merge(profile)["k"].counts() == kernel.counts());
}

TEST_CASE("Ranks add up, pass by pass", "[merge]") {
  const akin::Profile profile = merged({counted_run(cycles, "0"), counted_run(instructions, "0"),
                                        counted_run(instructions, "1"), counted_run(cycles, "1")});
  REQUIRE(profile.runs().size() == 1);
  CHECK(profile["k"].calls == 20);
  CHECK(profile["k"].counts().at("perf.cycles") == 200);
  CHECK(akin::features(profile["k"]).at("counters.ipc") == 2.5);
  CHECK(profile.runs().front().origin.metadata.at("ranks") == "2");
}

TEST_CASE("Repeats and other experiments stay apart", "[merge]") {
  const auto runs_left = [](std::vector<akin::Run> runs) {
    return merged(std::move(runs)).runs().size();
  };
  CHECK(runs_left({counted_run(cycles), counted_run(cycles)}) == 2);
  CHECK(runs_left({counted_run(cycles, "0"), counted_run(cycles, "0")}) == 2);
  CHECK(runs_left({counted_run(cycles), counted_run(cycles, "1")}) == 2);
  CHECK(runs_left({counted_run(cycles), counted_run(cycles), counted_run(instructions),
                   counted_run(instructions)}) == 2);
  akin::Run larger = counted_run(instructions);
  larger.labels["size"] = "2";
  CHECK(runs_left({counted_run(cycles), larger}) == 2);
  akin::Run elsewhere = counted_run(instructions);
  elsewhere.origin.machine = "another";
  CHECK(runs_left({counted_run(cycles), elsewhere}) == 2);
  CHECK(runs_left({}) == 0);
}

TEST_CASE("A family adds up, and another family is a repeat", "[merge]") {
  const auto member = [](const char* family, akin::Labels labels = {}) {
    akin::Run run = counted_run(cycles);
    run.origin.metadata["family"] = family;
    run.labels = std::move(labels);
    return run;
  };
  akin::Run killed = member("a");
  killed.warnings.push_back({"partial_run", "it was killed"});
  const akin::Profile profile = merged({member("a"), member("b"), killed, member("b")});
  CHECK(profile.runs().size() == 2);
  CHECK(profile["k"].calls == 20);
  CHECK(profile.runs()[0].origin.metadata.empty());
  CHECK(codes(profile.warnings()) == Names{"partial_run"});
  CHECK(merged({member("a"), member("a", {{"size", "2"}})}).runs().size() == 2);
}

TEST_CASE("Passes that did different work are merged with a warning", "[merge]") {
  akin::Run longer = counted_run(instructions);
  longer.kernels.front().calls *= 2;
  CHECK(codes(merged({counted_run(cycles), longer}).warnings()) == Names{"unlike_passes"});
}

TEST_CASE("Top-down events from several passes are each scaled by their own cycles", "[merge]") {
  const auto pass = [](double own_cycles, akin::Counts events) {
    events["pmu.CPU_CLK_UNHALTED.CORE_P"] = own_cycles;
    akin::Run run = run_of({kernel_of("k", {events_batch(events, own_cycles)})});
    run.origin.metadata["topdown.cores"] = "Gracemont";
    return run;
  };
  const auto features = akin::features(
      merged({pass(100, {{"pmu.TOPDOWN_RETIRING.ALL", 100}, {"pmu.TOPDOWN_FE_BOUND.ALL", 50}}),
              pass(120, {{"pmu.TOPDOWN_BE_BOUND.ALL", 360}})})["k"]);
  CHECK(features.at("topdown.retiring") == Approx(0.2));
  CHECK(features.at("topdown.backend_bound") == Approx(0.6));
  CHECK(features.at("topdown.bad_speculation") == Approx(0.1));
}

TEST_CASE("Merging keeps values that have no events behind them", "[merge]") {
  akin::Run imported = run_of({kernel_at("k", 0.3)});
  const auto features = akin::features(merged({imported, counted_run(cycles)})["k"]);
  CHECK(features.at("topdown.retiring") == Approx(0.3));
}

}  // namespace merging
