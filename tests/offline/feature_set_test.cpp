// A feature set that a user defines is compared, saved, loaded and merged like akin's own.
#include <limits>

#include <akin/analysis/diff.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/io/caliper_writer.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/load_any.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/model/join.hpp>
#include <akin/model/merge.hpp>
#include <akin/model/ranks.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace made_up;

namespace {

akin::Kernel faulting(const char* name, double minor, double major = 0) {
  return with_faults(timed_kernel(name), minor, major);
}

akin::Profile defining(const akin::FeatureSet& set, std::vector<akin::Kernel> kernels) {
  return akin::Profile{{run_defining(set, std::move(kernels))}};
}

akin::Profile with_set(std::vector<akin::Kernel> kernels) {
  return defining(faults_set(), std::move(kernels));
}

}  // namespace

TEST_CASE("A user's set gives features, distances and labels", "[sets]") {
  akin::FeatureSet set = faults_set();
  const akin::Profile profile =
      defining(set, {faulting("a", 0.8), faulting("b", 0), timed_kernel("c")});
  CHECK(akin::features(profile["a"]).at("faults.minor") == Approx(0.8));
  CHECK(akin::distance(profile["a"], profile["b"]) == Approx(0.4));
  CHECK(akin::distance(profile["a"], profile["b"], {"faults.major"}) == 0);
  CHECK(akin::explain(profile["a"], profile["b"]).contributions.at(0).label == "minor faults");
  CHECK_THROWS_WITH(akin::distance(profile["a"], profile["c"], {"faults"}),
                    Says("no faults values"));
  CHECK_THROWS_WITH(akin::distance(profile["a"], profile["b"], {"fualts"}),
                    Says("did you mean faults"));

  set.features[0].with_most(2);
  const akin::Profile wider = defining(set, profile.kernels());
  CHECK(akin::distance(wider["a"], wider["b"]) == Approx(0.2));
  set.only_if_named = true;
  const akin::Profile on_request = defining(set, profile.kernels());
  CHECK_THROWS_WITH(akin::distance(on_request["a"], on_request["b"]), Says("only if named"));
  CHECK(akin::distance(on_request["a"], on_request["b"], {"faults"}) == Approx(0.2));
}

TEST_CASE("A user's set stands beside akin's, and replaces them only for far more kernels",
          "[sets]") {
  const auto both = [](const char* name) { return with_faults(sampled_kernel(name, 0.1), 0.5); };
  const auto basis_of = [](std::vector<akin::Kernel> kernels) -> akin::Basis {
    const akin::Profile profile = with_set(std::move(kernels));
    return akin::match(profile, profile);
  };
  const akin::Basis one_short = basis_of({both("a"), both("b"), faulting("short", 1)});
  CHECK(one_short.sets == Names{"sampled", "faults"});
  CHECK(one_short.skipped.at(0).name == "short");
  CHECK(basis_of({both("a"), faulting("b", 0), faulting("c", 1)}).sets == Names{"faults"});
  const akin::Basis one_without = basis_of({both("a"), both("b"), sampled_kernel("c", 0.2)});
  CHECK(one_without.sets == Names{"sampled"});
  CHECK(codes(one_without.warnings) == Names{"unused_set"});
}

TEST_CASE("Two definitions of one version are never compared", "[sets]") {
  akin::FeatureSet heavier = faults_set();
  heavier.features[0].weight = 1;
  const akin::Kernel a = with_set({with_faults(kernel_at("a", 0.1), 0.8)})["a"];
  const akin::Kernel b = defining(heavier, {with_faults(kernel_at("b", 0.1), 0)})["b"];
  CHECK(akin::explain(a, b).sets == Names{"topdown"});
  CHECK(codes(akin::explain(a, b).warnings) == Names{"different_definitions"});
  CHECK_THROWS_WITH(akin::distance(a, b, {"faults"}), Says("different definitions of version 1"));

  const akin::Profile pooled{
      {run_of({a}), run_defining(faults_set(), {a}), run_defining(heavier, {a})}};
  CHECK(codes(pooled.warnings()) == Names{"mixed_runs"});
}

TEST_CASE("Two versions of a set are compared by the newer, with a warning", "[sets]") {
  akin::FeatureSet newer = faults_set();
  newer.version = 2;
  newer.features[0].weight = 1;
  newer.features[1].since = 2;
  const akin::Kernel a = with_set({faulting("a", 0.8, 1)})["a"];
  const akin::Kernel b = defining(newer, {faulting("b", 0)})["b"];
  CHECK(akin::distance(a, b) == Approx(0.8));
  CHECK(akin::distance(b, a) == Approx(0.8));
  CHECK_THAT(akin::explain(a, b).warnings.at(0).message, Says("leaves out faults.major"));
  newer.features[0].since = 2;
  CHECK_THROWS_WITH(akin::distance(a, defining(newer, {b})["b"]), Says("changed their meaning"));
}

TEST_CASE("diff leaves out what depends on the CPU, if the machines differ", "[sets]") {
  const auto distance_on = [](const char* machine, double diff_factor) {
    akin::FeatureSet set = faults_set();
    set.features[1].diff_factor = diff_factor;
    akin::Run now = run_defining(set, {faulting("k", 0, 0.25)});
    now.origin.machine = machine;
    return akin::diff(defining(set, {faulting("k", 0, 0)}), akin::Profile{{now}})["k"]
        .distance.value_or(-1);
  };
  CHECK(distance_on("", 1) == Approx(0.25));
  CHECK(distance_on("", 2) == Approx(0.5));
  CHECK(distance_on("another", 2) == 0);
}

TEST_CASE("Nothing is called the same when no feature is left to compare", "[sets]") {
  akin::FeatureSet set = faults_set();
  set.features[0].depends_on_cpu = true;
  const akin::Profile before = defining(set, {faulting("k", 0, 0)});
  akin::Run elsewhere = run_defining(set, {faulting("k", 1, 1)});
  elsewhere.origin.machine = "another";
  const akin::Profile now{{elsewhere}};
  CHECK_THROWS_WITH(akin::diff(before, now), Says("depends on the CPU"));

  akin::DiffOptions options;
  options.fail_on = {};
  CHECK(akin::diff(before, now, options)["k"].character == akin::Verdict::unsure);
  options.weights = {{"faults.major", 1}};
  CHECK(akin::diff(before, now, options)["k"].distance == 1.0);
  options.weights = {{"faults", 0}};
  CHECK_THROWS_WITH(akin::diff(before, before, options), Says("has the weight 0"));

  set.features[1].weight = 0;
  const akin::Profile both = defining(set, {faulting("a", 0, 0), faulting("b", 1, 1)});
  CHECK_THROWS_WITH(akin::similarity(both["a"], both["b"], {"faults.major"}),
                    Says("has the weight 0"));
  options.weights = {{"faults.minor", 0}};
  CHECK_THROWS_WITH(akin::diff(both, both, options), Says("has the weight 0"));
}

TEST_CASE("Kernels without any set are told why they lack the user's", "[sets]") {
  akin::FeatureSet set = faults_set();
  set.least_evidence = 1e9;
  const akin::Profile profile = defining(set, {faulting("a", 0), faulting("b", 1)});
  CHECK_THROWS_WITH(akin::similarity(profile["a"], profile["b"]), Says("faults.pages is under"));
  const std::string text = akin::to_string(profile);
  CHECK_THAT(text, Says("faults.pages is under"));
  CHECK(text.find("faults.pages is under") == text.rfind("faults.pages is under"));
}

TEST_CASE("A saved profile keeps every field of a set, and other formats keep the values",
          "[sets]") {
  akin::FeatureSet set = faults_set();
  set.version = 3;
  set.least_evidence = 5;
  set.only_if_named = true;
  set.backend = "rusage";
  akin::Feature& cold =
      set.add("faults.cold", "faults.pages").with_knee(0.1).with_most(7).since_version(2);
  cold.numerator = "faults.major";
  cold.part_of = "faults.minor";
  cold.diff_factor = 3;
  const Scratch scratch;
  const akin::Profile profile = defining(set, {faulting("a", 0.5, 0.25)});
  akin::save(profile, scratch.path("p"));
  const akin::Profile loaded = akin::load(scratch.path("p"));
  const akin::FeatureSet& back = loaded.runs().at(0).origin.feature_sets.at(0);
  CHECK(akin::detail::is_same_definition(back, set));
  CHECK(back.backend == "rusage");
  CHECK(back.features.at(0).label == "minor faults");
  CHECK(akin::features(loaded["a"]).at("faults.cold") == 0.25);

  akin::save_csv(loaded, scratch.path("csv"), {"faults"});
  CHECK(akin::features(akin::load_any(scratch.path("csv"))["a"]).at("table.faults_minor") == 0.5);
  akin::save_caliper(loaded, scratch.path("cali"));
  CHECK_THAT(scratch.read("cali"), Says("data=faults.minor"));
}

TEST_CASE("A set survives pooling, subsets and a join from either side", "[sets]") {
  const akin::Profile pooled{
      {run_of({timed_kernel("a")}), run_defining(faults_set(), {faulting("a", 0.5)})}};
  CHECK(akin::features(pooled["a"]).at("faults.minor") == 0.5);
  CHECK(akin::features(akin::subset(pooled, {"a"})["a"]).at("faults.minor") == 0.5);

  const akin::Profile from_cpu = akin::join(pooled, profile_of({gpu_kernel("a", 0.1)})).profile;
  CHECK(akin::features(from_cpu["a"]).at("faults.minor") == 0.5);
  const akin::Profile gpu = with_set({with_faults(gpu_kernel("a", 0.1), 0.25)});
  const akin::Profile from_gpu = akin::join(profile_of({kernel_at("a", 0.1)}), gpu).profile;
  CHECK(akin::features(from_gpu["a"]).at("faults.minor") == 0.25);
  CHECK(akin::explain(from_gpu["a"], from_gpu["a"]).sets == Names{"topdown", "gpu_sol", "faults"});
  CHECK(akin::features(akin::join(pooled, gpu).profile["a"]).at("faults.minor") == 0.5);
}

TEST_CASE("A join doesn't read the GPU's counts by another definition", "[sets]") {
  const akin::Profile cpu = with_set({faulting("both", 0.5)});
  const auto joined_with = [&](int version) {
    akin::FeatureSet set = faults_set();
    set.version = version;
    return akin::join(cpu, defining(set, {faulting("both", 0), faulting("alone", 0.25)})).profile;
  };
  CHECK(akin::features(joined_with(1)["alone"]).at("faults.minor") == 0.25);
  CHECK(joined_with(1).warnings().empty());
  const akin::Profile clashing = joined_with(2);
  CHECK(akin::features(clashing["both"]).at("faults.minor") == 0.5);
  CHECK(akin::features(clashing["alone"]).empty());
  CHECK(codes(clashing.warnings()) == Names{"different_definitions"});
}

TEST_CASE("Ranks add up with their set, and one stands out by it", "[sets]") {
  std::vector<akin::Run> runs;
  for (int rank = 0; rank < 8; ++rank) {
    runs.push_back(run_defining(faults_set(), {faulting("k", rank == 5 ? 0.8 : 0)}));
    runs.back().origin.metadata["rank"] = std::to_string(rank);
  }
  const Scratch scratch;
  akin::save(akin::merge(akin::Profile{runs}), scratch.path("p"));
  const akin::Profile merged = akin::load(scratch.path("p"));
  REQUIRE(merged.runs().size() == 1);
  CHECK(akin::features(merged["k"]).at("faults.minor") == Approx(0.1));
  CHECK(merged.runs()[0].ranks->unlike.at(0).rank == 5);
  CHECK_THAT(akin::to_string(merged), Says("minor faults 0.80 against 0.00"));

  runs[7].origin.feature_sets[0].version = 2;
  CHECK(akin::merge(akin::Profile{runs}).runs().size() == 2);
}

TEST_CASE("A run that doesn't measure a feature doesn't dilute it", "[sets]") {
  akin::FeatureSet set{"io"};
  set.backend = "disk";
  set.add("io.reads", "work.bytes");
  const auto kernel = [](const char* name, akin::Counts counts) {
    counts["work.bytes"] = 100;
    return kernel_of(name, {{10, 1, std::move(counts)}});
  };
  const akin::Run measured =
      run_defining(set, {kernel("k", {{"io.reads", 50}}), kernel("late", {{"io.reads", 50}})});
  const akin::Run never_read = run_defining(set, {kernel("k", {})});
  const akin::Run without_set = run_of({kernel("k", {}), kernel("late", {})});
  akin::Run declined = run_defining(set, {kernel("k", {})});
  declined.origin.backends = {{"disk", false, "there is none"}};

  // The runs are repeats, ranks or forked workers.
  for (const std::string key : {"repeat", "rank", "family"}) {
    CAPTURE(key);
    const auto reads = [&](std::vector<akin::Run> runs, const char* name = "k") {
      for (std::size_t i = 0; i < runs.size(); ++i)
        runs[i].origin.metadata[key] = key == "rank" ? std::to_string(i) : "same";
      return akin::features(akin::merge(akin::Profile{runs})[name]).at("io.reads");
    };
    CHECK(reads({measured, without_set}) == 0.5);
    CHECK(reads({without_set, declined, measured, measured}) == 0.5);
    CHECK(reads({measured, never_read}) == 0.25);
    CHECK(reads({measured, without_set, never_read}) == 0.25);
    CHECK(reads({without_set, never_read, measured}, "late") == 0.5);
  }
}

TEST_CASE("A feature that is new in a version is pooled over the runs that have it", "[sets]") {
  akin::FeatureSet older = faults_set();
  older.features.pop_back();
  akin::FeatureSet newer = faults_set();
  newer.version = 2;
  akin::Kernel before = faulting("k", 0.25);
  before.batches[0].counts.erase("faults.major");
  const akin::Profile pooled{
      {run_defining(newer, {faulting("k", 0.75, 0.5)}), run_defining(older, {before})}};
  CHECK(akin::features(pooled["k"]).at("faults.minor") == 0.5);
  CHECK(akin::features(pooled["k"]).at("faults.major") == 0.5);
}

TEST_CASE("Too little evidence gives no features, also after a join", "[sets]") {
  akin::FeatureSet set = faults_set();
  set.least_evidence = 1000;
  const akin::Profile gpu = defining(set, {faulting("k", 0.5)});
  CHECK(akin::features(akin::join(profile_of({timed_kernel("k")}), gpu).profile["k"]).empty());
  CHECK_THROWS_WITH(akin::distance(gpu["k"], gpu["k"], {"faults"}),
                    Says("faults.pages is under 1000"));
}

TEST_CASE("A definition that is not valid is refused, with the cause", "[sets]") {
  const auto refuses = [](const char* cause, void (*spoil)(akin::FeatureSet & set)) {
    akin::FeatureSet set = faults_set();
    spoil(set);
    CHECK_THROWS_WITH(defining(set, {}), Says(cause));
  };
  using Set = akin::FeatureSet;
  refuses("keeps the name 'sampled'", [](Set& set) { set.name = "sampled"; });
  refuses("keeps the name 'work'", [](Set& set) { set.name = "work"; });
  refuses("keeps the name 'sampler'", [](Set& set) { set.name = "sampler"; });
  refuses("lower-case", [](Set& set) { set.name = "a,b"; });
  refuses("has 0 features", [](Set& set) { set.features.clear(); });
  refuses("must be named 'faults.'", [](Set& set) { set.add("minor"); });
  refuses("defined twice", [](Set& set) { set.add("faults.minor"); });
  refuses("'faults.minor' has weight = -1", [](Set& set) { set.features[0].weight = -1; });
  refuses("weight = nan",
          [](Set& set) { set.features[0].weight = std::numeric_limits<double>::quiet_NaN(); });
  refuses("a weight above 0",
          [](Set& set) { set.features[0].weight = set.features[1].weight = 0; });
  refuses("most = 0", [](Set& set) { set.features[0].most = 0; });
  refuses("since = 2", [](Set& set) { set.features[0].since = 2; });
  refuses("no part itself", [](Set& set) { set.features[0].part_of = "faults.minor"; });
  refuses("printable", [](Set& set) { set.features[0].label = "\x1b[2J"; });
}

TEST_CASE("A file's sets have defaults, and are checked", "[sets]") {
  Scratch scratch;
  const auto load = [&](const std::string& sets) {
    return akin::load(scratch.write("p", R"({"format": "akin-profile", "version": 1, "runs": [)"
                                         R"({"kernels": [], "origin": {"feature_sets": [)" +
                                             sets + "]}}]}"));
  };
  const std::string least = R"({"name": "s", "features": [{"name": "s.f"}]})";
  CHECK(load(least).runs().at(0).origin.feature_sets.at(0).features.at(0).weight == 1);
  CHECK_THROWS_WITH(load(least + ',' + least), Says("defined twice"));
  CHECK_THROWS_WITH(load(replaced(least, "}]", R"(, "weight": "x"}])")),
                    Says(".origin.feature_sets[0].features[0].weight must be a number"));
  CHECK_THROWS_WITH(load(replaced(least, "}]", R"(, "knee": -1}])")), Says("knee = -1"));
  std::string many = least;
  for (int i = 0; i < 16; ++i) many += ',' + least;
  CHECK_THROWS_WITH(load(many), Says("more than 16 items"));
}
