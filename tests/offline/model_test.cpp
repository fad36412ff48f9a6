// Tests how counts give features, and how a profile adds up and pools its kernels.
#include <limits>

#include <akin/detail/profile/call_times.hpp>
#include <akin/model/features.hpp>
#include <akin/model/lookup.hpp>
#include <akin/model/subset.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

using namespace made_up;

TEST_CASE("Counts add, so a feature weighs each batch by its size", "[model]") {
  const akin::Kernel kernel = kernel_of("k", {batch_at(0.2, 0, 3000), batch_at(0.6, 0, 1000)});
  CHECK(kernel.counts().at("topdown.slots") == 4000);
  CHECK(akin::features(kernel).at("topdown.retiring") == Approx(0.3));
}

TEST_CASE("One name in several places of a run adds up", "[model]") {
  akin::Kernel first = kernel_at("k", 0.2);
  akin::Kernel second = kernel_at("k", 0.4);
  first.parents = {"solve"};
  second.parents = {"setup"};
  const akin::Profile profile = profile_of({first, kernel_at("K", 0.9), second});
  CHECK(profile.kernels().size() == 2);
  CHECK(profile["k"].calls == 20);
  CHECK(profile["k"].seconds == 2);
  CHECK(profile["k"].parents == Names{"setup", "solve"});
  CHECK(akin::features(profile["k"]).at("topdown.retiring") == Approx(0.3));
}

TEST_CASE("Runs pool their features and average their times", "[model]") {
  const akin::Profile profile{
      {run_of({kernel_at("both", 0.2)}),
       run_of({kernel_of("both", {batch_at(0.5, 0), batch_at(0.5, 0)}), kernel_at("one", 0.1)})}};
  CHECK(profile["both"].calls == 15);
  CHECK(profile["both"].seconds == 1.5);
  CHECK(akin::features(profile["both"]).at("topdown.retiring") == Approx(0.4));
  CHECK(profile["one"].seconds == 1);  // the run without it doesn't count as zero
  CHECK(profile.warnings().empty());
}

TEST_CASE("Runs whose labels differ are not pooled", "[model]") {
  const akin::Profile profile{{run_of({kernel_at("k", 0.2)}, {{"size", "1"}, {"variant", "a"}}),
                               run_of({kernel_at("k", 0.8)}, {{"size", "2"}, {"variant", "a"}})}};
  CHECK_THROWS_WITH(profile.kernels(), Says("size=1") && Says("size=2") && Says("where"));
  CHECK_THROWS_AS(profile["k"], akin::Error);
  CHECK_THROWS_AS(profile.where({{"variant", "a"}}).kernels(), akin::Error);
  CHECK(akin::features(profile.where({{"size", "2"}})["k"]).at("topdown.retiring") == Approx(0.8));
  CHECK_THROWS_WITH(profile.where({{"size", "3"}}), Says("no run has size=3") && Says("size=2"));
}

TEST_CASE("Pooling the runs of different machines carries a warning", "[model]") {
  std::vector<akin::Run> runs(2, run_of({kernel_at("k", 0.2)}));
  runs[1].origin.machine = "another";
  CHECK(codes(akin::Profile{runs}.warnings()) == Names{"mixed_runs"});
}

TEST_CASE("A new version of a set concerns only the runs that have that set", "[model]") {
  std::vector<akin::Run> runs(2, run_of({kernel_at("k", 0.2)}));
  runs[0].origin.set_versions = {{"topdown", 1}, {"gpu_traffic", 1}};
  runs[1].origin.set_versions = {{"topdown", 1}, {"gpu_traffic", 2}};
  CHECK(akin::Profile{runs}.warnings().empty());
  runs[1].origin.set_versions["topdown"] = 2;
  CHECK(codes(akin::Profile{runs}.warnings()) == Names{"mixed_runs"});
}

TEST_CASE("A missing feature is absent, never zero or NaN", "[model]") {
  akin::Kernel kernel = kernel_at("k", 0.5, 0.25);
  akin::Counts& counts = kernel.batches[0].counts;
  counts.erase("topdown.memory_bound");
  counts["topdown.core_bound"] = std::numeric_limits<double>::quiet_NaN();
  const auto values = akin::features(kernel);
  CHECK(values.count("topdown.memory_bound") == 0);
  CHECK(values.count("topdown.core_bound") == 0);
  CHECK(values.at("topdown.frontend_bound") == 0);

  CHECK(akin::features(kernel_of("no slots", {batch_at(0.5, 0.25, 0)})).empty());
  CHECK(akin::features(timed_kernel("timed")).empty());
  CHECK(akin::features(sampled_kernel("few samples", 0.5, 2)).empty());
}

TEST_CASE("A batch that lacks an imported ratio doesn't dilute it", "[model]") {
  const akin::Kernel kernel =
      kernel_of("k", {{1, 1, {{"topdown.retiring", 0.8}, {"topdown.retiring.weight", 1}}},
                      {1, 3, {{"topdown.retiring", 1.2}, {"topdown.retiring.weight", 3}}},
                      {1, 96, {}}});
  CHECK(akin::features(kernel).size() == 1);
  CHECK(akin::features(kernel).at("topdown.retiring") == Approx(0.5));
}

TEST_CASE("An unknown kernel name is answered with similar ones", "[model]") {
  const akin::Profile profile =
      profile_of({timed_kernel("ltimes"), timed_kernel("Stream_TRIAD"), timed_kernel("sweep")});
  CHECK(profile.contains("ltimes"));
  CHECK_FALSE(profile.contains("LTimes"));
  CHECK_THROWS_WITH(profile["ltime"], "no kernel is named 'ltime'; did you mean ltimes?");
  CHECK_THROWS_WITH(profile["triad"], Says("did you mean Stream_TRIAD?"));
  CHECK_THROWS_WITH(profile["fft"], Says("there are ltimes, Stream_TRIAD, sweep"));
  CHECK_THROWS_WITH(akin::Profile{}["fft"], Says("there are none"));
}

TEST_CASE("A subset keeps the named kernels", "[model]") {
  const akin::Profile profile = profile_of({timed_kernel("sweep"), timed_kernel("scatter")});
  const akin::Profile chosen = akin::subset(profile, {"scatter"});
  CHECK(chosen.contains("scatter"));
  CHECK_FALSE(chosen.contains("sweep"));
  CHECK_THROWS_WITH(akin::subset(profile, {"swep"}), Says("did you mean sweep?"));
}

TEST_CASE("Call times give quantiles within their shortest and longest", "[model]") {
  using akin::detail::time_bucket;
  const akin::CallTimes times{0.9e-6, 2e-3, {{time_bucket(1e-6), 90}, {time_bucket(1e-3), 10}}};
  CHECK(times.quantile(0) == 0.9e-6);
  CHECK(times.quantile(0.5) == Approx(1e-6).epsilon(0.03));
  CHECK(times.quantile(0.95) == Approx(1e-3).epsilon(0.03));
  CHECK(times.quantile(1) == 2e-3);
  CHECK_THROWS_AS(akin::CallTimes{}.quantile(0.5), akin::Error);
}

TEST_CASE("Labels are read as a user types them", "[model]") {
  CHECK(akin::labels_from(" size = 1,flags=-O=2,,size=1") ==
        akin::Labels{{"size", "1"}, {"flags", "-O=2"}});
  CHECK(akin::labels_from("").empty());
  CHECK_THROWS_WITH(akin::labels_from("size"), Says("'size' is not a label"));
  CHECK_THROWS_WITH(akin::labels_from("size=1,size=2"), Says("both '1' and '2'"));
}

TEST_CASE("A function's name stands for its kernel, unless that is ambiguous", "[model]") {
  const akin::Profile profile =
      profile_of({timed_kernel("void blas::axpy<float>(int)"), timed_kernel("dot<float>()"),
                  timed_kernel("dot<double>()"), timed_kernel("copy"), timed_kernel("copy(int)")});
  CHECK(akin::full_kernel_names(profile, {"axpy", "copy", "unknown"}) ==
        Names{"void blas::axpy<float>(int)", "copy", "unknown"});
  CHECK_THROWS_WITH(akin::full_kernel_names(profile, {"dot"}), Says("dot<double>(); dot<float>()"));
}

TEST_CASE("The runs' own warnings come once each, and without those of pooling", "[model]") {
  akin::Run here = run_of({timed_kernel("k")});
  here.warnings = {{"partial_run", "it was killed"}};
  akin::Run there = here;
  there.origin.machine = "another";
  const akin::Profile profile{{here, there}};
  CHECK(codes(profile.warnings_of_runs()) == Names{"partial_run"});
  CHECK(codes(profile.warnings()) == Names{"partial_run", "mixed_runs"});
}
