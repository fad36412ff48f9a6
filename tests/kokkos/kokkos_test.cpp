// The Kokkos tool, the header that does the same, and `akin run`.
#include <algorithm>
#include <nlohmann/json.hpp>

#include <akin/io/json_profile.hpp>
#include <akin/model/features.hpp>

#include "support/perf_probe.hpp"
#include "support/shell.hpp"
#include "support/skip.hpp"

namespace {

using Names = std::vector<std::string>;

const std::string akin_run = for_shell(AKIN_COMMAND) + " run ";
const std::string program = for_shell(AKIN_KOKKOS_PROGRAM);
const std::string with_tool = "KOKKOS_PROFILE_LIBRARY=" + for_shell(AKIN_KOKKOS_TOOL) + " ";
const std::string regions_with_tool = with_tool + for_shell(AKIN_KOKKOS_REGIONS);
const std::string regions_with_header = for_shell(AKIN_KOKKOS_REGIONS_WITH_HEADER);

akin::Profile profile_of(const std::string& command) {
  const Scratch scratch;
  REQUIRE(run_in(scratch, "AKIN_OUTPUT=p.json " + command).exit_code == 0);
  return akin::load(scratch.path("p.json"));
}

}  // namespace

TEST_CASE("Kokkos kernels are recorded under their names", "[kokkos]") {
  const std::string command =
      GENERATE(akin_run + "-o p.json -- " + program,
               "AKIN_OUTPUT=p.json " + for_shell(AKIN_KOKKOS_WITH_HEADER),
               akin_run + "-o p.json -- " + for_shell(AKIN_KOKKOS_WITH_HEADER),
               with_tool + program + " && mv kokkos_program-*.akin.json p.json");
  CAPTURE(command);
  const Scratch scratch;
  const Outcome outcome = run_in(scratch, "export AKIN_BACKEND=sampler; " + command);
  REQUIRE(outcome.exit_code == 0);
  CHECK_THAT(outcome.output, Says("sum 100000\n"));
  CHECK(scratch.file_count() == 3);

  const akin::Profile profile = akin::load(scratch.path("p.json"));
  CHECK(profile.warnings().empty());
  CHECK(profile["2mm"].calls == 3);
  CHECK(profile["2mm"].parents == Names{"solve"});
  CHECK(profile["f"].calls == 1);
  CHECK(profile["3DFT"].calls == 1);
  CHECK(profile["left open"].calls == 1);
  CHECK(profile["solve"].calls == 1);
  CHECK(profile["app::Scale"].parents.empty());
  CHECK(profile["app::Scale/app::Tag"].calls == 1);
  CHECK(profile["Kokkos::View::initialization"].calls == 2);
  CHECK(profile["Kokkos::deep_copy"].calls == 1);

  const std::string excuse = why_no_sampler();
  SKIP_IF(!excuse.empty(), excuse);
  CHECK(akin::features(profile["divide"]).at("sampled.divides") > 0.05);
}

TEST_CASE("A pop without a region is a misplaced end", "[kokkos]") {
  const std::string command = GENERATE(regions_with_tool, regions_with_header);
  CAPTURE(command);
  const std::vector<akin::Warning> warnings = profile_of(command + " extra_pop").warnings();
  REQUIRE(warnings.size() == 1);
  CHECK(warnings.front().code == "misplaced_ends");
}

TEST_CASE("A region with its kernel's label has a call for each launch", "[kokkos]") {
  const std::string command = GENERATE(regions_with_tool, regions_with_header);
  CAPTURE(command);
  const akin::Profile profile = profile_of(command + " same_label");
  CHECK(profile.warnings().empty());
  CHECK(profile["alone"].calls == 3);
  CHECK(profile["alone"].call_times.shortest > 0.009);
  CHECK(profile["alone"].parents == Names{"outer"});
  CHECK(profile["several"].calls == 5);
  CHECK(profile["several"].call_times.shortest > 0.009);
  CHECK(profile["several"].seconds > 0.078);
  CHECK(profile["other"].parents == Names{"several"});
  CHECK(profile["parted"].seconds > 0.019);
}

TEST_CASE("The header's compiler is that of the kernels, and the tool's is not", "[kokkos]") {
  const auto compiler_in = [](const std::string& command) {
    return profile_of(command).runs().front().origin.compiler;
  };
  CHECK(compiler_in(with_tool + program).empty());
  CHECK_THAT(compiler_in(for_shell(AKIN_KOKKOS_WITH_HEADER)), Says(__VERSION__));
  CHECK_THAT(compiler_in(regions_with_tool + " same_label"), Says(__VERSION__));
}

TEST_CASE("The tool fences only after a kernel that no back end follows", "[kokkos]") {
  const bool is_forbidden = GENERATE(false, true);
  const char* shift = GENERATE(" 24", " 17");  // the latter is Kokkos 3.6.00's
  const Scratch scratch;
  const Outcome outcome = run_in(
      scratch, std::string{"AKIN_BACKEND=timer AKIN_KOKKOS_FENCE="} + (is_forbidden ? "0 " : " ") +
                   for_shell(AKIN_KOKKOS_DEVICES) + " " + for_shell(AKIN_KOKKOS_TOOL) + shift);
  CHECK(outcome.output == (is_forbidden ? "global 0, after:\n" : "global 0, after: 2 3 4 5 7\n"));
}

TEST_CASE("akin run prints a summary, and ends as its program does", "[kokkos]") {
  Scratch scratch;
  const Outcome failed = run_in(scratch, akin_run + "-o p%r.json -- " + program + " 7");
  CHECK(failed.exit_code == 7);
  CHECK_THAT(failed.output, Says("\ndivide "));
  CHECK(akin::load(scratch.path("p0.json")).contains("divide"));

  const std::string ranks = R"(PMI_RANK=0 "$0"; PMI_RANK=1 "$0")";
  const Outcome summed =
      run_in(scratch, akin_run + "--json -o p.json -- sh -c " + for_shell(ranks) + " " + program);
  CHECK(nlohmann::json::parse(summed.output).at("runs").size() == 1);
  CHECK(akin::load(scratch.path("p.json"))["2mm"].calls == 6);

  const std::string kept = scratch.read("p.json");
  const Outcome killed = run_in(scratch, akin_run + "-o p.json -- sh -c 'kill -9 $$'");
  CHECK(killed.exit_code == 137);
  CHECK_THAT(killed.errors, Says("'p.json' is as it was"));
  CHECK_THAT(run_in(scratch, akin_run + "-o p.json -- true").errors,
             Says("'true' left no profile"));
  CHECK_THAT(run_in(scratch, akin_run + "-o p.json -- ./absent").errors,
             Says("can't run './absent'"));
  CHECK_THAT(run_in(scratch, akin_run + "-o no/p.json -- touch ran").errors,
             Says("can't write 'no/p.json'"));
  CHECK(scratch.read("p.json") == kept);
  CHECK(scratch.file_count() == 4);
}
