// Tests the coverage of an application by a proxy, and matches with repeated runs or with weights.
#include <bitset>
#include <random>

#include <akin/analysis/coverage.hpp>
#include <akin/analysis/match.hpp>
#include <akin/detail/coverage/set_cover.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

namespace coverage_test {

using namespace made_up;
using akin::detail::SetCover;

akin::Kernel lasting(akin::Kernel kernel, double seconds) {
  kernel.seconds = seconds;
  return kernel;
}

TEST_CASE("Coverage goes by time, and counts what it can't judge as not covered", "[coverage]") {
  const akin::Profile app =
      profile_of({lasting(kernel_at("a", 0.1), 2), lasting(kernel_at("b", 0.3), 4),
                  lasting(kernel_at("odd", 0.1, 0.8), 3), lasting(timed_kernel("io"), 1)});
  const akin::Profile suite = profile_of({kernel_at("like a", 0.1), kernel_at("between", 0.2),
                                          kernel_at("nearer b", 0.22), kernel_at("idle", 0.9)});
  akin::CoverageOptions options;
  options.least_similarity = 0.9;
  const akin::Coverage result = akin::coverage(app, suite, options);
  CHECK(result.covered_time_share == Approx(0.6));
  CHECK(result.unknown_time_share == Approx(0.1));
  REQUIRE(result.kernels.size() == 4);
  CHECK((result.kernels[0].name == "b" && result.kernels[0].covered));
  CHECK((result.kernels[1].name == "odd" && !result.kernels[1].covered));
  CHECK(result.kernels[2].nearest == "like a");
  CHECK_FALSE(result.kernels[3].nearest.has_value());
  CHECK(result.unused == Names{"idle"});
  REQUIRE(result.representatives.size() == 1);
  CHECK(result.representatives[0].name == "nearer b");
  CHECK(result.representatives[0].weight == Approx(0.6));
  CHECK(result.representatives[0].stands_for == Names{"a", "b"});

  CHECK(akin::coverage(suite, suite).covered_time_share == 1);
  CHECK(akin::coverage(app, profile_of({kernel_at("idle", 0.9)})).representatives.empty());
  options.least_similarity = 90;
  CHECK_THROWS_WITH(akin::coverage(app, suite, options), Says("from 0 to 1, not 90"));
}

TEST_CASE("Kernels without times count alike, and GPU kernels by the GPU's time", "[coverage]") {
  const akin::Coverage untimed =
      akin::coverage(profile_of({lasting(kernel_at("a", 0), 0), lasting(kernel_at("b", 0.9), 0)}),
                     profile_of({kernel_at("x", 0)}));
  CHECK(untimed.covered_time_share == 0.5);
  CHECK(codes(untimed.warnings) == Names{"no_times"});
  const akin::Profile launched =
      profile_of({lasting(gpu_kernel("a", 0), 1e-6), gpu_kernel("b", 0.9)});
  CHECK(akin::coverage(launched, profile_of({gpu_kernel("x", 0)})).covered_time_share == 0.5);
}

TEST_CASE("The representatives are as few as trying every subset finds", "[coverage]") {
  constexpr std::uint32_t sets = 10;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random{seed};
    std::vector<SetCover::List> holders(14);
    for (SetCover::List& list : holders) {
      for (std::uint32_t set = 0; set < sets; ++set) {
        if (random() % 4 == 0) list.push_back(set);
      }
    }
    const auto covers = [&](std::bitset<sets> chosen) {
      return std::all_of(holders.begin(), holders.end(), [&](const SetCover::List& list) {
        return list.empty() ||
               std::any_of(list.begin(), list.end(), [&](auto set) { return chosen[set]; });
      });
    };
    std::size_t fewest = sets;
    for (unsigned subset = 0; subset < 1U << sets; ++subset) {
      if (covers(subset)) fewest = std::min(fewest, std::bitset<sets>{subset}.count());
    }
    const SetCover cover{holders, sets};
    std::bitset<sets> found;
    for (const std::uint32_t set : cover.sets()) found.set(set);
    CAPTURE(seed);
    CHECK((covers(found) && cover.sets().size() == fewest && cover.is_fewest()));
  }
}

TEST_CASE("A match says in how many runs each neighbour is first", "[match]") {
  std::vector<akin::Run> runs;
  for (const double place : {0.21, 0.22, 0.29, 0.23})
    runs.push_back(run_of({kernel_at("k", place)}));
  const akin::Profile suite = profile_of({kernel_at("low", 0.2), kernel_at("high", 0.3)});
  const akin::Match match = akin::match(akin::Profile{runs}, suite)["k"];
  CHECK(match.runs == 4);
  CHECK((match.nearest[0].name == "low" && match.nearest[0].wins == 3));
  CHECK(match.nearest[1].wins == 1);
  CHECK(akin::match(suite)["low"].runs == 0);
}

TEST_CASE("Weights multiply the scaled values of features and sets", "[match]") {
  const akin::Profile profile = profile_of({kernel_at("a", 0.1, 0.1), kernel_at("b", 0.2, 0.3)});
  akin::MatchOptions options;
  options.metric = akin::Metric::manhattan;
  options.weights = {{"topdown", 2}, {"topdown.retiring", 3}};
  CHECK(akin::match(profile, options)["a"].nearest[0].distance == Approx(6 * 0.1 + 2 * 0.2));
  options.weights = {{"topdown.retirng", 3}};
  CHECK_THROWS_WITH(akin::match(profile, options), Says("did you mean topdown.retiring"));
  options.weights = {{"topdown", -1}};
  CHECK_THROWS_WITH(akin::match(profile, options), Says("is -1, but must be"));
}

}  // namespace coverage_test
