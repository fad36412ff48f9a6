// Tests the reports and analyses of runs with hot spots, parts and time outside their kernels.
#include <nlohmann/json.hpp>

#include <akin/model/lookup.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/diff_junit.hpp>
#include <akin/report/html.hpp>
#include <akin/report/json.hpp>
#include <akin/report/text.hpp>

#include "made_up_program.hpp"
#include "support/catch.hpp"

namespace whole_run_test {

using namespace made_up;
using akin::Verdict;
using nlohmann::json;

/// Of ten seconds, four are in "solve", one in "dot", three outside them and two waiting.
akin::Profile program(const std::string& kind = "functions") {
  return akin::Profile{{whole_run({two_loops(3, 1), code_at("dot", 1, 50, 0.9)}, 3, 2, kind)}};
}

akin::Profile functions(std::vector<akin::Kernel> kernels, double outside = 0.2) {
  return akin::Profile{{whole_run(std::move(kernels), outside)}};
}

/// Returns the first line that starts with `start`.
std::string line_of(const std::string& text, const std::string& start) {
  const std::size_t at = text.find('\n' + start);
  REQUIRE(at != std::string::npos);
  return text.substr(at + 1, text.find('\n', at + 1) - at - 1);
}

TEST_CASE("show counts the whole run, or says that it doesn't", "[whole run]") {
  const std::string text = akin::to_string(program());
  CHECK_THAT(line_of(text, "solve"), Says("40.0%"));
  CHECK_THAT(line_of(text, "(too small to describe)"), Says("30.0%"));
  CHECK_THAT(line_of(text, "(waiting in OpenMP or MPI)"), Says("20.0%"));
  CHECK_THAT(line_of(text, "kernel"), !Says("calls") && !Says("inclusive"));
  CHECK_THAT(text, Says(" solver.cpp:50") && Says("read_mesh") && !Says("scope"));
  CHECK_THAT(akin::to_string(program("")), Says("(outside scopes)"));
  CHECK_THAT(akin::to_string(functions({two_loops(3, 1)}, 0.1)),
             !Says("read_mesh") && !Says("(waiting"));
  CHECK_THAT(line_of(akin::to_string(akin::subset(program(), {"dot"})), "dot"), Says("10.0%"));

  const akin::Profile timed = profile_of({timed_kernel("a"), timed_kernel("b")});
  CHECK_THAT(akin::to_string(timed, {}, {"a"}), Says("50.0%") && Says("the time in all kernels"));
  const akin::Profile on_gpu{{whole_run({gpu_kernel("k", 0.5)}, 8, 0, "")}};
  CHECK_THAT(akin::to_string(on_gpu), Says("100.0%") && Says("the time in all kernels"));
}

TEST_CASE("show gives a named kernel's hot spots and parts", "[whole run]") {
  akin::Kernel kernel = two_loops(3, 1, 0.2);
  for (akin::Batch& batch : kernel.parts[1].batches) batch.counts["sampled.gathers"] = 90;
  const akin::Profile profile{{whole_run({kernel, code_at("dot", 1, 50)}, 3, 2)}};
  const std::string text = akin::to_string(profile, {}, {"solve"});
  CHECK_THAT(line_of(text, "solve"), Says("40.0%"));
  CHECK_THAT(text, Says("75.0%  solve     /src/solver.cpp:10") && !Says("dot"));
  CHECK_THAT(text, Says("25.0%  solve loop 2  solver.cpp:20  high irregular loads\n"));
  CHECK_THAT(line_of(akin::to_string(profile, {"sampled.gathers"}, {"solve"}), "solve loop 2"),
             Says("0.900"));

  const json report = json::parse(akin::json_report(profile, {}, {"solve"}));
  const json& solve = report.at("kernels").at(0);
  CHECK(solve.at("calls").is_null());
  CHECK(solve.at("time_share").get<double>() == Approx(0.4));
  CHECK(solve.at("hotspots").at(1).at("line") == 20);
  CHECK(solve.at("parts").at(1).at("share") == 0.25);
  CHECK(solve.at("parts").at(1).at("features").at("sampled.gathers").get<double>() == Approx(0.9));
  CHECK(report.at("runs").at(0).at("outside_scopes").at("seconds") == 3);
}

TEST_CASE("Coverage counts the time outside kernels, but not the waiting", "[whole run]") {
  const akin::Profile proxy = profile_of({sampled_kernel("triad", 0.2)});
  const akin::Coverage result = akin::coverage(program(""), proxy);
  CHECK(result.covered_time_share == Approx(0.5));
  CHECK(result.representatives.at(0).weight == Approx(0.5));
  CHECK_THAT(akin::to_string(result), Says("50.0% of the run") && Says("37.5% is outside scopes") &&
                                          Says("20.0% of the CPU time is waiting"));
  CHECK_THAT(akin::to_string(akin::coverage(akin::subset(program(), {"solve"}), proxy)),
             Says("100.0% of the kernels' time"));
}

TEST_CASE("The HTML report has hot spots, parts and the outside time", "[whole run]") {
  CHECK_THAT(akin::html_report(program()).html,
             Says("(40.0% of the run)") && Says("30.0% is too small to describe") &&
                 Says(">solver.cpp:20<") && Says(">solve loop 2<") && Says(">read_mesh<"));
}

TEST_CASE("Hostile names of functions, files and parts stay text", "[whole run]") {
  const std::string hostile = "\x1b[2J\"><img src=x>\xff\n";
  akin::Run run = whole_run({two_loops(3, 1), code_at("dot", 1, 50)}, 3);
  akin::Kernel& kernel = run.kernels[0];
  kernel.hotspots = kernel.parts[0].hotspots = {{hostile, hostile, 1, 1}};
  run.outside_scopes->hotspots = run.kernels[1].hotspots = {{hostile, "", 0, 1}};
  kernel.parts[1].name = hostile;
  const akin::Profile profile{{run}};
  kernel.parts[1].batches = kernel.parts[0].batches;
  const akin::Profile baseline{{run}};
  const akin::Diff diff = akin::diff(baseline, profile);
  REQUIRE(diff.failures == 1);
  akin::ReportOptions options;
  options.baseline = &baseline;
  const std::string page = akin::html_report(profile, options).html;
  const akin::Explanation why = akin::explain(profile["solve"], profile["dot"]);
  for (const std::string& text :
       {akin::to_string(profile), akin::to_string(profile, {"sampled"}, {"solve"}),
        akin::json_report(profile), akin::to_string(why), akin::json_report(why),
        akin::to_string(diff), akin::junit_report(diff), page})
    CHECK_THAT(text, Says("img src") && !Says("\x1b") && !Says("\xff"));
  CHECK_THAT(page + akin::junit_report(diff), !Says("<img"));
}

TEST_CASE("A part is found by its name, unless that is ambiguous", "[whole run]") {
  akin::Kernel twin = two_loops(1, 1);
  twin.name = "twin";
  twin.parts[1].name = "twin loop 2";
  const akin::Profile profile = functions({two_loops(3, 1), twin});
  CHECK(akin::kernel_or_part(profile, "twin loop 2").seconds == 1);
  CHECK_THROWS_WITH(akin::kernel_or_part(profile, "solve loop 1"), Says("solve, twin"));
}

TEST_CASE("A change to one loop is not diluted by the others", "[whole run][diff]") {
  const akin::Profile baseline = functions({two_loops(3, 1)});
  const akin::Profile current = functions({two_loops(3, 1, 0.3)});
  const akin::Diff diff = akin::diff(baseline, current);
  CHECK(diff.failures == 1);
  CHECK(diff["solve"].changed_part.value().name == "solve loop 2");
  CHECK_THAT(akin::to_string(diff), Says("in 'solve loop 2': ") && Says("(95.2% of the run)"));
  CHECK(json::parse(akin::json_report(diff)).at("kernels").at(0).at("changed_part").at("name") ==
        "solve loop 2");
  CHECK(akin::diff(baseline, baseline).failures == 0);

  const auto failures_with = [](const akin::Kernel& old_part, const akin::Kernel& part) {
    akin::Kernel before = two_loops(3, part.seconds);
    akin::Kernel now = before;
    before.parts[1] = old_part;
    now.parts[1] = part;
    return akin::diff(functions({before}), functions({now})).failures;
  };
  const auto loop = [](double seconds, double share, double samples, double noise) {
    return code_at("solve loop 2", seconds, 20, share, samples, noise);
  };
  CHECK(failures_with(loop(1, 0.9, 40, 0), loop(1, 0.1, 40, 0)) == 1);
  CHECK(failures_with(loop(1, 0.9, 30, 0), loop(1, 0.1, 30, 0)) == 0);        // few samples
  CHECK(failures_with(loop(0.3, 0.9, 700, 0), loop(0.3, 0.1, 700, 0)) == 0);  // small
  CHECK(failures_with(loop(1, 0.6, 700, 0.3), loop(1, 0.4, 700, 0.3)) == 0);  // noisy

  akin::Kernel renumbered = two_loops(3, 1);
  renumbered.parts[0].name = "solve loop 2";
  renumbered.parts[1].name = "solve loop 3";
  CHECK(akin::diff(baseline, functions({renumbered})).failures == 0);
}

TEST_CASE("A small function comes and goes without failing a diff", "[whole run][diff]") {
  akin::DiffOptions options;
  options.fail_on = {Verdict::added, Verdict::removed};
  const auto failures = [&](double seconds, double samples, double outside, const char* kind) {
    const akin::Kernel main = code_at("main", 10, 1, 0.2, samples);
    const akin::Kernel lone = code_at("lone", seconds, 2, 0.2, samples * seconds / 10);
    const akin::Profile with{{whole_run({main, lone}, 0, 0, kind)}};
    const akin::Profile without{{whole_run({main}, outside, 0, kind)}};
    const std::size_t added = akin::diff(without, with, options).failures;
    CHECK(akin::diff(with, without, options).failures == added);
    return added;
  };
  CHECK(failures(0.08, 5000, 0.04, "functions") == 0);
  CHECK(failures(0.08, 5000, 0.04, "") == 1);
  CHECK(failures(0.8, 5000, 0.5, "loops") == 1);
  CHECK(failures(0.8, 200, 0.5, "loops") == 0);  // It has only 16 samples.
  CHECK(failures(0.8, 200, 0, "loops") == 1);    // The other side has no time that could be its.
}

TEST_CASE("A function's total time is judged with its sampling error", "[whole run][diff]") {
  const auto verdict = [](double samples) {
    return akin::diff(functions({code_at("f", 1, 1, 0.2, samples)}),
                      functions({code_at("f", 2, 1, 0.2, 2 * samples)}))["f"]
        .time;
  };
  CHECK(verdict(300) == Verdict::slower);
  CHECK(verdict(14) == Verdict::unsure);
}

TEST_CASE("Scopes and functions are not mixed silently", "[whole run][diff]") {
  const akin::Diff diff = akin::diff(program(""), program());
  CHECK(codes(diff.warnings) == Names{"different_kernels"});
  CHECK_FALSE(diff.compares_times);
  CHECK_THROWS_WITH(akin::diff(program(""), functions({code_at("f", 1, 1)})),
                    Says("the baseline's kernels are scopes and this one's are functions"));
  CHECK(codes(akin::Profile{{program("").runs()[0], program().runs()[0]}}.warnings()) ==
        Names{"mixed_kernels"});
}

TEST_CASE("Totals of time say what they lack, and advice suits functions", "[whole run]") {
  akin::Run first = program().runs()[0];
  akin::Run second = first;
  first.labels = {{"platform", "a"}};
  second.labels = {{"platform", "b"}};
  first.kernels.push_back(code_at("tiny", 0.06, 99, 0.2, 15));
  const akin::Placement placement = akin::place_kernels(akin::Profile{{first, second}});
  CHECK(placement.stages.size() == 2);
  CHECK(codes(placement.warnings) == Names{"outside_kernels", "cpu_times", "outside_kernels"});
  CHECK_THAT(akin::to_string(functions({code_at("f", 0.01, 1, 0.2, 7)})),
             Says("run the program for longer") && !Says("akin::measure"));
}

}  // namespace whole_run_test
