// `akin run` on shell scripts that leave made-up parts. signal_check.py covers its signals.
#include <unistd.h>

#include <akin/detail/formats/ncu/launches.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/merge_files.hpp>
#include <akin/io/parts_folder.hpp>
#include <akin/model/features.hpp>

#include "made_up.hpp"
#include "support/shell.hpp"
#include "support/skip.hpp"

namespace running {

using namespace made_up;

/// A script's `leave FILE` stands for a process that leaves that file as its part.
class Job {
 public:
  Job() { part("plain", run_of({timed_kernel("k")})); }

  void part(const std::string& name, const akin::Run& run) const {
    akin::save(akin::Profile{{run}}, scratch.path(name));
  }

  void rank(int rank, int size) const {
    akin::Run run = run_of({timed_kernel("k")});
    run.origin.metadata = {{"rank", std::to_string(rank)}, {"job_size", std::to_string(size)}};
    part(fmt::format("{}of{}", rank, size), run);
  }

  [[nodiscard]] Outcome run(const std::string& script, const std::string& options = "-o p.json",
                            const std::string& variables = "") const {
    const std::string leave =
        R"sh(parts=${AKIN_OUTPUT%/*}; leave() { for f; do n=$((n+1)); cp $f "$parts/$n.json"; done; }; )sh";
    return run_in(scratch,
                  fmt::format("{} {} run {} -- sh -c {}", variables, for_shell(AKIN_COMMAND),
                              options, for_shell(leave + script)));
  }

  [[nodiscard]] akin::Profile profile() const { return akin::load(scratch.path("p.json")); }

  /// The name of the folder of parts, if there is one.
  [[nodiscard]] std::string kept() const {
    for (const auto& entry : std::filesystem::directory_iterator{scratch.path("")}) {
      if (entry.path().filename().native().find(".parts-") != std::string::npos)
        return entry.path().filename();
    }
    return {};
  }

  Scratch scratch;
};

TEST_CASE_METHOD(Job, "The processes of a repeat add up, and only repeats average", "[run]") {
  akin::Run other = run_of({timed_kernel("k")});
  other.origin.compiler = "another";
  part("other", other);
  REQUIRE(run("leave plain plain other", "-o p.json --repeat 2").exit_code == 0);
  CHECK(profile().runs().size() == 2);
  CHECK(profile()["k"].calls == 30);
  CHECK(profile().runs()[0].origin.metadata.empty());
  CHECK(kept().empty());
}

TEST_CASE_METHOD(Job, "A repeat keeps labels apart, and joins passes", "[run]") {
  part("large", run_of({timed_kernel("k")}, {{"size", "2"}}));
  REQUIRE(run("leave large plain large").exit_code == 0);
  CHECK(profile().runs().size() == 2);
  CHECK(profile().where({{"size", "2"}})["k"].calls == 20);

  part("cycles", run_of({kernel_of("k", {events_batch({{"perf.cycles", 100}})})}));
  part("steps", run_of({kernel_of("k", {events_batch({{"perf.instructions", 250}})})}));
  REQUIRE(run("leave cycles steps steps cycles").exit_code == 0);
  CHECK(profile().runs().size() == 1);
  CHECK(profile()["k"].calls == 20);
  CHECK(akin::features(profile()["k"]).at("counters.ipc") == 2.5);
}

TEST_CASE_METHOD(Job, "A script's jobs, workers and plain programs are one run", "[run]") {
  rank(0, 2);
  rank(1, 2);
  rank(3, 4);
  REQUIRE(run("leave plain 1of2 0of2 3of4 1of2").exit_code == 0);
  const akin::Profile all = profile();
  REQUIRE(all.runs().size() == 1);
  CHECK(all["k"].calls == 50);
  CHECK(all.runs()[0].origin.metadata.count("rank") == 0);
  CHECK(all.runs()[0].ranks->kernels.at(0).most_seconds == 2);
  CHECK_THAT(all.warnings().at(0).message, Says("1 of 4 ranks"));

  CHECK_THAT(run("leave 3of4").output, Says("1 of 4 ranks"));
  CHECK_THAT(run("leave 3of4", "-o p%r", "PMI_RANK=3 PMI_SIZE=4").output, !Says("of 4 ranks"));
}

TEST_CASE_METHOD(Job, "Repeats end at a failure, unless they are to keep going", "[run]") {
  const Outcome stopped = run("leave plain; exit 3", "-o p.json --repeat 3");
  CHECK(stopped.exit_code == 3);
  CHECK_THAT(stopped.errors, Says("run 1 of 3 is the last") && Says("--keep-going"));
  CHECK(profile().runs().size() == 1);
  CHECK(run("leave plain; exit 143", "-o p.json --repeat 3 --keep-going").exit_code == 143);
  CHECK(profile().runs().size() == 3);
  CHECK(run("leave plain; kill -9 $$", "-o p.json --repeat 3 --keep-going").exit_code == 137);
  CHECK(profile().runs().size() == 1);
}

TEST_CASE_METHOD(Job, "The program is asked for a checkpoint each second", "[run]") {
  const std::string script = "echo $AKIN_CHECKPOINT_SECONDS";
  CHECK(run(script, "-o p.json", "env -u AKIN_CHECKPOINT_SECONDS").output == "1\n");
  CHECK(run(script, "-o p.json", "AKIN_CHECKPOINT_SECONDS=30").output == "30\n");
}

TEST_CASE_METHOD(Job, "An output that can't be written is refused before the run", "[run]") {
  std::filesystem::permissions(scratch.write("locked", ""), std::filesystem::perms::owner_read);
  std::filesystem::create_symlink("absent/p", scratch.path("link"));
  std::filesystem::create_directory(scratch.path("closed"));
  scratch.write("closed/p", "");
  chmod(scratch.path("closed").c_str(), 0555);
  Names outputs{"/dev/full", "/proc/p", "locked", "link", "closed"};
  if (geteuid() != 0) outputs.emplace_back("closed/p");
  for (const std::string& output : outputs) {
    const Outcome outcome = run("echo ran", "-o " + output);
    CHECK(outcome.output.empty());
    CHECK_THAT(outcome.errors, Says("can't write '" + output + "'"));
  }
  chmod(scratch.path("closed").c_str(), 0755);
  CHECK(run("leave plain", "-o /dev/null").exit_code == 0);
  CHECK_THAT(run("leave plain", "-o /dev/stdout").output, Says("akin-profile"));
  CHECK(kept().empty());
}

TEST_CASE_METHOD(Job, "Parts that could not be saved are kept and named", "[run]") {
  const Outcome outcome = run("leave plain plain; mkdir -p p.json", "-o p.json --repeat 2");
  CHECK(outcome.exit_code == 2);
  REQUIRE_FALSE(kept().empty());
  CHECK_THAT(outcome.errors, Says("can't write 'p.json'") && Says(kept()));
  const akin::Profile saved = akin::merge_files({scratch.path(kept())});
  CHECK(saved.runs().size() == 2);
  CHECK(saved["k"].calls == 20);
  CHECK(akin::merge_parts(scratch.path(kept()))["k"].calls == 20);
  CHECK_THROWS_WITH(akin::merge_parts(scratch.path("plain")), Says("no folder of parts"));
}

TEST_CASE_METHOD(Job, "The parts stay while a process that was left behind writes", "[run]") {
  // The shell takes the lock, and `sleep` inherits it.
  const Outcome outcome =
      run(R"(leave plain; exec 9<"$parts/1.json"; flock 9; sleep 5 >/dev/null 2>&1 &)");
  REQUIRE_FALSE(kept().empty());
  CHECK_THAT(outcome.errors, Says("still run") && Says(kept()));
  CHECK(profile()["k"].calls == 10);
}

TEST_CASE_METHOD(Job, "An unreadable part doesn't lose the others", "[run]") {
  scratch.write("torn", scratch.read("plain").substr(0, 40));
  REQUIRE(run(R"(leave plain; cp torn "$parts/.1.tmp")").exit_code == 0);
  CHECK(profile().warnings().empty());
  CHECK(kept().empty());

  const Outcome outcome = run("leave plain torn plain");
  CHECK(outcome.exit_code == 0);
  CHECK(profile()["k"].calls == 20);
  CHECK(codes(profile().warnings()) == Names{"unreadable_parts"});
  REQUIRE_FALSE(kept().empty());
  CHECK_THAT(outcome.errors, Says(kept()));
  CHECK_THAT(run("leave torn").errors, Says("can't read") && Says("the parts are kept"));
}

TEST_CASE_METHOD(Job, "A family adds up even if it comes through pipes", "[run]") {
  akin::Run worker = run_of({timed_kernel("k")});
  worker.origin.metadata["family"] = "f";
  part("worker", worker);
  const std::string merge =
      "cat worker | " + for_shell(AKIN_COMMAND) + " merge -o p.json /dev/stdin plain worker";
  CHECK(run_in(scratch, merge).output == "3 runs merged into 2\n");
  CHECK(profile().runs().at(0).kernels.at(0).calls == 20);
}

TEST_CASE_METHOD(Job, "A folder of parts stays if it has any, until it is removed", "[run]") {
  CHECK(akin::output_path_for("/dev/%p%%") == fmt::format("/dev/{}%", getpid()));
  {
    akin::PartsFolder unused{scratch.path("p.json")};
    CHECK(unused.add_repeat() == unused.path() + "/repeat-1/%r-%p.json");
    CHECK_FALSE(unused.has_parts());
    CHECK(unused.merged().runs().empty());
  }
  CHECK(kept().empty());

  akin::PartsFolder folder{scratch.path("100%p.json")};
  for (int repeat = 0; repeat < 2; ++repeat)
    std::filesystem::copy(scratch.path("plain"), akin::output_path_for(folder.add_repeat()));
  CHECK(folder.has_parts());
  CHECK_FALSE(folder.has_writers());
  CHECK(folder.merged().runs().size() == 2);
  CHECK(folder.merged()["k"].calls == 10);
  folder.remove();
  CHECK(kept().empty());
}

}  // namespace running
