// Tests how a kernel's limit is found, and how analyses and reports use the sampler's estimates.
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/diff.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/detail/diff/character.hpp>
#include <akin/detail/features/sets/estimated.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/model/limit.hpp>
#include <akin/model/merge.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/explanation_text.hpp>
#include <akin/report/html.hpp>
#include <akin/report/json.hpp>
#include <akin/report/portability_json.hpp>
#include <akin/report/portability_text.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

using namespace made_up;

namespace {

/// Returns a copy loop of one second with these estimated shares. An IPC of zero means that its
/// instructions could not be counted.
akin::Kernel estimated_kernel(std::string name, const akin::Counts& shares, double ipc = 1) {
  akin::Batch batch = sampled_kernel("", 0).batches.at(0);
  akin::Counts& counts = batch.counts;
  counts["sampled.loads"] = counts["sampled.stores"] = 500;
  counts["samples.seconds"] = 1;
  counts["estimated.slots"] = 1000;
  for (const auto& feature : akin::detail::estimated_set().features) counts[feature.name] = 0;
  for (const auto& [share, value] : shares) counts["estimated." + share] = 1000 * value;
  if (ipc > 0) {
    counts.insert({{"estimated.instructions", ipc * 3e9},
                   {"estimated.instructions_error", 1e6},
                   {"estimated.ipc", ipc * 3e9},
                   {"estimated.ipc.weight", 3e9},
                   {"estimated.flops_per_second", 2e9},
                   {"estimated.flops_per_second.weight", 1},
                   {"estimated.bytes_per_second", 11.8e9},
                   {"estimated.bytes_per_second.weight", 1}});
  }
  return kernel_of(std::move(name), {batch});
}

akin::Kernel stream(std::string name = "stream") {
  return estimated_kernel(std::move(name),
                          {{"retiring", 0.2}, {"memory_bound", 0.8}, {"stream_slots", 0.7}});
}

akin::Kernel fast(std::string name = "fast", double ipc = 3.2) {
  return estimated_kernel(std::move(name),
                          {{"retiring", 0.8}, {"issue_slots", 0.8}, {"core_bound", 0.2}}, ipc);
}

std::string limit_of(const akin::Counts& shares) {
  return akin::limit(estimated_kernel("k", shares)).name;
}

akin::Profile version_one() {
  return akin::load(AKIN_TESTS "/formats/version1.akin.json").where({{"variant", "serial"}});
}

}  // namespace

TEST_CASE("The largest stall with a known cause is the limit", "[limit]") {
  CHECK(akin::limit(stream()).name == "memory_bandwidth");
  CHECK_THAT(akin::limit(stream()).evidence, Says("estimated 80%") && Says("11.8 GB/s"));
  CHECK(limit_of({{"memory_bound", 0.8}, {"stream_slots", 0.1}}) == "memory_latency");
  CHECK(limit_of({{"core_bound", 0.8}, {"dependence_slots", 0.7}}) == "core");
  CHECK(limit_of({{"branch_bound", 0.6}, {"memory_bound", 0.3}}) == "branches");
  CHECK(akin::limit(fast()).name == "instructions");
}

TEST_CASE("A fast stream from memory is bound by bandwidth, however few its stalls", "[limit]") {
  const auto limit_at = [](double working_set, double ipc, double fresh_share = 1) {
    akin::Kernel kernel = fast("product", ipc);
    akin::Counts& counts = kernel.batches.at(0).counts;
    counts["samples.sized"] = 1000;
    counts["sampled.working_set"] = 1000 * working_set;
    counts["samples.fresh_bytes"] = 1000 * fresh_share;
    return akin::limit(kernel).name;
  };
  CHECK(limit_at(0.95, 2) == "memory_bandwidth");
  CHECK(limit_at(0.6, 2) == "instructions");
  CHECK(limit_at(0.95, 4.5) == "instructions");
  CHECK(limit_at(0.95, 2, 0.25) == "instructions");
  // Both kernels have the same retiring share, so the first has lost cycles to other load.
  CHECK(limit_at(0.95, 2, 0.7) == "memory_bandwidth");
  CHECK(limit_at(0.95, 3.2, 0.7) == "instructions");
}

TEST_CASE("Without evidence, the limit is unknown", "[limit]") {
  CHECK(limit_of({{"retiring", 0.2}, {"issue_slots", 0.2}, {"core_bound", 0.8}}) == "unknown");
  CHECK(akin::limit(fast("no rate", 0)).name == "unknown");
  CHECK(akin::limit(timed_kernel("timed")).name == "unknown");

  akin::Kernel sleeper = stream();
  sleeper.batches.at(0).seconds = 10;
  CHECK(akin::limit(sleeper).name == "unknown");
  CHECK_THAT(akin::limit(sleeper).evidence, Says("90% of its time"));
}

TEST_CASE("Branches that change direction are the limit only at a low rate", "[limit]") {
  const auto limit_at = [](double ipc, const char* kind_of_kernels) {
    akin::Kernel kernel = estimated_kernel("rows", {{"retiring", 0.4}, {"branch_bound", 0.6}}, ipc);
    akin::Origin origin;
    origin.metadata[akin::detail::kernels_key] = kind_of_kernels;
    kernel.origin = std::make_shared<const akin::Origin>(origin);
    return akin::limit(kernel);
  };
  for (const char* kind : {"scopes", "functions"}) {
    CHECK(limit_at(1, kind).name == "branches");
    CHECK(limit_at(0, kind).name == "unknown");
    CHECK_THAT(limit_at(0, kind).evidence, Says("whether the core predicts them"));
  }
  CHECK(limit_at(2.2, "scopes").name == "branches");
  CHECK(limit_at(2.2, "functions").name == "unknown");
  CHECK_THAT(limit_at(2.2, "functions").evidence, Says("60%") && Says("SMT sibling"));
}

TEST_CASE("Real top-down comes before the estimates", "[limit]") {
  akin::Kernel both = stream();
  akin::detail::add_counts(both.batches.at(0).counts, batch_at(0.9, 0.1).counts);
  CHECK(akin::limit(both).name == "instructions");
  CHECK_THAT(akin::limit(both).evidence, !Says("estimated"));

  akin::Kernel counted = kernel_at("k", 0.1, 0.9);
  CHECK_THAT(akin::limit(counted).evidence, Says("nothing tells bandwidth from latency"));
  counted.batches.at(0).counts["work.bytes"] = 1e10;
  CHECK(akin::limit(counted).name == "memory_bandwidth");
  counted.batches.at(0).counts["work.bytes"] = 1e8;
  CHECK(akin::limit(counted).name == "memory_latency");
}

TEST_CASE("Similarity uses the estimates by default, and a diff only by name", "[limit]") {
  CHECK(akin::explain(stream(), fast()).sets == Names{"sampled", "estimated"});
  CHECK(akin::similarity(stream(), fast()) < 0.5);
  CHECK(akin::similarity(stream(), fast(), {"sampled"}) == 1);

  const akin::Profile before = profile_of({fast("k")});
  const akin::Profile after = profile_of({stream("k")});
  CHECK(akin::diff(before, after).failures == 0);
  akin::DiffOptions options;
  options.features = {"sampled", "estimated"};
  CHECK(akin::diff(before, after, options).failures == 1);
}

TEST_CASE("Clusters are named by what their kernels do, and by limits with evidence", "[limit]") {
  akin::ClusterOptions options;
  options.k = 2;
  const akin::Clustering found =
      akin::cluster(profile_of({stream("a"), stream("b"), fast("c")}), options);
  CHECK(found.clusters.at(0).name == "streaming copy, memory bound (bandwidth)");
  CHECK(found.clusters.at(1).name == "streaming copy, instruction bound");
  for (const akin::Cluster& old : akin::cluster(version_one(), options).clusters) {
    CHECK_THAT(old.name, !Says("bound"));
  }
}

TEST_CASE("Kernels of version 1 compare on what the versions share", "[limit]") {
  const akin::Profile old = version_one();
  akin::Kernel now = old["triad"];
  now.origin = nullptr;
  for (akin::Batch& batch : now.batches) batch.counts["sampled.working_set"] = 0;
  CHECK(akin::similarity(old["triad"], now) == 1);
  const std::vector<akin::Warning> warnings = akin::explain(old["triad"], now).warnings;
  REQUIRE(codes(warnings) == Names{"different_definitions"});
  CHECK_THAT(warnings.at(0).message, Says("leaves out sampled.loads"));

  now.origin = old["triad"].origin;
  CHECK(akin::similarity(old["triad"], now) < 0.9);
  CHECK_THAT(akin::limit(old["triad"]).evidence, Says("measure it again"));
}

TEST_CASE("Reports lead with the limit, and mark the estimates", "[limit]") {
  const akin::Profile profile = profile_of({stream(), fast()});
  const std::string text = akin::to_string(profile);
  CHECK_THAT(text, Says("memory_bandwidth  ~1.00    ~2.00  ~11.80") && !Says("fp_adds"));
  CHECK_THAT(akin::to_string(profile, {"sampled"}), Says("fp_adds"));
  CHECK(nlohmann::json::parse(akin::json_report(profile))["kernels"][0]["limit"]["name"] ==
        "memory_bandwidth");
  CHECK_THAT(akin::html_report(profile).html,
             Says("Estimated top-down shares") && Says("Roofline") && Says("Its limit is"));
}

TEST_CASE("A rank without a count of instructions doesn't lower the total", "[limit]") {
  const auto counts_if_counted_on = [](int counted) {
    std::vector<akin::Run> runs;
    for (int rank = 0; rank < 10; ++rank) {
      runs.push_back(run_of({fast("k", rank < counted ? 1 : 0)}));
      runs.back().origin.metadata["rank"] = std::to_string(rank);
    }
    return akin::merge(akin::Profile{runs})["k"].counts();
  };
  const double total = counts_if_counted_on(10).at("estimated.instructions");
  CHECK(counts_if_counted_on(9).at("estimated.instructions") == Approx(total));
  CHECK(counts_if_counted_on(9).at("estimated.instructions_error") > 0.04 * total);
  CHECK(counts_if_counted_on(5).count("estimated.instructions") == 0);
  CHECK(counts_if_counted_on(5).count("estimated.ipc") == 0);
}
