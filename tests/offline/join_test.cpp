// Tests how `join` puts CPU and GPU features into one profile.
#include <cmath>

#include <akin/analysis/coverage.hpp>
#include <akin/analysis/diff.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/similarity.hpp>
#include <akin/detail/features/derive.hpp>
#include <akin/detail/support/function_name.hpp>
#include <akin/io/kernel_pairs.hpp>
#include <akin/model/features.hpp>
#include <akin/model/join.hpp>
#include <akin/model/subset.hpp>

#include "made_up.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace join_test {

using namespace made_up;

akin::Profile on_cpu() {
  return profile_of({kernel_at("a", 0.1), kernel_at("b", 0.4), kernel_at("c", 0.9)});
}

TEST_CASE("A joined kernel has both sets with equal weight, and the CPU's time", "[join]") {
  const akin::Joining joining = akin::join(
      on_cpu(), profile_of({gpu_kernel("b", 0.5), gpu_kernel("a", 0.1), gpu_kernel("d", 0.2)}));
  const akin::Profile& both = joining.profile;
  CHECK(joining.only_cpu == Names{"c"});
  CHECK(joining.only_gpu == Names{"d"});
  CHECK(both["a"].calls == 10);
  CHECK(both["a"].seconds == 1);
  CHECK(both["a"].counts().at("gpu.seconds") == 2);
  CHECK(both["d"].seconds == 2);
  CHECK(akin::distance(both["a"], both["b"], {"topdown"}) == Approx(0.3));
  CHECK(akin::distance(both["a"], both["b"], {"gpu_sol"}) == Approx(0.4));
  CHECK(akin::distance(both["a"], both["b"]) == Approx(std::sqrt((0.09 + 0.16) / 2)));

  const akin::Matching matching = akin::match(both);
  CHECK(matching.sets == Names{"topdown", "gpu_sol"});
  CHECK(matching.skipped.size() == 2);
}

TEST_CASE("Analyses don't mix the CPU's time with that of a joined GPU", "[join]") {
  const akin::Run run = on_cpu().runs().front();
  const akin::Profile cpu{{run, run, run}};
  const akin::Profile both =
      akin::join(cpu, profile_of({gpu_kernel("a", 0.1), gpu_kernel("d", 0.9)})).profile;
  const akin::Diff diff = akin::diff(cpu, both);
  CHECK(diff["a"].time_ratio == 1.0);
  CHECK(diff["a"].time_share == diff["b"].time_share);

  akin::CoverageOptions options;
  options.features = {"gpu_sol"};
  CHECK(akin::coverage(akin::subset(both, {"a", "d"}), profile_of({gpu_kernel("x", 0.1)}), options)
            .covered_time_share == Approx(0.5));
}

TEST_CASE("One kernel on the GPU doesn't push the CPU's others out of an analysis", "[join]") {
  const akin::Profile both = akin::join(on_cpu(), profile_of({gpu_kernel("a", 0.1)})).profile;
  CHECK(akin::match(both).sets == Names{"topdown"});
  CHECK(akin::match(both).skipped.empty());
  CHECK(akin::match(both).warnings.empty());

  const akin::Profile five =
      profile_of({kernel_at("a", 0.1), kernel_at("b", 0.2), kernel_at("c", 0.3),
                  kernel_at("d", 0.4), kernel_at("e", 0.5)});
  const akin::Matching few = akin::match(
      akin::join(five, profile_of({gpu_kernel("a", 0.1), gpu_kernel("b", 0.1)})).profile);
  REQUIRE(codes(few.warnings) == Names{"unused_set"});
  CHECK_THAT(few.warnings.front().message, Says("topdown,gpu_sol"));
}

TEST_CASE("Features that cover little of a kernel's time carry a warning", "[join]") {
  akin::Kernel kernel = gpu_kernel("graphs", 0.1);
  kernel.batches.front().counts["gpu.covered_seconds"] = 0.2;
  const auto warnings = akin::explain(kernel, gpu_kernel("b", 0.1)).warnings;
  REQUIRE(codes(warnings) == Names{"partly_covered"});
  CHECK_THAT(warnings.front().message, Says("only 10% of 'graphs'"));
}

TEST_CASE("A function's name is found in any signature", "[join]") {
  const char* signature = GENERATE(
      "f", "f(float *, int)", "void a::b::f<int>(T1)", "f[v1,abc](Array<long long, 1>)",
      "(anonymous namespace)::f(int)", "void at::<unnamed>::f<2>(int)",
      "void unnamed>::f<unnamed>::Type<2>, 4>(T1 *, unnamed>::Sizes<T2, 4>)",
      "void f<g(Iterator &)::[lambda() (instance 3)]::operator ()() lambda() (instance 7)]>(int)",
      "enable_if<!T7, void>::type f<int, 0>(T13)");
  CHECK(akin::detail::function_name(signature) == "f");
}

TEST_CASE("A function joins the kernel of its name, unless that is ambiguous", "[join]") {
  const akin::Profile gpu = profile_of(
      {gpu_kernel("std::enable_if<(1 > 0), void>::type app::a<std::pair<int, int>>(int *)", 0.1),
       gpu_kernel("void b<1>(int)", 0.2), gpu_kernel("void b<2>(int)", 0.6)});
  const akin::Joining plain = akin::join(on_cpu(), gpu);
  CHECK(plain.only_cpu == Names{"b", "c"});

  const akin::Joining summed =
      akin::join(on_cpu(), gpu, {{"b", "void b<1>(int)"}, {"b", "void b<2>(int)"}, {"c", "a"}});
  CHECK(summed.only_cpu == Names{"a"});
  CHECK(akin::features(summed.profile["b"]).at("gpu_sol.compute") == Approx(0.4));
  CHECK(summed.profile["b"].calls == 10);

  CHECK_THROWS_WITH(akin::join(on_cpu(), gpu, {{"b", "b"}}), Says("void b<1>(int); void b<2>"));
  CHECK_THROWS_WITH(akin::join(on_cpu(), gpu, {{"x", "a"}}), Says("in the CPU profile"));
  CHECK_THROWS_WITH(akin::join(on_cpu(), gpu, {{"a", "x"}}), Says("in the GPU profile"));
  CHECK_THROWS_WITH(akin::join(on_cpu(), gpu, {{"a", "a"}, {"b", "a"}}), Says("with both"));
  CHECK_THROWS_WITH(akin::join(on_cpu(), profile_of({gpu_kernel("x", 0)})), Says("pair their"));
}

TEST_CASE("The GPU's repeats keep their mean and their spread", "[join]") {
  const akin::Profile gpu{{run_of({gpu_kernel("a", 0.1)}), run_of({gpu_kernel("a", 0.3)}),
                           run_of({gpu_kernel("a", 0.8)})}};
  const akin::Profile both = akin::join(on_cpu(), gpu).profile;
  CHECK(both.runs().size() == 1);
  CHECK(both["a"].counts().at("gpu.seconds") == Approx(2));
  CHECK(akin::features(both["a"]).at("gpu_sol.compute") == Approx(0.4));
  CHECK(akin::explain(both["a"], gpu_kernel("x", 0)).standard_error.value() ==
        Approx(std::sqrt(0.13 / 3)));
}

TEST_CASE("Joining again replaces the GPU's part", "[join]") {
  const akin::Profile once = akin::join(on_cpu(), profile_of({gpu_kernel("a", 0.1)})).profile;
  const akin::Profile twice = akin::join(once, profile_of({gpu_kernel("a", 0.7)})).profile;
  CHECK(akin::features(twice["a"]).at("gpu_sol.compute") == Approx(0.7));
}

TEST_CASE("Different sizes and different GPUs carry a warning", "[join]") {
  const auto joined_on = [](const char* name, const char* size) {
    akin::Run gpu = run_of({gpu_kernel("a", 0.1)}, {{"size", size}});
    gpu.origin.metadata["gpu.name"] = name;
    const akin::Run cpu = run_of({kernel_at("a", 0.1)}, {{"size", "1"}});
    return akin::join(akin::Profile{{cpu}}, akin::Profile{{gpu}}).profile;
  };
  const akin::Profile first = joined_on("V100", "1");
  const akin::Profile second = joined_on("H100", "2");
  CHECK(first.warnings().empty());
  CHECK(codes(second.warnings()) == Names{"different_sizes"});
  CHECK(codes(akin::explain(first["a"], second["a"]).warnings) == Names{"different_machines"});
  CHECK(akin::explain(first["a"], second["a"], {"topdown"}).warnings.empty());
}

TEST_CASE("A kernel that mostly waits for its GPU has no CPU features", "[join]") {
  for (const double waiting : {0.4, 0.6}) {
    akin::Kernel kernel = sampled_kernel("k", 0.1);
    kernel.batches.front().counts["gpu.host_seconds"] = waiting;
    akin::detail::derive_features(kernel, {});
    CHECK(akin::features(kernel).empty() == (waiting > 0.5));
    if (waiting > 0.5) CHECK_THROWS_WITH(akin::distance(kernel, kernel), Says("waits for the GPU"));
  }
}

TEST_CASE("A map of names as people save it gives what a clean one gives", "[join]") {
  const std::string text =
      GENERATE("a,\"f<1, 2>\"\nb,g\n", "sep=;\nCPU;GPU\na;f<1, 2>\nb;g;\n",
               "Pairs; second try,,\n\nnote,GPU,CPU\nx;y,\"f<1, 2>\",a\n,g,b\n");
  CAPTURE(text);
  Scratch scratch;
  Names names;
  for (const akin::KernelPair& pair : akin::load_kernel_pairs(scratch.write("map", text))) {
    names.insert(names.end(), {pair.cpu, pair.gpu});
  }
  CHECK(names == Names{"a", "f<1, 2>", "b", "g"});
}

}  // namespace join_test
