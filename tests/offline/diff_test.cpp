// Tests the verdicts of `diff`, on made-up kernels and on the RAJA Performance Suite under two
// compilers.
#include <akin/analysis/diff.hpp>
#include <akin/detail/formats/ncu/launches.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/io/load_any.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/diff_junit.hpp>
#include <akin/report/diff_markdown.hpp>
#include <akin/report/diff_text.hpp>
#include <nlohmann/json.hpp>

#include "made_up.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace diffing {

using namespace made_up;
using akin::Verdict;

/// Makes a run for each value of `topdown.retiring`.
akin::Profile runs_at(const std::vector<double>& places) {
  std::vector<akin::Run> runs;
  runs.reserve(places.size());
  for (const double place : places) runs.push_back(run_of({kernel_at("k", place)}));
  return akin::Profile{runs};
}

akin::Profile batches_at(double first, double second) {
  return profile_of({kernel_of("k", {batch_at(first, 0), batch_at(second, 0)})});
}

akin::Profile timed(const std::vector<double>& seconds, double calls = 10) {
  std::vector<akin::Run> runs = runs_at(std::vector(seconds.size(), 0.3)).runs();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i].kernels[0].seconds = seconds[i];
    runs[i].kernels[0].calls = calls;
  }
  return akin::Profile{runs};
}

akin::Profile from(const akin::Profile& profile, const char* machine,
                   const char* backend = "topdown") {
  akin::Run run = profile.runs().front();
  run.origin.machine = machine;
  run.origin.backends = {{backend, true, ""}, {"timer", true, ""}};
  return akin::Profile{{run}};
}

Verdict character(const akin::Profile& baseline, const akin::Profile& current) {
  return akin::diff(baseline, current)["k"].character;
}

TEST_CASE("A change must pass both the least distance and the kernel's own spread", "[diff]") {
  const akin::Profile steady = runs_at({0.299, 0.3, 0.301});
  CHECK(character(steady, runs_at({0.39})) == Verdict::same);
  CHECK(character(steady, runs_at({0.41})) == Verdict::changed);
  const akin::Profile noisy = runs_at({0.26, 0.3, 0.34});
  CHECK(akin::diff(noisy, noisy)["k"].distance_limit.value_or(0) == Approx(0.2));
  CHECK(character(noisy, runs_at({0.49})) == Verdict::unsure);
  CHECK(character(noisy, runs_at({0.51})) == Verdict::changed);

  akin::DiffOptions options;
  options.least_distance = 0.05;
  options.spreads = 2;
  CHECK(akin::diff(noisy, runs_at({0.39}), options).failures == 1);
  options.spreads = -1;
  CHECK_THROWS_WITH(akin::diff(noisy, noisy, options), Says("zero or more"));
}

TEST_CASE("Medians keep one odd run from deciding", "[diff]") {
  const akin::KernelDiff kernel =
      akin::diff(runs_at({0.3, 0.3, 0.3}), runs_at({0.3, 0.9, 0.31}))["k"];
  CHECK(kernel.distance.value() == Approx(0.01));
  CHECK(akin::diff(runs_at({0.3, 0.9, 0.3}), runs_at({0.3}))["k"].distance.value() ==
        Approx(0).margin(1e-12));
}

TEST_CASE("One baseline run takes its spread from its batches, or says that it has none",
          "[diff]") {
  CHECK(character(batches_at(0.299, 0.301), runs_at({0.45})) == Verdict::changed);
  CHECK(character(batches_at(0.25, 0.35), runs_at({0.45})) == Verdict::unsure);
  CHECK(character(batches_at(0.299, 0.301), batches_at(0.4, 0.5)) == Verdict::unsure);
  CHECK(akin::diff(batches_at(0.25, 0.35), runs_at({0.3})).warnings.empty());
  CHECK(character(runs_at({0.3}), runs_at({0.45})) == Verdict::unsure);
  CHECK(character(runs_at({0.3}), runs_at({0.6})) == Verdict::changed);
  CHECK(codes(akin::diff(runs_at({0.3}), runs_at({0.3})).warnings) == Names{"no_spread"});
}

TEST_CASE("Time is judged apart, per call, and fails only on request", "[diff]") {
  const akin::Profile steady = timed({0.99, 1, 1.01});
  const akin::Diff slower = akin::diff(steady, timed({1.5}));
  CHECK(slower["k"].time == Verdict::slower);
  CHECK(slower["k"].character == Verdict::same);
  CHECK(slower["k"].time_ratio.value() == Approx(1.5));
  CHECK(slower.failures == 0);
  CHECK(akin::diff(steady, timed({0.5}))["k"].time == Verdict::faster);
  CHECK(akin::diff(steady, timed({1.08}))["k"].time == Verdict::same);
  CHECK(akin::diff(steady, timed({2}, 20))["k"].time == Verdict::same);
  CHECK(akin::diff(timed({0.8, 1, 1.2}), timed({1.5}))["k"].time == Verdict::unsure);
  CHECK(akin::diff(batches_at(0.3, 0.3), timed({1.2}))["k"].time == Verdict::unsure);
  CHECK(akin::diff(batches_at(0.3, 0.3), timed({1.3}))["k"].time == Verdict::slower);
  CHECK_FALSE(akin::diff(steady, timed({0}))["k"].time_ratio);
  akin::DiffOptions options;
  options.fail_on = {Verdict::slower};
  CHECK(akin::diff(steady, timed({1.5}), options).failures == 1);
}

TEST_CASE("A diff lists what moved, and added, removed and featureless kernels", "[diff]") {
  const akin::Profile before =
      profile_of({kernel_at("k", 0.5, 0.02), kernel_at("old", 0.1), timed_kernel("io")});
  const akin::Profile after = profile_of({kernel_at("k", 0.5, 0.41), kernel_at("new", 0.1),
                                          kernel_at("io", 0.1), timed_kernel("log")});
  akin::DiffOptions options;
  const akin::Diff diff = akin::diff(before, after, options);
  CHECK(diff.failures == 1);
  CHECK(diff["k"].time_share == 0.25);
  CHECK_THAT(diff["io"].doubt, Says("in the baseline, no topdown"));
  CHECK(diff.added.size() == 2);
  CHECK(diff.removed.at(0).name == "old");
  CHECK_THAT(akin::to_string(diff),
             Says("FAILED: 1 of 2 kernels changed character (25.0% of the kernels' time)") &&
                 Says("memory bound 0.02 to 0.41") && Says("removed"));
  options.fail_on = {Verdict::added, Verdict::removed, Verdict::unsure};
  CHECK(akin::diff(before, after, options).failures == 4);
}

TEST_CASE("Another CPU or back end is said, and times are then not compared", "[diff]") {
  const akin::Profile baseline = from(timed({1}), "Xeon");
  for (const auto& [current, words] :
       {std::pair{from(timed({9}), "EPYC"), "ran on Xeon and this on EPYC"},
        {from(timed({9}), "Xeon", "papi"), "from topdown and this from papi"}}) {
    const akin::Diff diff = akin::diff(baseline, current);
    CHECK(diff["k"].time == Verdict::unsure);
    CHECK_FALSE(diff["k"].time_ratio);
    CHECK(diff["k"].character == Verdict::same);
    CHECK_THAT(diff.warnings.at(0).message, Says(words) && Says("times are not compared"));
  }
}

TEST_CASE("Another number of OpenMP threads draws a warning", "[diff]") {
  akin::Run run = run_of({kernel_at("k", 0.3)});
  run.origin.metadata["omp_num_threads"] = "2";
  const auto warnings = akin::diff(runs_at({0.29, 0.3, 0.31}), akin::Profile{{run}}).warnings;
  REQUIRE(codes(warnings) == Names{"different_threads"});
  CHECK_THAT(warnings.front().message, Says("no OMP_NUM_THREADS and this OMP_NUM_THREADS=2"));
}

TEST_CASE("Lost vectorising is a change, and another CPU's caches are none", "[diff]") {
  const auto with = [](const char* feature, double samples, const char* machine) {
    akin::Kernel kernel = sampled_kernel("k", 0.1);
    kernel.batches[0].counts[feature] = samples;
    return from(profile_of({kernel}), machine, "sampler");
  };
  CHECK(character(with("sampled.vectorised", 1000, "a"), with("sampled.vectorised", 0, "a")) ==
        Verdict::changed);
  CHECK(character(with("sampled.working_set", 800, "a"), with("sampled.working_set", 0, "a")) ==
        Verdict::changed);
  CHECK(character(with("sampled.working_set", 800, "a"), with("sampled.working_set", 0, "b")) ==
        Verdict::same);
  akin::DiffOptions unscaled;
  unscaled.scale = akin::Scale::none;
  CHECK(akin::diff(with("sampled.working_set", 800, "a"), with("sampled.working_set", 0, "b"),
                   unscaled)
            .failures == 0);
}

TEST_CASE("Few samples give no sure verdict, even if their batches agree", "[diff]") {
  const auto sampled = [](double divides, double samples) {
    akin::Batch batch = sampled_kernel("k", 0.1, samples / 2).batches.at(0);
    batch.counts["sampled.divides"] = divides * samples / 2;
    return profile_of({kernel_of("k", {batch, batch})});
  };
  CHECK(character(sampled(0, 20), sampled(0.04, 20)) == Verdict::unsure);
  CHECK(character(sampled(0, 200), sampled(0.04, 200)) == Verdict::changed);
}

TEST_CASE("A check for changes without features is an error, and one for times is not", "[diff]") {
  const akin::Profile bare = profile_of({timed_kernel("k")});
  CHECK_THROWS_WITH(akin::diff(runs_at({0.3}), bare),
                    Says("no feature set in common") && Says("slower"));
  CHECK_THROWS_WITH(akin::diff({}, bare), Says("the baseline has no kernels"));
  akin::DiffOptions options;
  options.fail_on = {Verdict::slower};
  CHECK(akin::diff(bare, timed({3}), options).failures == 1);
}

TEST_CASE("A check of times without times is an error", "[diff]") {
  akin::Kernel untimed = kernel_at("k", 0.3);
  untimed.seconds = untimed.inclusive_seconds = 0;
  akin::DiffOptions options;
  options.fail_on = {GENERATE(Verdict::slower, Verdict::faster)};
  CHECK_THROWS_WITH(akin::diff(timed({1}), profile_of({untimed}), options),
                    Says("no kernel has a time on both sides"));
}

TEST_CASE("A check whose kernels all lack features is an error", "[diff]") {
  const akin::Profile profile = profile_of({kernel_at("k", 0.3), timed_kernel("brief")});
  akin::DiffOptions options;
  options.kernels = {"brief"};
  CHECK_THROWS_WITH(akin::diff(profile, profile, options), Says("can be checked ('brief': "));
  options.fail_on = {Verdict::slower};
  CHECK(akin::diff(profile, profile, options).failures == 0);
}

TEST_CASE("Markdown marks the verdict that fails", "[diff]") {
  akin::DiffOptions options;
  options.fail_on = {Verdict::slower};
  CHECK_THAT(akin::markdown_report(akin::diff(timed({1}), timed({3}), options)),
             Says("| same | **3.0 times slower** |"));
}

TEST_CASE("What a verdict leaves out is still said", "[diff]") {
  const auto text = [](const akin::Profile& baseline, const akin::Profile& current) {
    return akin::to_string(akin::diff(baseline, current));
  };
  CHECK_THAT(text(timed({2, 1, 1}), timed({3})),
             Says("1 perhaps much slower") && Says("perhaps 3.0 times slower"));
  CHECK_THAT(text(timed({1}), timed({10}, 100)), Says("10 times the calls"));
  CHECK_THAT(text(runs_at({0.3, 0.3, 0.3, 0.6}), runs_at({0.6})),
             Says("without it 1 more would have changed"));
  akin::Run whole = timed({1}).runs().front();
  whole.origin.metadata["ranks"] = "4";
  CHECK_THAT(text(akin::Profile{{whole}}, timed({1})), Says("of 4 ranks and this of one process"));
  const akin::Profile imported{{run_of(whole.kernels, {{"ranks", "8"}})}};
  CHECK_THAT(text(akin::Profile{{whole}}, imported), Says("of 4 ranks and this of 8 ranks"));
  CHECK_THROWS_WITH(text(timed({1}), profile_of({kernel_at("other", 0.3)})),
                    Says("nothing to check"));

  akin::DiffOptions options;
  options.fail_on = {Verdict::slower};
  options.kernels = {"k"};
  const akin::Profile two = profile_of({kernel_at("k", 0.3), kernel_at("other", 0.3)});
  const akin::Diff elsewhere = akin::diff(from(two, "a"), from(two, "b"), options);
  CHECK_THAT(akin::to_string(elsewhere), Says("not checked: none of 1 kernel"));
  CHECK(elsewhere["k"].time_share == 0.5);
}

TEST_CASE("Markdown stays under GitHub's limit for a comment", "[diff]") {
  std::vector<akin::Kernel> kernels{kernel_at("k", 0.3)};
  for (int i = 0; i < 100; ++i)
    kernels.push_back(timed_kernel(std::string(2000, 'x') + std::to_string(i)));
  const std::string text = akin::markdown_report(akin::diff(runs_at({0.3}), profile_of(kernels)));
  CHECK(text.size() < 65'536);
  CHECK_THAT(text, Says("100 added") && Says("And 71 more."));
}

TEST_CASE("RAJAPerf's GCC runs pass, and its Clang runs fail", "[diff]") {
  SKIP_UNLESS(has_data("rajaperf"), "the public profiles");
  const auto runs = [](const char* compiler, int first, int last) {
    Names files;
    for (int i = first; i <= last; ++i)
      files.push_back(data_file(fmt::format("rajaperf/broadwell-{}/run{:02}.cali", compiler, i)));
    return akin::load_any(files);
  };
  const akin::Profile baseline = runs("gcc", 1, 5);
  for (int i = 1; i <= 5; ++i) {
    CHECK(akin::diff(baseline, runs("gcc", 5 + i, 5 + i)).failures == 0);
    const akin::Diff clang = akin::diff(baseline, runs("clang", i, i));
    CHECK(clang.failures >= 20);
    for (const char* name : {"Basic_IF_QUAD", "Apps_MASS3DEA", "Stream_DOT"})
      CHECK(clang[name].character == Verdict::changed);
    CHECK(clang["Apps_MASS3DEA"].time == Verdict::slower);
    CHECK(clang["Apps_MASS3DEA"].time_ratio.value() == Approx(11).epsilon(0.05));
  }
}

TEST_CASE("JSON and JUnit give each kernel's verdict", "[diff]") {
  const akin::Diff diff = akin::diff(
      profile_of({kernel_at("a<b>", 0.1), timed_kernel("brief")}),
      profile_of({kernel_at("a<b>", 0.6), timed_kernel("brief"), kernel_at("new", 0.1)}));
  const auto json = nlohmann::json::parse(akin::json_report(diff));
  CHECK(json.at("failures") == 1);
  CHECK(json.at("kernels").at(0).at("character") == "changed");
  CHECK(json.at("kernels").at(0).at("moved").at(0).at("feature") == "topdown.retiring");
  CHECK(json.at("added").at(0).at("name") == "new");
  CHECK_THAT(akin::junit_report(diff), Says(R"(tests="3" failures="1" errors="0" skipped="1")") &&
                                           Says(R"(name="a&lt;b&gt;"><failure)") &&
                                           Says(R"(name="brief"><skipped)"));
}

}  // namespace diffing
