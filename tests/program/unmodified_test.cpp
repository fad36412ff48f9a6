// `akin run` on programs without scopes. CTest runs each case with both sources of samples.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include <akin/detail/sampler/program/lockable_memory.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/model/features.hpp>
#include <akin/model/limit.hpp>
#include <akin/model/ranks.hpp>

#include "support/perf_probe.hpp"
#include "support/shell.hpp"
#include "support/skip.hpp"

namespace unmodified {

using Catch::Contains;
using Names = std::set<std::string>;

#define NEEDS_SAMPLER() SKIP_IF(!why_no_sampler().empty(), why_no_sampler())

/// Returns the number of the line in kernels_host.cpp that ends with this mark.
std::size_t hot_line(const std::string& mark) {
  const std::string source = text_of(AKIN_KERNELS_SOURCE);
  const std::string before = source.substr(0, source.find("// hot: " + mark));
  return 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
}

class Trial {
 public:
  Trial() { std::filesystem::copy_file(AKIN_KERNELS_HOST, scratch.path("host")); }

  [[nodiscard]] Outcome shell(const std::string& line) const { return run_in(scratch, line); }

  [[nodiscard]] static std::string command(const std::string& program,
                                           const std::string& options = "") {
    return for_shell(AKIN_COMMAND) + " run -o p.json " + options + " -- " + program;
  }

  void profile(const std::string& program, const std::string& options = "", int exit_code = 0,
               const std::string& variables = "") {
    outcome = shell(variables + command(program, options));
    INFO(outcome.errors);
    REQUIRE(outcome.exit_code == exit_code);
    found = akin::load(scratch.path("p.json"));
  }

  /// Has Clang build a loop that begins on line 3 and has `directive` before its costly statement.
  void profile_loop_after(const std::string& directive) {
    const std::string source =
        "int main() {\n"
        "  volatile double x = 1;\n"
        "  for (long i = 0; i < 50000000; ++i) { x = x + 1;\n" +
        directive + "\n    x = 2 / (3 / x + 1); }\n}\n";
    REQUIRE(shell("printf %s " + for_shell(source) + " | clang++ -w -O1 -g -x c++ -").exit_code ==
            0);
    profile("./a.out");
  }

  [[nodiscard]] Names names() const {
    Names all;
    for (const akin::Kernel& kernel : found.kernels()) all.insert(kernel.name);
    return all;
  }

  [[nodiscard]] const akin::OutsideScopes& outside() const {
    return found.runs().at(0).outside_scopes.value();
  }

  [[nodiscard]] std::string warning(const std::string& code) const {
    for (const akin::Warning& one : found.warnings()) {
      if (one.code == code) return one.message;
    }
    return {};
  }

  Scratch scratch;
  Outcome outcome{};
  akin::Profile found;
};

TEST_CASE_METHOD(Trial, "Hot functions are kernels, with features and lines", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host divide divide hash");
  REQUIRE(names() == Names{"divide", "hash"});
  const akin::Kernel& divide = found["divide"];
  CHECK(divide.calls == 0);
  CHECK(divide.seconds == Approx(0.6).epsilon(0.35));
  CHECK(divide.seconds / outside().run_seconds == Approx(2.0 / 3).margin(0.15));
  CHECK(akin::features(divide).at("sampled.divides") > 0.1);
  CHECK(akin::features(found["hash"]).at("sampled.divides") < 0.02);
  CHECK(akin::features(divide).count("estimated.retiring") == 1);
  CHECK(divide.hotspots.at(0).function == "divide");
  CHECK(divide.hotspots.at(0).file == AKIN_KERNELS_SOURCE);
  CHECK(divide.hotspots.at(0).line == hot_line("divide"));
  CHECK(divide.parts.empty());
  CHECK_THAT(outcome.output, !Contains("build with -g"));
}

TEST_CASE_METHOD(Trial, "Small callees belong to their caller", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host exp accessor inlining");
  REQUIRE(names() == Names{"with_exp", "with_accessor", "with_inlining"});
  CHECK(outside().seconds < 0.1 * outside().run_seconds);
  CHECK(found["with_exp"].hotspots.at(0).line == hot_line("exp"));
  CHECK(found["with_exp"].hotspots.at(0).function != "with_exp");
  const std::vector<akin::Hotspot>& spots = found["with_accessor"].hotspots;
  CHECK(std::any_of(spots.begin(), spots.end(),
                    [](const akin::Hotspot& spot) { return spot.function == "accessor"; }));
  CHECK(found["with_inlining"].hotspots.at(0).function == "inlined_root");
  CHECK(found["with_inlining"].hotspots.at(0).line == hot_line("inlined"));
}

TEST_CASE_METHOD(Trial, "A small function with a large frame is not split", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host large_frame");
  REQUIRE(found.contains("large_frame"));
  for (const akin::Kernel& kernel : found.kernels()) {
    for (const akin::Hotspot& spot : kernel.hotspots)
      CHECK((spot.function != "large_frame" || kernel.name == "large_frame"));
  }
}

TEST_CASE_METHOD(Trial, "A search for a small constant is no short loop", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host search");
  CHECK(names() == Names{"search"});
}

TEST_CASE_METHOD(Trial, "A function's loops are its parts, or kernels on request", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host two_loops");
  const akin::Kernel whole = found["two_loops"];
  REQUIRE(whole.parts.size() == 2);
  CHECK(whole.parts[0].seconds + whole.parts[1].seconds == Approx(whole.seconds).epsilon(0.05));
  for (const akin::Kernel& part : whole.parts) {
    const bool divides = part.name == "two_loops loop 1";
    CHECK((akin::features(part).at("sampled.divides") > 0.1) == divides);
    CHECK((part.hotspots.at(0).line == hot_line("first loop")) == divides);
  }
  profile("./host two_loops exp", "--kernels loops");
  CHECK(names() == Names{"two_loops loop 1", "two_loops loop 2", "with_exp loop 1"});
}

TEST_CASE_METHOD(Trial, "What is too small to describe is one sum", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host divide brief brief");
  REQUIRE(names() == Names{"divide"});
  CHECK(outside().seconds > 0);
  CHECK(outside().hotspots.at(0).function == "hash");
  CHECK(found["divide"].seconds + outside().seconds == Approx(outside().run_seconds));
}

TEST_CASE_METHOD(Trial, "Threads, children and a script's programs add up", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("sh -c './host thread child && ./host hash divide'");
  REQUIRE(found.runs().size() == 1);
  REQUIRE(names() == Names{"divide", "hash"});
  CHECK(found["hash"].seconds / found["divide"].seconds == Approx(3).epsilon(0.35));
}

TEST_CASE_METHOD(Trial, "Ranks are told apart by their variables", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("sh -c 'export PMI_SIZE=2; PMI_RANK=0 ./host hash; PMI_RANK=1 ./host hash hash hash'");
  REQUIRE(found.runs().size() == 1);
  REQUIRE(found.runs()[0].ranks != nullptr);
  CHECK(found.runs()[0].ranks->size == 2);
  CHECK(found.runs()[0].ranks->kernels.at(0).slowest_rank == 1);
}

TEST_CASE_METHOD(Trial, "An OpenMP region has its function's name, and waiting is no kernel",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(AKIN_HOST_HAS_OPENMP, "OpenMP");
  profile("env OMP_WAIT_POLICY=active ./host region");
  CHECK(names() == Names{"uneven_region"});
  CHECK(outside().waiting_seconds > 0.05);
}

TEST_CASE_METHOD(Trial, "A loop that yields in every iteration is waiting", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host idle polite");
  CHECK(names() == Names{"polite"});
  CHECK(outside().waiting_seconds > 0.05);
  if (!uses_ring()) return;
  profile(for_shell(AKIN_STATIC_KERNELS_HOST) + " idle polite");
  CHECK(names() == Names{"polite"});
}

TEST_CASE_METHOD(Trial, "MPI's prefixes mean waiting only in a file with MPI", "[unmodified]") {
  NEEDS_SAMPLER();
  REQUIRE(shell("objcopy --redefine-sym _Z6dividePKdl=opal_opacity host").exit_code == 0);
  profile("./host divide hash");
  CHECK(names() == Names{"opal_opacity", "hash"});
  REQUIRE(shell("objcopy --redefine-sym _Z9two_loopsPKdl=PMPI_Init host").exit_code == 0);
  profile("./host divide hash");
  CHECK(names() == Names{"hash"});
  CHECK(outside().waiting_seconds > 0.1);
}

TEST_CASE_METHOD(Trial, "A Fortran procedure is a kernel", "[unmodified]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(shell("gfortran --version").exit_code == 0, "gfortran");
  REQUIRE(shell("gfortran -O1 -g -fno-inline " + for_shell(AKIN_FORTRAN_SOURCE)).exit_code == 0);
  profile("./a.out");
  REQUIRE(names() == Names{"physics::relax"});
  CHECK(found["physics::relax"].hotspots.at(0).line == 9);
}

TEST_CASE_METHOD(Trial, "A static program is sampled if perf is allowed", "[unmodified]") {
  NEEDS_SAMPLER();
  const std::string program = for_shell(AKIN_STATIC_KERNELS_HOST) + " exp thread";
  if (uses_ring()) {
    profile(program);
    CHECK(names() == Names{"with_exp", "hash"});
  } else {
    CHECK_THAT(shell(command(program)).errors, Contains("a static"));
  }
}

TEST_CASE_METHOD(Trial, "Instructions are counted in long calls and in short ones",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  const char* iterations = GENERATE("100000000", "20000");
  profile(for_shell(AKIN_COUNTED_HOST) + " " + iterations);
  CHECK(found["four"].counts().at("estimated.instructions") == Approx(4e9).epsilon(0.25));
  CHECK(found["six"].counts().at("estimated.instructions") == Approx(6e9).epsilon(0.25));
}

TEST_CASE_METHOD(Trial, "Calls that restart unnoticed get the right count or none",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  const char* iterations = GENERATE("10000", "70000", "150000", "300000");
  profile(for_shell(AKIN_COUNTED_HOST) + " " + iterations + " alike");
  const akin::Counts counts = found["four"].counts();
  const auto instructions = counts.find("estimated.instructions");
  if (instructions != counts.end()) CHECK(instructions->second == Approx(4e9).epsilon(0.3));
}

// The count is a mean of few random rows. Those beside the samples would give four times as much.
TEST_CASE_METHOD(Trial, "The rows that samples favour don't stand for all", "[unmodified]") {
  NEEDS_SAMPLER();
  profile(for_shell(AKIN_UNEVEN_HOST));
  const akin::Counts counts = found["skewed"].counts();
  const auto instructions = counts.find("estimated.instructions");
  if (instructions != counts.end()) CHECK(instructions->second == Approx(6.7e9).margin(5e9));
}

TEST_CASE_METHOD(Trial, "A loop that ends on an unknown value isn't counted to its bound",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  profile(for_shell(AKIN_UNEVEN_HOST) + " converging");
  const akin::Counts counts = found["converging"].counts();
  const auto instructions = counts.find("estimated.instructions");
  if (instructions != counts.end()) CHECK(instructions->second == Approx(1e10).epsilon(0.3));
}

TEST_CASE_METHOD(Trial, "A branch with a simple pattern is not the limit", "[unmodified]") {
  NEEDS_SAMPLER();
  profile(for_shell(AKIN_PATTERNED_HOST));
  CHECK(akin::features(found["masked"]).at("sampled.branches") > 0.1);
  CHECK(akin::limit(found["masked"]).name != "branches");
}

TEST_CASE_METHOD(Trial, "A stripped program gets offsets, or its debug file's names",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  const std::string address =
      shell("nm host | grep ' T _Z6divide' | sed 's/^0*//; s/ .*//'").output;
  REQUIRE(shell("objcopy --only-keep-debug host host.debug && strip host").exit_code == 0);
  profile("./host divide exp");
  CHECK(found.kernels().size() == 2);
  CHECK(found.contains("host+0x" + address.substr(0, address.find('\n'))));
  CHECK_THAT(warning("no_symbols"), Contains("host") && Contains("-g"));

  REQUIRE(shell("objcopy --add-gnu-debuglink=host.debug host").exit_code == 0);
  profile("./host divide");
  CHECK(found["divide"].hotspots.at(0).line == hot_line("divide"));
  CHECK(warning("no_symbols").empty());

  // Another build's debug file would give wrong names.
  std::filesystem::copy_file(AKIN_COUNTED_HOST, scratch.path("host.debug"),
                             std::filesystem::copy_options::overwrite_existing);
  profile("./host divide");
  CHECK_THAT(found.kernels().at(0).name, Contains("host+0x"));
}

TEST_CASE_METHOD(Trial, "Without debug information, names stay and lines go", "[unmodified]") {
  NEEDS_SAMPLER();
  REQUIRE(shell("strip --strip-debug host").exit_code == 0);
  profile("./host two_loops", "--kernels loops");
  REQUIRE(names() == Names{"two_loops loop 1", "two_loops loop 2"});
  CHECK(found.kernels()[0].hotspots.at(0).line == 0);
  CHECK_THAT(outcome.output, Contains("build with -g"));
}

TEST_CASE_METHOD(Trial, "A line's number may take all 32 bits", "[unmodified]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(shell("clang++ --version").exit_code == 0, "Clang");
  profile_loop_after("#line 4000000000");
  const std::vector<akin::Hotspot>& spots = found["main"].hotspots;
  CHECK(std::any_of(spots.begin(), spots.end(),
                    [](const akin::Hotspot& spot) { return spot.line == 4'000'000'000; }));
}

TEST_CASE_METHOD(Trial, "Code without a line counts for the line before it", "[unmodified]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(shell("clang++ --version").exit_code == 0, "Clang");
  profile_loop_after("#line 0");
  CHECK(found["main"].hotspots.at(0).line == 3);
}

TEST_CASE_METHOD(Trial, "A hostile symbol stays text", "[unmodified]") {
  NEEDS_SAMPLER();
  const std::string rename = "_Z6dividePKdl=<b>\x1b[2J\"$(id)\xff";
  REQUIRE(shell("objcopy --redefine-sym " + for_shell(rename) + " host").exit_code == 0);
  profile("./host divide");
  CHECK_THAT(found.kernels().at(0).name, Contains("<b>"));
  CHECK_THAT(outcome.output, !Contains("\x1b") && !Contains("\xff"));
}

TEST_CASE_METHOD(Trial, "A library keeps its names after another takes its place", "[unmodified]") {
  NEEDS_SAMPLER();
  profile(for_shell(AKIN_PLUGIN_HOST) + " " + for_shell(AKIN_ALPHA) + " " + for_shell(AKIN_BETA));
  REQUIRE(names() == Names{"alpha", "beta"});
  CHECK(found["alpha"].seconds == Approx(found["beta"].seconds).epsilon(0.35));
}

TEST_CASE_METHOD(Trial, "A library that is deleted or overwritten gets no wrong lines",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  const auto with_plugin = [&](const std::string& afterwards) {
    std::filesystem::copy_file(AKIN_ALPHA, scratch.path("p.so"));
    profile("sh -c " + for_shell(for_shell(AKIN_PLUGIN_HOST) + " ./p.so && " + afterwards));
    REQUIRE(names() == Names{"alpha"});
  };
  with_plugin("rm p.so");
  CHECK(found["alpha"].hotspots.at(0).line != 0);
  with_plugin(": > p.so");
  CHECK(found["alpha"].hotspots.at(0).line == 0);
  CHECK_THAT(warning("missing_code"), Contains("p.so"));
}

TEST_CASE_METHOD(Trial, "A program that hides its memory gets a warning", "[unmodified]") {
  NEEDS_SAMPLER();
  // Root may read any memory, unless it gives up that capability.
  const std::string plain = geteuid() == 0 ? "setpriv --bounding-set=-sys_ptrace " : "";
  SKIP_UNLESS(shell(plain + "true").exit_code == 0, "setpriv");
  CHECK_THAT(shell(plain + command("./host hide divide")).output, Contains("isn't dumpable"));
  CHECK_THAT(shell(plain + command("./host divide")).output,
             Contains("divide") && !Contains("dumpable"));
}

TEST_CASE_METHOD(Trial, "The program's exit code is kept, and so is its profile", "[unmodified]") {
  NEEDS_SAMPLER();
  profile("./host divide fail", "", 7);
  CHECK(names() == Names{"divide"});
  profile("./host hash kill", "", 137);
  CHECK(names() == Names{"hash"});
  CHECK(scratch.file_count() == 4);  // the host, the profile, and the files of its two outputs
}

TEST_CASE_METHOD(Trial, "The program has the environment that it would have had", "[unmodified]") {
  NEEDS_SAMPLER();
  const auto variables_of = [&](const std::string& line) {
    const std::string output = shell(line + " | grep -E '^[A-Za-z_0-9]+=' | grep -v '^_='").output;
    CHECK_THAT(output, Contains("PATH="));
    return output;
  };
  const std::string plain = "./host divide environment";
  CHECK(variables_of(command(plain)) == variables_of(plain));
  const std::string script = "sh -c './host divide environment'";
  CHECK(variables_of(command(script, "--kernels functions")) == variables_of(script));
}

TEST_CASE_METHOD(Trial, "A run too short to sample says so", "[unmodified]") {
  NEEDS_SAMPLER();
  outcome = shell(command("./host brief"));
  CHECK(outcome.exit_code == 2);
  CHECK_THAT(outcome.errors, Contains("too briefly to be sampled"));
  CHECK(!std::filesystem::exists(scratch.path("p.json")));
  CHECK_THAT(shell(command("./host divide", "--kernels scopes")).errors, Contains("akin's scopes"));
  CHECK_THAT(shell("AKIN_BACKEND=timer " + command("./host divide", "--kernels loops")).errors,
             Contains("leaves out the sampler"));
}

TEST_CASE_METHOD(Trial, "A command that is killed leaves its last checkpoint", "[unmodified]") {
  NEEDS_SAMPLER();
  const std::string script =
      "until ls p.json.parts-*/*/sampled.json; do ./host divide; done; kill -9 $PPID";
  CHECK(shell(command("sh -c " + for_shell(script))).exit_code != 0);
  REQUIRE(shell(for_shell(AKIN_COMMAND) + " merge p.json.parts-* -o p.json").exit_code == 0);
  found = akin::load(scratch.path("p.json"));
  CHECK(found.contains("divide"));
  CHECK(!warning("partial_run").empty());
}

TEST_CASE_METHOD(Trial, "A program with its own mounts or root is named from its own file",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  // The preloaded library can't reach the command from another user namespace.
  const std::string unshare = uses_ring() ? "unshare -rm " : "unshare -m ";
  SKIP_IF(shell(unshare + "mount --bind host host").exit_code != 0,
          "mount namespaces are refused here");
  const std::string program = unshare + "sh -c 'mount --bind host other && ./other divide'";
  std::filesystem::copy_file(AKIN_COUNTED_HOST, scratch.path("other"));
  profile(program);
  REQUIRE(names() == Names{"divide"});
  CHECK(found["divide"].hotspots.at(0).line == hot_line("divide"));
  if (!uses_ring()) return;
  std::filesystem::create_directory(scratch.path("root"));
  std::filesystem::copy_file(AKIN_STATIC_KERNELS_HOST, scratch.path("root/inner"));
  profile("unshare -r --root=root /inner hash");
  CHECK(names() == Names{"hash"});

  // The command learns of this program only when its mounts are gone.
  profile("sh -c " + for_shell("kill -STOP $PPID; " + program + "; kill -CONT $PPID"));
  if (shell("stat -f -c %T . | grep -E 'overlay|fuse'").exit_code == 0) return;
  CHECK(names() == Names{"other"});
  CHECK_THAT(warning("missing_code"), Contains("other"));
}

TEST_CASE_METHOD(Trial, "Labels without a kernel make no run, and the largest run has the warnings",
                 "[unmodified]") {
  NEEDS_SAMPLER();
  REQUIRE(shell("strip host").exit_code == 0);
  profile(
      "sh -c './host brief; AKIN_LABELS=n=1 ./host hash; AKIN_LABELS=n=2 ./host hash hash hash; "
      "AKIN_LABELS=n=3 ./host hash'");
  CHECK(found.runs().size() == 3);
  CHECK_THAT(outcome.output, Contains("n=2") && Contains("stripped"));
}

TEST_CASE_METHOD(Trial, "A program that only waits has a profile without kernels", "[unmodified]") {
  NEEDS_SAMPLER();
  REQUIRE(shell("objcopy --redefine-sym _Z6dividePKdl=PMPI_Recv host").exit_code == 0);
  profile("./host divide divide divide");
  CHECK(names().empty());
  CHECK(outside().waiting_seconds > 0.5);
  CHECK_THAT(warning("no_kernels"), Contains("waiting"));
  outcome = shell(for_shell(AKIN_COMMAND) + " show p.json");
  CHECK(outcome.exit_code == 0);
  CHECK_THAT(outcome.output, Contains("has no kernels"));
}

TEST_CASE_METHOD(Trial, "A rank without samples is part of its job", "[unmodified]") {
  NEEDS_SAMPLER();
  REQUIRE(shell("PMI_SIZE=2 PMI_RANK=0 " + command("./host nothing")).exit_code == 0);
  REQUIRE(shell("PMI_SIZE=2 PMI_RANK=1 " + command("./host hash")).exit_code == 0);
  REQUIRE(shell(for_shell(AKIN_COMMAND) + " merge p.0.json p.1.json -o p.json").exit_code == 0);
  found = akin::load(scratch.path("p.json"));
  CHECK(names() == Names{"hash"});
  CHECK(warning("missing_ranks").empty());
  CHECK_THAT(warning("no_kernels"), Contains("a rank") && Contains("too briefly"));
}

TEST_CASE_METHOD(Trial, "If sampling fails, its last checkpoint gives the cause", "[unmodified]") {
  NEEDS_SAMPLER();
  // The command can't look for the parts of scopes while their folder is away.
  profile("sh -c " +
          for_shell("until ls p.json.parts-*/*/sampled.json; do ./host divide; done; folder=$(echo "
                    "p.json.parts-*); mv $folder away; sleep 2; mv away $folder"));
  CHECK(found.contains("divide"));
  CHECK_THAT(warning("partial_run"), Contains("sampling failed: can't read"));
}

TEST_CASE("The command takes half of the lockable memory at most", "[times]") {
  using akin::detail::sampler::LockableMemory;
  CHECK(LockableMemory{1200, 0, 1}.share(false) == 600);
  CHECK(LockableMemory{1200, 0, 1}.share(true) == 200);
  CHECK(LockableMemory{1200, 60, 4}.share(false) == 180);
}

TEST_CASE_METHOD(Trial, "With little lockable memory, scopes and all ranks are still sampled",
                 "[ring]") {
  NEEDS_SAMPLER();
  // The allowance is the user's, so another user is free of the tests that run beside this one.
  const std::string limited =
      "setpriv --reuid=65534 --regid=65534 --clear-groups prlimit --memlock=65536 env -u "
      "AKIN_SAMPLER ";
  SKIP_IF(shell("chmod 777 . && " + limited + command("./host hash")).exit_code != 0,
          "another user can't run the command");
  const auto run_in_file = [&](const std::string& name) {
    return akin::load(scratch.path(name)).runs().at(0);
  };
  CHECK_THAT(scratch.read("p.json"), Contains("ring source"));

  REQUIRE(shell(limited + "AKIN_BACKEND=sampler AKIN_SAMPLER=ring " +
                command(for_shell(AKIN_SCOPES_HOST)))
              .exit_code == 0);
  CHECK(run_in_file("p.json").kernels.at(0).name == "spin");
  CHECK(run_in_file("p.json").origin.metadata.count("unsampled_threads") == 0);

  REQUIRE(shell(limited + "PMI_RANK=1 MPI_LOCALNRANKS=1000 " + "prlimit --memlock=32768 " +
                command("./host hash"))
              .exit_code == 0);
  CHECK(run_in_file("p.1.json").kernels.at(0).name == "hash");
  CHECK_THAT(scratch.read("p.1.json"), Contains("signal source") && Contains("ulimit -l"));
}

TEST_CASE_METHOD(Trial, "Samples that overflow perf's buffers are named as lost", "[ring]") {
  NEEDS_SAMPLER();
  const std::string afterwards = GENERATE("", "./host hash");
  profile("sh -c " +
              for_shell("./host hash; kill -STOP $PPID; ./host divide divide; kill -CONT $PPID; " +
                        afterwards),
          "", 0, "AKIN_SAMPLER_HZ=5000 ");
  CHECK_THAT(warning("unsampled_time"), Contains("buffers overflowed") && !Contains("end within"));
}

TEST_CASE_METHOD(Trial, "The life that a process needs for a sample follows the rate", "[ring]") {
  NEEDS_SAMPLER();
  outcome =
      shell("AKIN_SAMPLER_HZ=10 " + command("sh -c 'for i in $(seq 20); do ./host brief; done'"));
  CHECK_THAT(outcome.errors, Contains("end within 99.7 ms"));
}

TEST_CASE_METHOD(Trial, "A lambda keeps its name when another function gains one", "[unmodified]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(shell("clang++ --version").exit_code == 0, "Clang");
  const std::string before = GENERATE("", "int early() { return [] { return 1; }(); }");
  const std::string source =
      before +
      "int main(int n, char**) { [=]() __attribute__((noinline)) { volatile double x = 1;"
      "for (long i = 0; i < n * 50000000L; ++i) x = 2 / (x + 2); }(); }";
  REQUIRE(shell("printf %s " + for_shell(source) + " | clang++ -O1 -g -x c++ -").exit_code == 0);
  profile("./a.out", "--kernels loops");
  CHECK(names() == Names{"main::{lambda#1}::operator() loop 1"});
}

}  // namespace unmodified
