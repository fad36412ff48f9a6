// Tests which features give a kernel a set, and the reasons that are given when they don't.
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/formats/impossible_topdown.hpp>
#include <akin/model/limit.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

namespace presence {

using namespace made_up;

/// Makes a kernel with these features of one set, as an import stores them.
akin::Kernel with(std::string name, const std::string& set, const akin::Counts& values) {
  akin::Batch batch{1, 1, {}};
  for (const auto& [word, value] : values) {
    batch.counts[fmt::format("{}.{}", set, word)] = value;
    batch.counts[fmt::format("{}.{}.weight", set, word)] = 1;
  }
  return kernel_of(std::move(name), {batch});
}

/// Makes a memory-bound kernel without the named top-down shares.
akin::Kernel topdown_without(std::string name, const Names& words) {
  akin::Counts shares{{"retiring", 0.2},      {"frontend_bound", 0.05}, {"bad_speculation", 0.05},
                      {"backend_bound", 0.7}, {"memory_bound", 0.6},    {"core_bound", 0.1}};
  for (const std::string& word : words) shares.erase(word);
  return with(std::move(name), "topdown", shares);
}

TEST_CASE("One top-down share is no set, but can be named", "[presence]") {
  const akin::Kernel lone = with("lone", "topdown", {{"retiring", 0.2}});
  const akin::Kernel whole = topdown_without("whole", {});
  CHECK_THROWS_WITH(akin::similarity(lone, whole),
                    Says("too little of topdown") && Says("choose the features topdown.retiring"));
  CHECK_THROWS_WITH(akin::similarity(lone, whole, {"topdown"}), Says("too little of topdown"));
  CHECK(akin::similarity(lone, whole, {"topdown.retiring"}) == 1);
  const akin::Profile profile = profile_of({lone, whole, kernel_at("other", 0.9)});
  const akin::Matching matching = akin::match(profile);
  REQUIRE(matching.skipped.size() == 1);
  CHECK(matching.skipped[0].name == "lone");
  CHECK(matching["whole"].nearest.at(0).name == "other");
  CHECK_THAT(akin::to_string(profile), Says("no set to compare by: it has too little of topdown"));
  CHECK_THAT(akin::to_string(profile, {"topdown.retiring"}), !Says("too little"));
}

TEST_CASE("Top-down can do without any one share", "[presence]") {
  const std::string word = GENERATE("retiring", "frontend_bound", "bad_speculation",
                                    "backend_bound", "memory_bound", "core_bound");
  const akin::Kernel kernel = topdown_without("a", {word});
  CHECK(akin::similarity(kernel, topdown_without("b", {})) == Approx(1));
  CHECK(akin::similarity(kernel, kernel_at("b", 0.9, 0.1)) < 0.4);
  CHECK(akin::features(kernel).size() == 5);
  CHECK_THAT(akin::limit(kernel).evidence, Says("60% of slots wait for memory"));
}

TEST_CASE("Shares of slots are shown without the first share", "[presence]") {
  akin::Kernel kernel = kernel_at("k", 0.9, 0.1);
  kernel.batches[0].counts.erase("topdown.retiring");
  CHECK(akin::features(kernel).at("topdown.memory_bound") == Approx(0.1));
  CHECK_THAT(akin::limit(kernel).evidence, Says("90% of slots retire"));
}

TEST_CASE("Memory bound and core bound add up to a missing backend bound", "[presence]") {
  const akin::Explanation result =
      akin::explain(topdown_without("five", {"backend_bound"}), with("four", "topdown",
                                                                     {{"retiring", 0.5},
                                                                      {"frontend_bound", 0.05},
                                                                      {"bad_speculation", 0.05},
                                                                      {"backend_bound", 0.4}}));
  CHECK(result.distance == Approx(std::hypot(0.3, 0.3)));
  CHECK(result.warnings.empty());
}

TEST_CASE("Kernels that each have a set must also share enough of it", "[presence]") {
  const akin::Kernel a = topdown_without("a", {"retiring"});
  const akin::Kernel b = topdown_without("b", {"backend_bound", "memory_bound", "core_bound"});
  CHECK_THROWS_WITH(akin::similarity(a, b), Says("share too little of topdown"));
  CHECK_THROWS_WITH(akin::similarity(a, b, {"topdown"}), Says("shares too little of topdown"));
  const akin::Matching matching =
      akin::match(profile_of({a, topdown_without("a2", {"retiring"}), b, kernel_at("c", 0.9)}));
  REQUIRE(matching.skipped.size() == 1);
  CHECK(matching.skipped[0].name == "b");

  // The features that most kernels have would leave nothing to match against.
  const akin::Profile own =
      profile_of({a, topdown_without("a2", {"retiring"}), topdown_without("a3", {"retiring"}), b});
  CHECK(akin::match(own, profile_of({b}))["b"].close);
}

TEST_CASE("IPC alone gives the counters set, with a warning", "[presence]") {
  const akin::Kernel ipc = with("ipc", "counters", {{"ipc", 1.5}});
  const akin::Explanation result = akin::explain(ipc, with("b", "counters", {{"ipc", 0.2}}));
  CHECK(result.similarity < 0.5);
  CHECK(codes(result.warnings) == Names{"missing_features"});
  const akin::Kernel misses =
      with("misses", "counters", {{"cache_misses", 0.01}, {"branch_misses", 0}});
  CHECK(akin::similarity(misses, misses) == 1);
  CHECK_THROWS_WITH(akin::similarity(ipc, misses), Says("share too little of counters"));
}

TEST_CASE("Compute and memory give gpu_sol, and DRAM and L2 must be named", "[presence]") {
  CHECK(akin::similarity(with("a", "gpu_sol", {{"compute", 0.2}, {"memory", 0.85}}),
                         with("b", "gpu_sol", {{"compute", 0.9}, {"memory", 0.3}})) < 0.01);
  const akin::Profile profile =
      profile_of({with("stencil", "gpu_sol", {{"dram", 0.85}, {"l2", 0.3}}),
                  with("gemm", "gpu_sol", {{"dram", 0.1}, {"l2", 0.3}})});
  akin::ClusterOptions options;
  options.k = 2;
  CHECK_THROWS_WITH(akin::cluster(profile, options), Says("features gpu_sol.l2,gpu_sol.dram"));
  options.features = {"gpu_sol.dram"};
  options.k = 0;
  const akin::Clustering result = akin::cluster(profile, options);
  CHECK(result.clusters.at(result.labels.at("stencil")).means.at("gpu_sol.dram") == Approx(0.85));
  CHECK(result.clusters.at(result.labels.at("gemm")).means.at("gpu_sol.dram") == Approx(0.1));
  options.features = {"gpu_sol.l1"};
  CHECK_THROWS_WITH(akin::cluster(profile, options), Says("gpu_sol.l1 was not recorded"));
}

TEST_CASE("A GPU ratio is kept without the L1 intensity", "[presence]") {
  namespace gpu = akin::detail::gpu;
  const akin::Counts counts = gpu::feature_counts(
      gpu::all_sets(), {{gpu::warp_instructions, 80}, {gpu::dram_sectors, 10}}, 1);
  CHECK(akin::features(kernel_of("k", {{1, 1, counts}})).at("gpu_traffic.dram_intensity") == 8);
  CHECK_FALSE(akin::detail::has_set(counts, akin::detail::gpu_traffic_set()));
}

TEST_CASE("A named feature still needs the set's evidence", "[presence]") {
  akin::Kernel brief = sampled_kernel("brief", 0.1, 3);
  akin::Kernel ample = sampled_kernel("ample", 0.1);
  for (akin::Kernel* kernel : {&brief, &ample}) kernel->batches[0].counts.erase("sampled.loads");
  CHECK(akin::similarity(ample, sampled_kernel("b", 0.1)) == Approx(1));
  CHECK_THROWS_WITH(akin::similarity(brief, ample, {"sampled.stores"}), Says("is under 12"));
}

TEST_CASE("A user's set needs half of its features, whichever they are", "[presence]") {
  akin::FeatureSet set = faults_set();
  akin::Kernel kernel = with_faults(timed_kernel("k"), 0.5, 0.25);
  kernel.batches[0].counts.erase("faults.minor");
  const auto has_it = [&] { return akin::detail::has_set(kernel.counts(), set); };
  CHECK(has_it());
  set.least_evidence = 101;
  CHECK_FALSE(has_it());
  set.least_evidence = 100;
  set.add("faults.huge", "faults.pages");
  CHECK_FALSE(has_it());
  set.version = set.features.back().since = 2;
  CHECK(has_it());
}

TEST_CASE("Values that were recorded are never said not to be", "[presence]") {
  using akin::detail::why_absent;
  akin::Run run = run_of({with("k", "topdown", {{"retiring", 3}})});
  akin::detail::drop_impossible_topdown(run);
  CHECK_THAT(why_absent(run.kernels[0], akin::detail::topdown_set()), Says("impossible"));

  run = run_of({gpu_kernel("k", 0.5)});
  run.origin.backends = {{"cupti", true, ""}};
  CHECK_THAT(why_absent(akin::Profile{{run}}["k"], akin::detail::gpu_traffic_set()),
             Says("counted for other sets"));
}

TEST_CASE("A run that lacks a feature doesn't dilute it", "[presence]") {
  akin::Kernel coarse = kernel_at("k", 0.2, 0.8);
  coarse.batches[0].counts.erase("topdown.memory_bound");
  const akin::Profile profile{{run_of({kernel_at("k", 0.4, 0.6)}), run_of({coarse})}};
  CHECK(akin::features(profile["k"]).at("topdown.memory_bound") == Approx(0.6));
  CHECK(akin::features(profile["k"]).at("topdown.retiring") == Approx(0.3));
}

}  // namespace presence
