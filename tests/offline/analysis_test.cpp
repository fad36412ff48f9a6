// Tests similarity, explanations, matches and the Catch2 matcher, on made-up kernels.
#include <cmath>

#include <akin/analysis/basis.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/match.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/integrations/catch2.hpp>
#include <akin/report/messages.hpp>
#include <akin/report/names.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

using namespace made_up;

namespace {

akin::Kernel without(akin::Kernel kernel, const Names& counts) {
  for (const std::string& count : counts) kernel.batches[0].counts.erase(count);
  return kernel;
}

akin::Kernel from(const akin::Origin& origin, akin::Kernel kernel) {
  kernel.origin = std::make_shared<const akin::Origin>(origin);
  return kernel;
}

Names nearest_names(const akin::Match& match) {
  Names names;
  for (const akin::Neighbour& neighbour : match.nearest) names.push_back(neighbour.name);
  return names;
}

}  // namespace

TEST_CASE("Similarity falls with the Euclidean distance", "[similarity]") {
  const akin::Kernel a = kernel_at("a", 0.1, 0.5);
  const akin::Kernel b = kernel_at("b", 0.4, 0.1);
  CHECK(akin::distance(a, b) == Approx(0.5));
  CHECK(akin::similarity(a, b) == Approx(std::exp(-1)));
  CHECK(akin::similarity(b, a) == akin::similarity(a, b));
  CHECK(akin::similarity(a, a) == 1);
  CHECK(akin::similarity(a, kernel_of("longer", {batch_at(0.1, 0.5, 1e12)})) == Approx(1));
}

TEST_CASE("Named features are the only ones compared", "[similarity]") {
  const akin::Kernel a = kernel_at("a", 0.1, 0.5);
  const akin::Kernel b = kernel_at("b", 0.4, 0.1);
  CHECK(akin::distance(a, b, {"topdown.retiring"}) == Approx(0.3));
  CHECK(akin::similarity(a, b, {"topdown"}) == akin::similarity(a, b));
  CHECK_THROWS_WITH(akin::distance(a, b, {"retiring"}), Says("did you mean topdown.retiring,"));
  CHECK_THROWS_WITH(akin::distance(a, without(b, {"topdown.core_bound"}), {"topdown.core_bound"}),
                    Says("topdown.core_bound was not recorded"));
}

TEST_CASE("Top-down is the first choice, and two sets give a root mean square", "[similarity]") {
  const auto with_both = [](double retiring, double share) {
    return kernel_of("k", {batch_at(retiring, 0), sampled_kernel("", share).batches[0]});
  };
  const akin::Kernel a = with_both(0.1, 0.2);
  const akin::Kernel b = with_both(0.4, 0.3);
  CHECK(akin::distance(a, b) == Approx(0.3));
  CHECK(akin::explain(a, sampled_kernel("c", 0.2)).sets == Names{"sampled"});
  const double sampled = akin::distance(a, b, {"sampled"});
  CHECK(sampled > 0);
  CHECK(akin::distance(a, b, Names{"topdown", "sampled"}) ==
        Approx(std::sqrt((0.09 + sampled * sampled) / 2)));
}

TEST_CASE("Backend bound stands in where a kernel doesn't split it", "[similarity]") {
  const akin::Explanation result = akin::explain(
      kernel_at("a", 0.1, 0.5),
      without(kernel_at("b", 0.1, 0.2), {"topdown.memory_bound", "topdown.core_bound"}));
  CHECK(result.distance == Approx(0.3));
  CHECK(result.contributions.size() == 4);
  CHECK(result.contributions[0].feature == "topdown.backend_bound");
  CHECK(result.warnings.empty());
}

TEST_CASE("A missing feature scales the distance up, with a warning", "[similarity]") {
  const akin::Explanation result =
      akin::explain(kernel_at("a", 0.1), without(kernel_at("b", 0.5), {"topdown.frontend_bound"}));
  CHECK(result.distance == Approx(0.4 * std::sqrt(5.0 / 4)));
  REQUIRE(codes(result.warnings) == Names{"missing_features"});
  CHECK_THAT(result.warnings[0].message, Says("'b' lacks topdown.frontend_bound"));
}

TEST_CASE("No set in common is an error that says what each side has", "[similarity]") {
  CHECK_THROWS_WITH(akin::similarity(kernel_at("a", 0.1), sampled_kernel("b", 0.1)),
                    Says("'a' has topdown") && Says("'b' has sampled"));
  CHECK_THROWS_WITH(akin::similarity(timed_kernel("a"), timed_kernel("b")),
                    Says("'a' has no feature set"));

  const akin::Kernel good = sampled_kernel("good", 0.1);
  akin::Origin origin;
  origin.backends = {{"sampler", true, ""}};
  CHECK_THROWS_WITH(akin::similarity(good, from(origin, sampled_kernel("brief", 0.1, 3))),
                    Says("too few samples (under 12)") && Says("akin::measure"));
  origin.backends = {{"sampler", false, "no decoder"}};
  CHECK_THROWS_WITH(akin::similarity(good, from(origin, timed_kernel("b"))), Says("no decoder"));
}

TEST_CASE("Brief kernels are listed together, under the one reason that matters", "[similarity]") {
  akin::Run run = run_of({sampled_kernel("a", 0.1, 3), sampled_kernel("b", 0.1, 5)});
  run.origin.backends = {{"topdown", false, "no PMU"}, {"sampler", true, ""}};
  CHECK_THAT(to_string(akin::Profile{{run}}),
             Says("no features: too few samples") && Says("\n  a, b\n"));
}

TEST_CASE("Samples that speak for little of a kernel's time carry a warning", "[similarity]") {
  const auto warnings_at = [](double share) {
    akin::Kernel kernel = sampled_kernel("faults", 0.1);
    kernel.batches.front().counts["samples.seconds"] = share * kernel.batches.front().seconds;
    return akin::explain(kernel, sampled_kernel("b", 0.1)).warnings;
  };
  CHECK(warnings_at(0.5).empty());
  REQUIRE(codes(warnings_at(0.2)) == Names{"partly_covered"});
  CHECK_THAT(warnings_at(0.2).front().message, Says("only 20% of 'faults'"));
}

TEST_CASE("An explanation lists the features by their share of the distance", "[similarity]") {
  const akin::Kernel a = kernel_at("a", 0.1, 0.5);
  const akin::Explanation result = akin::explain(a, kernel_at("b", 0.4, 0.1));
  CHECK(result.similarity == Approx(std::exp(-1)));
  REQUIRE(result.contributions.size() == 5);
  CHECK(result.contributions[0].feature == "topdown.memory_bound");
  CHECK(result.contributions[0].a == Approx(0.5));
  CHECK(result.contributions[0].b == Approx(0.1));
  CHECK(result.contributions[0].share == Approx(0.64));
  CHECK(result.contributions[1].share == Approx(0.36));
  CHECK_FALSE(result.standard_error.has_value());
  CHECK(akin::explain(a, a).contributions[0].share == 0);
}

TEST_CASE("A distance's standard error is that of its batches' mean", "[similarity]") {
  const akin::Kernel noisy = kernel_of("a", {batch_at(0.1, 0), batch_at(0.2, 0), batch_at(0.3, 0)});
  CHECK(akin::explain(noisy, kernel_at("b", 0.9)).standard_error.value_or(0) ==
        Approx(0.1 / std::sqrt(3)));
}

TEST_CASE("Comparing across machines or definitions carries a warning", "[similarity]") {
  akin::Origin here;
  here.machine = "here";
  akin::Origin there = here;
  const auto warnings = [&] {
    return codes(
        akin::explain(from(here, kernel_at("a", 0.1)), from(there, kernel_at("b", 0.1))).warnings);
  };
  CHECK(warnings().empty());
  there.machine = "there";
  CHECK(warnings() == Names{"different_machines"});
  there = here;
  there.set_versions["topdown"] = GENERATE(akin::detail::imported_version, 99);
  CHECK(warnings() == Names{"different_definitions"});
}

TEST_CASE("A kernel is not its own match, unless it is in another profile", "[match]") {
  const akin::Profile profile = profile_of(
      {kernel_at("a", 0.1), kernel_at("far", 0.5), kernel_at("near", 0.15), kernel_at("mid", 0.3)});
  const akin::Match match = akin::match(profile)["a"];
  CHECK(nearest_names(match) == Names{"near", "mid", "far"});
  CHECK(match.nearest[0].distance == Approx(0.05));
  CHECK(match.nearest[0].similarity == akin::similarity(profile["a"], profile["near"]));
  CHECK(match.tied.empty());
  CHECK(match.close);
  CHECK(akin::match(profile, profile)["a"].nearest[0].name == "near");
  CHECK(nearest_names(akin::match(profile, akin::Profile{profile.runs()})["a"]) ==
        Names{"a", "near", "mid"});
}

TEST_CASE("Match options limit the kernels and their neighbours", "[match]") {
  const akin::Profile profile =
      profile_of({kernel_at("one", 0.1), kernel_at("two", 0.2), kernel_at("three", 0.4)});
  akin::MatchOptions options;
  options.top = 1;
  options.kernels = {"three"};
  const akin::Matching result = akin::match(profile, options);
  CHECK(result.kernels.size() == 1);
  CHECK(nearest_names(result["three"]) == Names{"two"});
  options.top = 100;
  CHECK(akin::match(profile, options)["three"].nearest.size() == 2);
  options.kernels = {"tree"};
  CHECK_THROWS_WITH(akin::match(profile, options), Says("did you mean three?"));
  options.top = 0;
  CHECK_THROWS_WITH(akin::match(profile, options), Says("at least 1"));
}

TEST_CASE("Matches that can't be told apart are tied, also beyond the top", "[match]") {
  akin::MatchOptions options;
  options.top = 1;
  const akin::Profile suite =
      profile_of({kernel_at("far", 0.9), kernel_at("second", 0.605), kernel_at("first", 0.4)});
  const akin::Match match = akin::match(profile_of({kernel_at("k", 0.5)}), suite, options)["k"];
  CHECK(nearest_names(match) == Names{"first"});
  CHECK(match.tied == Names{"second"});
}

TEST_CASE("The spread between runs widens a tie", "[match]") {
  const akin::Profile suite = profile_of({kernel_at("low", 0.4), kernel_at("high", 0.65)});
  const auto tied = [&](double spread) {
    const akin::Profile runs{{run_of({kernel_at("k", 0.5 - spread)}), run_of({kernel_at("k", 0.5)}),
                              run_of({kernel_at("k", 0.5 + spread)})}};
    return akin::match(runs, suite)["k"].tied;
  };
  CHECK(tied(0.001).empty());
  CHECK(tied(0.05) == Names{"high"});
}

TEST_CASE("Nothing is close when the nearest is another kind, on any scale", "[match]") {
  const akin::Profile profile =
      profile_of({kernel_at("a", 0.1), kernel_at("b", 0.2), kernel_at("odd", 0.9)});
  akin::MatchOptions options;
  options.scale = GENERATE(akin::Scale::fixed, akin::Scale::zscore, akin::Scale::minmax);
  const akin::Matching result = akin::match(profile, options);
  CHECK(result["a"].close);
  CHECK_FALSE(result["odd"].close);
  CHECK(result["odd"].nearest[0].name == "b");
}

TEST_CASE("Weights decide what is close, as they decide the similarity", "[match]") {
  akin::MatchOptions options;
  options.weights = {{"topdown", 0.01}};
  const akin::Match match =
      akin::match(profile_of({kernel_at("a", 0.1), kernel_at("odd", 0.9)}), options)["odd"];
  CHECK(match.nearest[0].similarity > 0.9);
  CHECK(match.close);
}

TEST_CASE("A population's scale ignores its constant features", "[match]") {
  const akin::Profile profile = profile_of({kernel_at("a", 0.1, 0.3), kernel_at("b", 0.2, 0.3)});
  const auto distance = [&](akin::Scale scale) {
    akin::MatchOptions options;
    options.scale = scale;
    return akin::match(profile, options)["a"].nearest[0].distance;
  };
  CHECK(distance(akin::Scale::none) == Approx(0.1));
  CHECK(distance(akin::Scale::minmax) == Approx(1));
  CHECK(distance(akin::Scale::zscore) == Approx(2));
}

TEST_CASE("Kernels that lack the chosen set are skipped, with the reason", "[match]") {
  const akin::Matching result = akin::match(
      profile_of({kernel_at("odd", 0.1), sampled_kernel("a", 0.1), sampled_kernel("b", 0.2)}));
  CHECK(result.sets == Names{"sampled"});
  CHECK(result.kernels.size() == 2);
  REQUIRE(result.skipped.size() == 1);
  CHECK(result.skipped[0].name == "odd");
  CHECK_THROWS_WITH(result["odd"], "'odd' was skipped: no sampled values were recorded");
  CHECK_THROWS_WITH(result["aa"], Says("did you mean a?"));
}

TEST_CASE("A match needs something to match with", "[match]") {
  const akin::Profile lone = profile_of({kernel_at("a", 0.1)});
  CHECK_THROWS_WITH(akin::match(lone), Says("no other kernel"));
  CHECK_THROWS_WITH(akin::match(lone, akin::Profile{}), Says("to match against has no kernels"));
  CHECK_THROWS_WITH(akin::match(lone, profile_of({timed_kernel("b")})), Says("no feature set in"));
  CHECK_THROWS_WITH(akin::match(profile_of({kernel_at("a", 0.1), timed_kernel("b")})),
                    Says("the others lack its features"));
}

TEST_CASE("IsSimilarTo checks a threshold", "[catch2]") {
  const akin::Kernel reference = kernel_at("reference", 0.1, 0.5);
  CHECK_THAT(kernel_at("twin", 0.12, 0.5), akin::IsSimilarTo(reference, 0.9));
  CHECK_THAT(kernel_at("other", 0.1, 0.1), !akin::IsSimilarTo(reference, 0.9));
  CHECK_THAT(kernel_at("other", 0.1, 0.1), akin::IsSimilarTo(reference, 0.9, {"topdown.retiring"}));
  CHECK_THROWS_WITH(akin::IsSimilarTo(reference, 90), Says("between 0 and 1"));
  CHECK_THROWS_AS(akin::IsSimilarTo(reference, 0.9).match(timed_kernel("timed")), akin::Error);
}

TEST_CASE("IsSimilarTo explains the kernel that failed", "[catch2]") {
  const akin::IsSimilarTo matcher{kernel_at("triad", 0.1, 0.5), 0.9};
  REQUIRE(matcher.match(kernel_at("copy", 0.1, 0.5)));
  CHECK_THAT(matcher.toString(), Says("'copy' and 'triad'"));
  const akin::Kernel sort = kernel_at("sort", 0.4, 0.1);
  REQUIRE_FALSE(matcher.match(sort));
  CHECK(Catch::StringMaker<akin::Kernel>::convert(sort) == "'sort'");
  CHECK(matcher.toString() ==
        "has a similarity of at least 0.9 to 'triad'\n"
        "'sort' and 'triad': similarity 0.368, distance 0.500, by topdown features\n"
        "feature                   sort  triad  share\n"
        "topdown.memory_bound     0.100  0.500    64%\n"
        "topdown.retiring         0.400  0.100    36%\n"
        "topdown.frontend_bound   0.000  0.000     0%\n"
        "topdown.bad_speculation  0.000  0.000     0%\n"
        "topdown.core_bound       0.000  0.000     0%\n");
}

TEST_CASE("A set whose features were all redefined is left out, with that reason", "[sets]") {
  akin::FeatureSet newer = faults_set();
  newer.version = 2;
  for (akin::Feature& feature : newer.features) feature.since = 2;
  const akin::Kernel kernel = with_faults(kernel_at("k", 0.1), 0.5);
  const akin::Profile before{{run_defining(faults_set(), {kernel})}};
  const akin::Profile now{{run_defining(newer, {kernel})}};
  for (const Names& features : {Names{}, Names{"topdown", "faults"}}) {
    akin::MatchOptions options;
    options.features = features;
    const akin::Matching matching = akin::match(now, before, options);
    CHECK(matching.sets == Names{"topdown"});
    REQUIRE(codes(matching.warnings) == Names{"different_definitions"});
    CHECK_THAT(matching.warnings[0].message, Says("leaves out faults.minor, faults.major"));
    CHECK(codes(akin::explain(now["k"], before["k"], features).warnings) ==
          Names{"different_definitions"});
  }
}

TEST_CASE("The basis of an analysis is known without running it", "[match]") {
  const akin::Profile profile{
      {run_defining(faults_set(), {with_faults(timed_kernel("a"), 0.5), timed_kernel("b")})}};
  const akin::Basis basis = akin::basis_of(profile);
  CHECK(basis.features == Names{"faults.minor", "faults.major"});
  CHECK(basis.feature_labels.at("faults.major") == "major faults");
  CHECK(basis.skipped.at(0).name == "b");

  akin::AnalysisOptions options;
  options.weights = {{"faults.miner", 2}};
  CHECK_THROWS_WITH(akin::basis_of(profile, options), Says("did you mean faults.minor"));
}

TEST_CASE("Each value of an option has one name", "[report]") {
  const auto in_order = [](const auto& values) {
    Names names(values.size());
    for (const auto& [name, value] : values) names.at(static_cast<std::size_t>(value)) = name;
    return names;
  };
  CHECK(in_order(akin::scale_names()) == Names{"fixed", "none", "zscore", "minmax"});
  CHECK(in_order(akin::metric_names()) ==
        Names{"euclidean", "manhattan", "cosine", "jensen_shannon"});
  CHECK(in_order(akin::method_names()) == Names{"ward", "kmeans", "average", "complete", "single"});
  CHECK(in_order(akin::criterion_names()) ==
        Names{"vote", "silhouette", "calinski_harabasz", "davies_bouldin", "dunn", "gap", "bic"});
  CHECK(in_order(akin::verdict_names()) ==
        Names{"same", "changed", "slower", "faster", "unsure", "added", "removed"});
  CHECK(akin::suggest_names("wart", {"single", "ward"}) == "did you mean ward?");
}

TEST_CASE("Errors and warnings are printed without their control characters", "[report]") {
  CHECK(akin::to_string(akin::Error{"a\x1b[2J"}) == R"(a\x1b[2J)");
  const std::vector<akin::Warning> warnings{{"odd", "a\x1b[2J"}, {"even", "b"}};
  CHECK(akin::to_string(warnings) == "warning: a\\x1b[2J\nwarning: b\n");
  CHECK_THAT(akin::json_report(warnings),
             Says(R"("code": "odd")") && Says(R"("message": "a\u001b[2J")"));
}
