// Kernels that waited, could not be sampled, or were cut short: their reasons and their verdicts.
#include <akin/analysis/diff.hpp>
#include <akin/detail/features/derive.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/model/features.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/html.hpp>
#include <akin/report/json.hpp>
#include <akin/report/portability_json.hpp>
#include <akin/report/text.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"

namespace waiting {

using namespace made_up;
using akin::Verdict;

/// Each sample stands for 3 ms.
akin::Kernel step(double seconds, double work, const akin::Counts& more = {}, double calls = 200) {
  akin::Batch batch = sampled_kernel("", 0.1, work).batches.front();
  batch.calls = calls;
  batch.seconds = seconds;
  double samples = work;
  for (const auto& [name, value] : more) {
    batch.counts[name] = value;
    if (akin::detail::starts_with(name, "samples.") && name != "samples.refused") samples += value;
  }
  if (samples > 0) batch.counts["samples.seconds"] = 0.003 * samples;
  return kernel_of("k", {batch});
}

akin::Run sampled_run(std::vector<akin::Kernel> kernels) {
  akin::Run run = run_of(std::move(kernels));
  run.origin.backends = {{"topdown", false, "no PMU"}, {"sampler", true, ""}};
  run.origin.metadata["unsampled_threads"] = "raise ulimit -l";
  return run;
}

akin::Profile sampled(const akin::Kernel& kernel) { return akin::Profile{{sampled_run({kernel})}}; }

akin::Profile partial(std::vector<akin::Kernel> kernels) {
  akin::Run run = sampled_run(std::move(kernels));
  run.warnings.push_back({"partial_run", "it was killed"});
  return akin::Profile{{run}};
}

akin::KernelDiff judged(const akin::Kernel& baseline, const akin::Kernel& current) {
  akin::DiffOptions options;
  options.fail_on.clear();
  return akin::diff(sampled(baseline), sampled(current), options)["k"];
}

TEST_CASE("The reason for absent features is the true one, and its advice fits", "[waiting]") {
  const auto reason = [](const akin::Kernel& kernel) {
    return akin::detail::why_no_features(sampled(kernel)["k"]);
  };
  const auto is_only = [&](const akin::Kernel& kernel, const char* text) {
    CHECK_THAT(reason(kernel), Says(text) && !Says("more CPU time"));
  };
  CHECK_THAT(reason(step(0.02, 6)), Says("more CPU time"));
  CHECK_THAT(reason(step(0.002, 0)), Says("more CPU time"));
  CHECK_THAT(reason(step(0.006, 0, {{"samples.mpi", 2}})), Says("more CPU time"));
  is_only(step(2, 0, {{"scopes.interleaved", 1}}), "fibers");
  is_only(step(2, 3, {{"samples.refused", 1}}), "raise ulimit -l");
  is_only(step(2, 3, {{"samples.unreadable", 600}}), "replaced or unloaded");
  is_only(step(2, 3, {{"samples.mpi", 600}}), "waited in MPI");
  is_only(step(2, 0, {{"samples.mpi", 4}}), "waited in MPI");
  is_only(step(2, 3, {{"samples.openmp", 600}}), "waited in OpenMP");
  is_only(step(2, 3, {{"samples.spinning", 600}}), "spun");
  is_only(step(2, 0, {{"scopes.forked", 1}}), "in the child");
  is_only(step(2, 0), "asleep");
  CHECK(reason(step(2, 0)) == reason(step(7, 5)));
}

TEST_CASE("Counters say nothing of a kernel whose work a pool did", "[waiting]") {
  const auto features_with = [](const char* count, double seconds) {
    akin::Kernel kernel = step(0.3, 100, {{"topdown.slots", 10}, {"topdown.retiring", 5}});
    kernel.batches.front().counts[count] = seconds;
    akin::detail::derive_features(kernel, {});
    return akin::features(kernel);
  };
  CHECK(features_with("samples.delegated_seconds", 0.05).count("topdown.retiring") == 1);
  CHECK(features_with("samples.delegated_seconds", 0.25).count("topdown.retiring") == 0);
  CHECK(features_with("samples.delegated_seconds", 0.25).count("sampled.divides") == 1);
  CHECK(features_with("samples.doubtful_seconds", 1).empty());
}

TEST_CASE("The warning about partly covered kernels names the cause", "[waiting]") {
  const auto warning = [](const akin::Kernel& kernel) {
    const auto warnings =
        akin::explain(sampled(kernel)["k"], sampled(step(0.3, 100))["k"]).warnings;
    return warnings.empty() ? "" : warnings.front().code + ": " + warnings.front().message;
  };
  CHECK(warning(step(0.4, 100, {{"samples.mpi", 30}})).empty());
  CHECK_THAT(warning(step(3, 100)), Says("partly_covered") && Says("system calls"));
  CHECK_THAT(warning(step(3, 100, {{"samples.mpi", 300}})), Says("in MPI") && Says("10% of 'k'"));
  CHECK_THAT(warning(step(3, 100, {{"samples.openmp", 900}})), Says("OpenMP"));
  CHECK_THAT(warning(step(3, 100, {{"samples.unreadable", 900}})), Says("unloaded"));
  CHECK_THAT(warning(step(0.3, 100, {{"samples.refused", 1}})), Says("raise ulimit -l"));
}

TEST_CASE("Notable waiting is shown as such", "[waiting]") {
  const akin::Profile late = sampled(step(3, 100, {{"samples.mpi", 350}, {"samples.openmp", 50}}));
  CHECK_THAT(akin::to_string(late), Says("in MPI") && Says("70.0%") && Says("10.0%"));
  CHECK_THAT(akin::html_report(late).html, Says("in MPI") && Says("70.0%"));
  const auto json = [](const akin::Profile& profile) {
    return nlohmann::json::parse(akin::json_report(profile)).at("kernels").at(0).at("waiting");
  };
  CHECK(json(late).at("mpi") == 0.7);
  const akin::Profile busy = sampled(step(3, 990, {{"samples.mpi", 10}}));
  CHECK_THAT(akin::to_string(busy), !Says("in MPI"));
  CHECK(json(busy).is_null());
}

TEST_CASE("Waiting longer in MPI is not slower, and working longer is", "[waiting][diff]") {
  const akin::Kernel prompt = step(0.4, 133);
  const akin::Kernel late = step(3.4, 133, {{"samples.mpi", 400}});
  CHECK(judged(prompt, late).time == Verdict::same);
  CHECK(judged(prompt, late).character == Verdict::same);
  CHECK(judged(late, prompt).time == Verdict::same);
  CHECK(judged(prompt, step(3.4, 180, {{"samples.mpi", 400}})).time == Verdict::unsure);
  CHECK(judged(prompt, step(3.8, 266, {{"samples.mpi", 400}})).time == Verdict::slower);
  // The work may grow at the expense of the waiting.
  const akin::Kernel heavy = step(3.4, 532, {{"samples.mpi", 200}});
  CHECK(judged(late, heavy).time_ratio.value() == Approx(4));
  CHECK_THAT(akin::to_string(akin::diff(sampled(late), sampled(heavy))),
             Says("4.0 times slower outside MPI"));
  // With few samples, the same factor may be chance.
  CHECK(judged(step(0.04, 13), step(3, 26, {{"samples.mpi", 400}})).time == Verdict::unsure);
  CHECK_FALSE(
      judged(step(1, 0, {{"samples.mpi", 300}}), step(3, 2, {{"samples.mpi", 900}})).time_ratio);
  CHECK_FALSE(
      judged(step(3.4, 20, {{"samples.mpi", 60}, {"samples.refused", 1}}), late).time_ratio);
}

TEST_CASE("A little MPI doesn't hide other slowness", "[waiting][diff]") {
  const akin::Kernel before = step(0.4, 131, {{"samples.mpi", 2}});
  CHECK(judged(before, step(0.54, 178, {{"samples.mpi", 2}})).time == Verdict::slower);
  const akin::KernelDiff asleep = judged(before, step(2, 131, {{"samples.mpi", 2}}));
  CHECK(asleep.time == Verdict::unsure);
  CHECK(asleep.time_ratio.value() == Approx(5));
}

TEST_CASE("Counters that count polling give no verdict of character", "[waiting][diff]") {
  const auto counted = [](double retiring, double mpi) {
    akin::Kernel kernel = kernel_at("k", retiring);
    kernel.batches[0].counts.insert({{"samples.work", 5}, {"samples.mpi", mpi}});
    return kernel;
  };
  CHECK(judged(counted(0.1, 0), counted(0.9, 300)).character == Verdict::unsure);
  CHECK(judged(counted(0.1, 0), counted(0.9, 0)).character == Verdict::changed);
}

TEST_CASE("A partial run is compared per call, on the kernels that it reached", "[partial][diff]") {
  const akin::Profile whole{{sampled_run({step(3, 1000), sampled_kernel("output", 0.2)})}};
  akin::DiffOptions options;
  options.fail_on = {Verdict::changed, Verdict::slower, Verdict::faster, Verdict::added,
                     Verdict::removed};
  const akin::Profile cut = partial({step(0.3, 100, {}, 20)});
  for (const akin::Diff& diff :
       {akin::diff(whole, cut, options), akin::diff(cut, whole, options)}) {
    CHECK(diff.failures == 0);
    CHECK(diff["k"].time == Verdict::same);
    CHECK(codes(diff.warnings).at(0) == "partial_run");
    CHECK_THAT(akin::to_string(diff), Says("not judged: 'output'"));
  }
  CHECK(akin::diff(whole, partial({step(0.9, 300, {}, 20)}), options)["k"].time == Verdict::slower);
  const akin::Profile mixed{{cut.runs()[0], sampled_run({step(3, 1000)})}};
  CHECK(akin::diff(whole, mixed, options).removed.size() == 1);
  CHECK_FALSE(
      akin::diff(sampled(step(3, 1000, {}, 0)), partial({step(1, 333, {}, 0)}))["k"].time_ratio);
}

TEST_CASE("Unfinished calls are no part of the time per call", "[partial][diff]") {
  const akin::Kernel whole = step(3, 1000);
  akin::Counts open{{"unfinished.calls", 1}, {"unfinished.seconds", 60}};
  CHECK(judged(whole, step(60.15, 50, open, 11)).time_ratio.value() == Approx(1));
  CHECK_FALSE(judged(whole, step(60, 50, open, 1)).time_ratio);
  open["samples.mpi"] = 10'000;  // a job that hung
  CHECK(judged(whole, step(60.15, 50, open, 11)).time == Verdict::same);
}

}  // namespace waiting
