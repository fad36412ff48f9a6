// akin-suite at tiny sizes, and the command's use of it.
#include <fmt/format.h>

#include <filesystem>

#include <akin/io/json_profile.hpp>

#include "made_up.hpp"
#include "support/shell.hpp"
#include "support/skip.hpp"

namespace suite_test {

using namespace made_up;
using nlohmann::json;

Outcome run_suite(const Scratch& scratch, const std::string& arguments) {
  return run_in(scratch, "OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive " + for_shell(AKIN_SUITE) +
                             " --seconds 0 " + arguments);
}

json kernels_of(const std::string& arguments) {
  const Outcome outcome = run_suite({}, "--json " + arguments);
  CAPTURE(outcome.errors);
  REQUIRE(outcome.exit_code == 0);
  return json::parse(outcome.output).at("kernels");
}

TEST_CASE("The suite lists its loop kernels, and each stage of its applications", "[suite]") {
  std::map<std::string, int> families;
  for (const json& kernel : kernels_of("--list")) {
    const auto name = kernel.at("name").get<std::string>();
    ++families[name.substr(0, name.find('_'))];
  }
  CHECK(families == std::map<std::string, int>{
                        {"Stream", 5},    {"Basic", 8},  {"Lcals", 9},     {"Polybench", 9},
                        {"Algorithm", 5}, {"Apps", 7},   {"Sparse", 2},    {"Irregular", 4},
                        {"Canny", 5},     {"Sobel", 3},  {"Flow", 8},      {"CNN", 5},
                        {"MLP", 3},       {"Digits", 2}, {"Attention", 3}, {"Spam", 4},
                        {"3MM", 3},       {"ADI", 2},    {"Particles", 2}, {"Heat", 1}});
}

TEST_CASE("Each kernel declares work and passes its checks, and the variants agree", "[suite]") {
  const std::string variant = GENERATE("openmp", "kokkos");
  SKIP_UNLESS(run_suite({}, "--list --variant " + variant).exit_code == 0, variant);
  const json serial = kernels_of("--size 256,3001");
  const json other = kernels_of("--size 256,3001 --variant " + variant);
  REQUIRE(other.size() == serial.size());
  for (std::size_t i = 0; i < serial.size(); ++i) {
    CAPTURE(variant, serial[i], other[i]);
    CHECK(serial[i].at("bytes_per_call").get<double>() +
              serial[i].at("flops_per_call").get<double>() >
          0);
    const auto checks = serial[i].at("checks").get<std::vector<double>>();
    REQUIRE_FALSE(checks.empty());
    CHECK_THAT(other[i].at("checks").get<std::vector<double>>(),
               Catch::Matchers::Approx(checks).epsilon(1e-9).margin(1e-9));
  }
}

TEST_CASE("The suite's variants are scored for portability", "[suite]") {
  const Scratch scratch;
  for (const std::string variant : {"serial", "openmp", "kokkos"}) {
    SKIP_UNLESS(run_suite(scratch, "--list --variant " + variant).exit_code == 0, variant);
    REQUIRE(run_suite(scratch,
                      fmt::format("--filter stream --size 1000,2000 --variant {0} -o {0}", variant))
                .exit_code == 0);
  }
  const std::string score = for_shell(AKIN_COMMAND) + " portability serial openmp kokkos --json";
  CHECK(json::parse(run_in(scratch, score).output).at("applications").size() == 3);
  const json best = json::parse(run_in(scratch, score + " -s 2000 --kernel Stream_DOT").output)
                        .at("applications")
                        .at(0);
  const auto per_call = [&](const std::string& variant) {
    const akin::Kernel dot =
        akin::load(scratch.path(variant)).where({{"size", "2000"}})["Stream_DOT"];
    return dot.seconds / dot.calls;
  };
  CHECK(best.at("pp") == 1);
  CHECK(per_call(best.at("name")) ==
        std::min({per_call("serial"), per_call("openmp"), per_call("kokkos")}));
}

TEST_CASE("A sweep of the suite is a run for each size, with true calls and work", "[suite]") {
  const Scratch scratch;
  REQUIRE(run_suite(scratch, "--filter triad,sobel_x --size 1000,2000 -o p.json").exit_code == 0);
  const akin::Profile sweep = akin::load(scratch.path("p.json"));
  CHECK(sweep.runs().size() == 2);
  const akin::Profile large = sweep.where({{"size", "2000"}, {"variant", "serial"}});
  CHECK(large.kernels().size() == 2);
  const akin::Kernel& triad = large["Stream_TRIAD"];
  CHECK(triad.counts().at("work.bytes") == 24 * 2000 * triad.calls);
}

TEST_CASE("The suite refuses bad usage before it runs", "[suite]") {
  const auto refuses = [](const std::string& arguments, const std::string& cause) {
    const Outcome outcome = run_suite({}, arguments);
    CHECK(outcome.exit_code == 2);
    CHECK(outcome.output.empty());
    CHECK_THAT(outcome.errors, Says(cause));
  };
  refuses("--filter Stream_TRAID", "did you mean Stream_TRIAD");
  refuses("--size 3", "--size");
  refuses("--variant hip", "only serial");
  refuses("-o absent/p.json", "can't write 'absent/p.json'");
}

TEST_CASE("akin match measures the suite once, and again if its profile is damaged", "[suite]") {
  Scratch scratch;
  akin::save(profile_of({sampled_kernel("mine", 0.2)}), scratch.path("app"));
  akin::save(profile_of({sampled_kernel("far", 0.9), sampled_kernel("near", 0.2)}),
             scratch.path("measured"));
  std::filesystem::permissions(
      scratch.write("suite", "#!/bin/sh\necho $AKIN_SAMPLER_HZ >>runs; cp measured \"$3\"\n"),
      std::filesystem::perms::owner_all);
  const auto akin = [&](const std::string& arguments) {
    return run_in(scratch, "XDG_CACHE_HOME=cache AKIN_SUITE=suite AKIN_SAMPLER_HZ=10 " +
                               for_shell(AKIN_COMMAND) + " " + arguments);
  };
  CHECK_THAT(akin("match app --kernel mind").errors, Says("did you mean mine?"));
  CHECK_THAT(akin("match " + scratch.write("table", "kernel,x\na,1\n")).errors,
             Says("name a file with --against"));
  CHECK(scratch.read("runs").empty());

  const Outcome first = akin("match app --features sampled --json");
  CHECK_THAT(first.errors, Says("measuring the reference suite"));
  CHECK(json::parse(first.output).at("kernels").at(0).at("nearest").at(0).at("name") == "near");
  CHECK_THAT(akin("coverage app --features sampled").output, Says("near stands for 100.0%"));
  CHECK(scratch.read("runs") == "\n");

  run_in(scratch, "truncate -s 100 cache/akin/*");
  CHECK(akin("match app --features sampled --json").output == first.output);
  CHECK(scratch.read("runs") == "\n\n");
}

}  // namespace suite_test
