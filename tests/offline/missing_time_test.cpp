// Tests kernels that lack a time or calls, profiles that have only times, and the footing of counts
// over several runs.
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/coverage.hpp>
#include <akin/analysis/diff.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/place.hpp>
#include <akin/analysis/predict.hpp>
#include <akin/detail/features/work_rates.hpp>
#include <akin/io/load_any.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/diff_junit.hpp>
#include <akin/report/diff_markdown.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/html.hpp>
#include <akin/report/json.hpp>
#include <akin/report/text.hpp>
#include <nlohmann/json.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace missing_time {

using namespace made_up;
using akin::Verdict;

akin::Kernel taking(akin::Kernel kernel, double seconds, double calls = 10) {
  kernel.seconds = kernel.inclusive_seconds = kernel.batches.at(0).seconds = seconds;
  kernel.calls = kernel.batches.at(0).calls = calls;
  return kernel;
}

akin::Kernel untimed(std::string name, double retiring = 0.3) {
  return taking(kernel_at(std::move(name), retiring, 1 - retiring), 0, 0);
}

akin::Profile only_times(double stencil_seconds, double calls = 10) {
  return profile_of(
      {taking(timed_kernel("stencil"), stencil_seconds, calls), taking(timed_kernel("dot"), 0.1)});
}

template <class Result>
nlohmann::json kernels_of(const Result& result) {
  return nlohmann::json::parse(akin::json_report(result)).at("kernels");
}

TEST_CASE("A missing time is shown as missing, and a self time of zero as zero", "[missing]") {
  akin::Kernel parent = untimed("parent");
  parent.inclusive_seconds = 1;
  const akin::Profile profile = profile_of({kernel_at("timed", 0.3), untimed("untimed")});
  CHECK_THAT(akin::to_string(profile), !Says("0 s") && !Says(" 0.0%"));
  CHECK_THAT(akin::to_string(profile_of({untimed("k")})), Says("self") && Says(" - "));
  CHECK_THAT(akin::to_string(profile_of({parent})), Says("0 s"));
  CHECK_THAT(akin::html_report(profile).html, !Says(">0 s") && !Says(">0.0%<"));
  for (const char* key : {"seconds", "inclusive_seconds", "calls"})
    CHECK(kernels_of(profile).at(1).at(key).is_null());
  CHECK(kernels_of(profile_of({parent})).at(0).at("seconds") == 0);
}

TEST_CASE("CSV has empty cells for missing times and calls", "[missing]") {
  const Scratch scratch;
  akin::save_csv(profile_of({untimed("a"), untimed("b")}), scratch.path("t.csv"));
  CHECK_THAT(scratch.read("t.csv"), Says("\na,,,,"));
  const akin::Profile back = akin::load_any(scratch.path("t.csv"));
  CHECK(kernels_of(back).at(0).at("seconds").is_null());
  CHECK(akin::features(back["a"]).at("topdown.retiring") == Approx(0.3));
  CHECK(back.warnings().empty());
}

TEST_CASE("Means and rates are over the runs that have the numbers", "[missing]") {
  const auto working = [](double seconds, double calls, bool declares_work = true) {
    akin::Kernel kernel = taking(timed_kernel("k"), seconds, calls);
    if (declares_work) kernel.batches[0].counts["work.bytes"] = 8e9;
    return run_of({kernel});
  };
  const akin::Profile profile{{working(2, 0), working(0, 10), working(2, 10, false)}};
  CHECK(profile["k"].seconds == 2);
  CHECK(profile["k"].calls == 10);
  CHECK(akin::detail::working_seconds(profile).at("k") == 2);
  CHECK(akin::detail::bytes_per_second(profile["k"]).value().value == 4e9);
  const nlohmann::json kernel = kernels_of(profile).at(0);
  CHECK(kernel.at("runs") == 3);
  CHECK(kernel.at("counts").at("work.bytes").get<double>() / kernel.at("seconds").get<double>() ==
        4e9);
}

TEST_CASE("Brief runs together give enough samples, though JSON has their mean", "[missing]") {
  const akin::Profile profile{std::vector(3, run_of({sampled_kernel("k", 0.1, 5)}))};
  CHECK(profile["k"].counts().at("samples.work") == 15);
  const nlohmann::json kernel = kernels_of(profile).at(0);
  CHECK(kernel.at("counts").at("samples.work") == 5);
  CHECK(kernel.at("absent").count("sampled") == 0);
}

TEST_CASE("A diff says which kernels lack a time", "[missing]") {
  akin::DiffOptions options;
  options.fail_on = {Verdict::slower};
  const akin::Diff diff = akin::diff(
      profile_of({kernel_at("k", 0.3, 0.7), kernel_at("lost", 0.3, 0.7), untimed("old")}),
      profile_of({kernel_at("k", 0.3, 0.7), untimed("lost")}), options);
  CHECK(diff["lost"].time == Verdict::unsure);
  CHECK(kernels_of(diff).at(1).at("time_share").is_null());
  CHECK_THAT(akin::to_string(diff), Says("1 without a time to compare") &&
                                        Says("lack one on a side: 'lost'") && !Says("0.0%"));
  CHECK_THAT(akin::markdown_report(diff), Says("| - | removed"));
  CHECK_THAT(akin::junit_report(diff), Says(R"(name="lost"><skipped)") && !Says(" 0.0%"));
}

TEST_CASE("By default, imports that have only times are checked by those", "[missing]") {
  const akin::Diff diff = akin::diff(only_times(0.9), only_times(2.7));
  CHECK(diff.fail_on == std::set{Verdict::slower});
  CHECK(diff.failures == 1);
  CHECK(codes(diff.warnings) == Names{"no_features"});
  CHECK(kernels_of(diff).at(0).at("baseline_seconds") == 0.9);
  CHECK(kernels_of(diff).at(0).at("current_seconds") == 2.7);
  CHECK_THAT(akin::to_string(diff), Says("time 900 ms to 2.7 s") && Says("fails on: slower"));
  CHECK_THAT(akin::to_string(akin::diff(only_times(1), only_times(1, 5))),
             Says("time 100 ms to 200 ms a call"));
  CHECK(akin::diff(only_times(0.9), only_times(0.9)).failures == 0);
}

TEST_CASE("A check doesn't fall back on times that can't stand in", "[missing]") {
  akin::DiffOptions strict;
  strict.falls_back_on_times = false;
  CHECK_THROWS_WITH(akin::diff(only_times(1), only_times(1), strict), Says("fail on 'slower'"));
  akin::Run run = only_times(1).runs().front();
  run.origin.machine = "elsewhere";
  CHECK_THROWS_WITH(akin::diff(only_times(1), akin::Profile{{run}}), Says("another machine"));
  run.origin.backends = {{"timer", true, ""}};
  CHECK_THROWS_WITH(akin::diff(akin::Profile{{run}}, akin::Profile{{run}}), Says("no features"));
  const akin::Profile empty = profile_of({taking(timed_kernel("k"), 0)});
  CHECK_THROWS_WITH(akin::diff(empty, empty), Says("no kernel has a time on both sides"));
}

TEST_CASE("Errors about kernels with only times and work are true", "[missing]") {
  akin::Kernel triad = timed_kernel("triad");
  triad.batches[0].counts = {{"work.flops", 1e9}, {"work.bytes", 1e10}};
  const akin::Profile work = profile_of({triad});
  akin::DiffOptions options;
  options.fail_on = {Verdict::slower};
  const akin::Diff diff = akin::diff(work, work, options);
  CHECK(diff["triad"].time == Verdict::same);
  CHECK_THAT(diff.warnings.at(0).message,
             Says("roofline is used only if named") && !Says("in common"));
  CHECK_THROWS_WITH(akin::coverage(work, work), Says("roofline is used only if named"));
  CHECK_THROWS_WITH(akin::match(only_times(1)), Says("import hardware counters"));
  CHECK_THROWS_WITH(akin::cluster(only_times(1)), Says("import hardware counters"));
}

TEST_CASE("Coverage says which kernels its shares leave out", "[missing]") {
  const akin::Profile proxy = profile_of({kernel_at("p", 0.3, 0.7)});
  const akin::Coverage partly =
      akin::coverage(profile_of({kernel_at("a", 0.3, 0.7), untimed("b", 0.9)}), proxy);
  CHECK(codes(partly.warnings) == Names{"missing_times"});
  CHECK(kernels_of(partly).at(1).at("time_share").is_null());
  CHECK_THAT(akin::to_string(partly), !Says(" 0.0%"));
  CHECK_THAT(akin::to_string(akin::coverage(profile_of({untimed("a"), untimed("b", 0.9)}), proxy)),
             Says("50.0% of the kernels"));
}

TEST_CASE("A kernel without a time gets no prediction, and no place on that device", "[missing]") {
  const auto suite = [](double seconds) {
    std::vector<akin::Kernel> kernels;
    for (const double retiring : {0.1, 0.3, 0.5, 0.7, 0.9})
      kernels.push_back(taking(kernel_at(std::to_string(retiring), retiring), seconds));
    return profile_of(kernels);
  };
  const akin::Prediction prediction =
      akin::predict(profile_of({kernel_at("a", 0.3), untimed("b")}), suite(2), suite(1));
  CHECK(prediction.seconds == Approx(0.5));
  CHECK(kernels_of(prediction).at(1).at("seconds").is_null());
  CHECK_THAT(akin::to_string(prediction), Says("have no time: 'b'") && !Says(" 0 s"));

  const akin::Profile devices{
      {run_of({untimed("a"), timed_kernel("b")}, {{"platform", "cpu"}}),
       run_of({timed_kernel("a"), timed_kernel("b")}, {{"platform", "gpu"}})}};
  CHECK(akin::place_kernels(devices, {}).best_device == "gpu");
}

}  // namespace missing_time
