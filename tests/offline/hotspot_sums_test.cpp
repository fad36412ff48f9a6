// Tests that hot spots, parts and the time outside kernels survive files, sums and means.
#include <akin/detail/mpi/message.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/model/join.hpp>
#include <akin/model/merge.hpp>
#include <akin/model/subset.hpp>

#include "made_up_program.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace hotspot_sums_test {

using namespace made_up;

akin::Run with_metadata(akin::Run run, const char* key, const char* value) {
  run.origin.metadata[key] = value;
  return run;
}

double part_seconds(const akin::Kernel& kernel, const char* name) {
  const akin::Kernel* part = akin::detail::find_part(kernel, name);
  REQUIRE(part != nullptr);
  return part->seconds;
}

TEST_CASE("A file keeps hot spots, parts and the outside time", "[hotspots]") {
  Scratch scratch;
  akin::Kernel kernel = two_loops(2, 1);
  kernel.parts[1].batches.clear();
  akin::save(akin::Profile{{whole_run({kernel}, 1, 0.5)}}, scratch.path("p"));
  const akin::Profile profile = akin::load(scratch.path("p"));
  const akin::Kernel& read = profile["solve"];
  REQUIRE(read.hotspots.size() == 2);
  CHECK(read.hotspots[0].share == 0.6667);
  CHECK(read.hotspots[1].file == "/src/solver.cpp");
  CHECK(read.hotspots[1].line == 20);
  REQUIRE(read.parts.size() == 2);
  CHECK(read.parts[0].origin == read.origin);
  CHECK(akin::features(read.parts[0]).at("sampled.loads") == Approx(0.2));
  CHECK(read.parts[1].hotspots.at(0).line == 20);
  const akin::OutsideScopes outside = profile.runs()[0].outside_scopes.value();
  CHECK(outside.waiting_seconds == 0.5);
  CHECK(outside.run_seconds == 4.5);
  CHECK(outside.hotspots.at(0).function == "read_mesh");

  const auto file = nlohmann::json::parse(scratch.read("p"));
  CHECK(file["runs"][0]["kernels"][0]["parts"][1].size() == 3);
  akin::save(profile_of({timed_kernel("k")}), scratch.path("plain"));
  for (const char* key : {"hotspots", "parts", "outside_scopes"})
    CHECK_THAT(scratch.read("plain"), !Says(key));
}

TEST_CASE("Impossible hot spots, parts and outside times are refused", "[hotspots]") {
  Scratch scratch;
  const auto load = [&](const std::string& in_kernel, const std::string& in_run = "") {
    return akin::load(scratch.write(
        "p", R"({"format":"akin-profile","version":1,"runs":[{)" + in_run +
                 R"("kernels":[{"name":"k","calls":0,"seconds":2,"inclusive_seconds":2,)" +
                 in_kernel + "}]}]}"));
  };
  CHECK_THROWS_WITH(load(R"("hotspots":[{"function":"f","share":1.5}])"),
                    Says(".kernels[0].hotspots[0].share must be from 0 to 1"));
  CHECK_THROWS_WITH(load(R"("hotspots":[{"function":"f","share":1,"line":0.5}])"),
                    Says("the number of a line"));
  CHECK_THROWS_WITH(load(R"("hotspots":[{"function":"f","share":1},{"function":"g","share":1}])"),
                    Says("add up to 1 at most"));
  CHECK_THROWS_WITH(load(R"("parts":[{"name":"p","seconds":3}])"), Says("the kernel's at most"));
  CHECK_THROWS_WITH(load(R"("parts":[{"name":"p","seconds":1,"parts":[]}])"),
                    Says("a part has no parts"));
  CHECK_THROWS_WITH(load(R"("parts":[])", R"("outside_scopes":{"seconds":2,"run_seconds":1},)"),
                    Says("run_seconds must be at least"));
  const akin::Profile twice =
      load(R"("parts":[{"name":"p","seconds":1},{"name":"p","seconds":1}])");
  CHECK(part_seconds(twice["k"], "p") == 2);
}

TEST_CASE("Processes and ranks add their hot spots, parts and outside time", "[hotspots]") {
  const akin::Run first = whole_run({two_loops(3, 1)}, 1, 2);
  akin::Run second = whole_run({two_loops(1, 11)}, 3, 4);
  second.outside_scopes->hotspots = {{"write", "", 0, 1}};
  akin::Run sum;
  SECTION("forked processes") {
    sum = akin::merge(akin::Profile{{with_metadata(first, "family", "f"),
                                     with_metadata(second, "family", "f")}})
              .runs()
              .at(0);
  }
  SECTION("ranks, through a message") {
    akin::detail::Subtree parent;
    akin::detail::Subtree child;
    parent.add(akin::detail::RankSum::of(second, 1));
    child.add(akin::detail::RankSum::of(first, 0));
    parent.add_message(child.message());
    sum = parent.sums.at(0).run;
    sum.kernels = {parent.sums[0].kernels.at("solve").total};
  }
  const akin::Kernel& kernel = sum.kernels.at(0);
  CHECK(kernel.hotspots.at(0).line == 20);
  CHECK(kernel.hotspots[0].share == Approx(0.75));
  CHECK(kernel.parts.at(0).name == "solve loop 2");
  CHECK(kernel.parts[0].seconds == 12);
  CHECK(kernel.parts[0].counts().at("samples.work") == Approx(1400));
  const akin::OutsideScopes outside = sum.outside_scopes.value();
  CHECK(outside.seconds == 4);
  CHECK(outside.waiting_seconds == 6);
  CHECK(outside.run_seconds == 26);
  CHECK(outside.hotspots.at(0).share == Approx(0.75));
}

TEST_CASE("A repeat or thread that lacks a part doesn't distort its share", "[hotspots]") {
  const bool are_repeats = GENERATE(true, false);
  const bool is_first = GENERATE(true, false);
  // Returns the shares of the two loops, which are even where the kernel has both.
  const auto shares_with = [&](const akin::Kernel& other) {
    std::vector<akin::Kernel> both{two_loops(2, 2), other};
    if (is_first) std::swap(both[0], both[1]);
    const akin::Kernel sum = (are_repeats ? akin::Profile{{run_of({both[0]}), run_of({both[1]})}}
                                          : profile_of(both))["solve"];
    CHECK(sum.parts.at(0).origin != nullptr);
    return std::vector{part_seconds(sum, "solve loop 1") / sum.seconds,
                       part_seconds(sum, "solve loop 2") / sum.seconds};
  };
  akin::Kernel third_loop = two_loops(2, 2);
  third_loop.parts[1].name = "solve loop 3";
  CHECK(shares_with(third_loop) == std::vector{0.5, 0.25});
  CHECK(shares_with(code_at("solve", 4, 20)) == std::vector{0.25, 0.75});
  CHECK(shares_with(code_at("solve", 4, 99)) == std::vector{0.25, 0.25});
  CHECK(shares_with(code_at("solve", 4, 0)) == std::vector{0.5, 0.5});
  CHECK(shares_with(timed_kernel("solve")) == std::vector{0.5, 0.5});
}

TEST_CASE("Repeats and passes average their hot spots, parts and outside time", "[hotspots]") {
  akin::Run first = whole_run({two_loops(3, 1)}, 1, 2);
  akin::Run second = whole_run({code_at("solve", 4, 10)}, 3, 4);
  const akin::Profile repeats{{first, second, run_of({timed_kernel("solve")})}};
  CHECK(repeats["solve"].hotspots.at(0).share == Approx(0.875));

  first.kernels[0].batches[0].counts.merge(events_batch({{"perf.a", 1}}).counts);
  second.kernels[0].batches[0].counts.merge(events_batch({{"perf.b", 1}}).counts);
  const akin::Profile passes = akin::merge(akin::Profile{{first, second}});
  REQUIRE(passes.runs().size() == 1);
  CHECK(passes["solve"].hotspots.at(0).share == Approx(0.875));
  CHECK(part_seconds(passes["solve"], "solve loop 1") == Approx(3.5));
  CHECK(part_seconds(passes["solve"], "solve loop 2") == Approx(0.5));
  CHECK(passes.runs()[0].outside_scopes.value().seconds == 2);
  CHECK(passes.runs()[0].outside_scopes.value().run_seconds == 9);
}

TEST_CASE("A join and a subset keep hot spots, parts and the whole run", "[hotspots]") {
  const akin::Profile cpu{{whole_run({two_loops(3, 1), code_at("dot", 3, 50)}, 1, 2)}};
  const akin::Profile joined = akin::join(cpu, profile_of({gpu_kernel("solve", 0.5)})).profile;
  CHECK(joined["solve"].hotspots.at(0).share == 0.75);
  CHECK(part_seconds(joined["solve"], "solve loop 1") == 3);
  CHECK(joined.runs()[0].outside_scopes.value().seconds == 1);

  const akin::OutsideScopes rest = akin::subset(cpu, {"solve"}).runs()[0].outside_scopes.value();
  CHECK(rest.seconds == Approx(4));
  CHECK(rest.run_seconds == 10);
  CHECK(rest.hotspots.at(0).function == "dot");
}

}  // namespace hotspot_sums_test
