// However a program ends, its profile is kept. CTest runs the cases that sample with both sources.
#include <algorithm>
#include <map>
#include <set>

#include <akin/detail/collect/store/checkpoint_times.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/merge_files.hpp>
#include <akin/model/features.hpp>

#include "host.hpp"
#include "live.hpp"

namespace {

bool is_partial(const akin::Profile& profile) { return warns_of(profile, "partial_run"); }

Names profiles_in(const Scratch& folder) {
  Names paths;
  for (const auto& entry : std::filesystem::directory_iterator{folder.path("")}) {
    if (entry.path().extension() == ".json") paths.push_back(entry.path());
  }
  return paths;
}

}  // namespace

TEST_CASE_METHOD(Host, "A host with one thread keeps glibc's fast paths", "[hazard]") {
  NEEDS_SAMPLER();
  SKIP_IF(akin::detail::has_sanitizer(), "a sanitizer has to see every thread");
  const akin::Profile profile = profile_of(
      "LD_PRELOAD=bin/libheap_guard.so bin/host steps=200 allocate=200 begin=long divide end=long "
      "measure workers=2 is-single");
  CHECK(load_seen_in(profile["step"]) == "divide");
  CHECK(load_seen_in(profile["long"]) == "divide");
  CHECK(run("bin/host busy-thread is-single").exit_code == 3);
}

TEST_CASE_METHOD(Host, "A program that dies leaves its last checkpoint", "[hazard]") {
  NEEDS_SAMPLER();
  const std::string ending = GENERATE("abort", "_exit", "raise=9", "raise=15", "raise=11");
  CAPTURE(ending);
  static_cast<void>(
      run("AKIN_OUTPUT=p AKIN_CHECKPOINT_SECONDS=0.05 bin/host begin=main steps=200 await=p " +
          ending));
  const akin::Profile profile = akin::load(scratch.path("p"));
  CHECK(is_partial(profile));
  CHECK(profile["step"].calls == 200);
  CHECK(profile["step"].parents == Names{"main"});
  CHECK(load_seen_in(profile["step"]) == "divide");
  CHECK(akin::features(profile["step"]).count("estimated.core_bound") == 1);
  CHECK(count_of(profile["main"], "unfinished.calls") == 1);
}

TEST_CASE_METHOD(Host, "A checkpoint has the one long call that never ends", "[hazard]") {
  NEEDS_SAMPLER();
  static_cast<void>(run("AKIN_OUTPUT=p bin/host begin=long divide divide divide await=p raise=9"));
  const akin::Kernel kernel = akin::load(scratch.path("p"))["long"];
  CHECK(kernel.seconds > 0.5);
  CHECK(load_seen_in(kernel) == "divide");
}

TEST_CASE_METHOD(Host, "A checkpoint has the counters' totals, and any name", "[process]") {
  SKIP_IF(!is_perf_allowed(), "perf is refused here");
  static_cast<void>(
      run("AKIN_OUTPUT=p AKIN_PERF_EVENTS=task-clock AKIN_LABELS='a=\"' bin/host steps=100 "
          "\"scope=$(printf 'a\"\\\\\\n\\303\\251\\377')\" await=p raise=9"));
  const akin::Profile profile = akin::load(scratch.path("p"));
  CHECK(count_of(profile["step"], "perf.task-clock") == Approx(1e8).epsilon(0.5));
  CHECK(profile.contains("a\"\\\n\u00e9\ufffd"));
  CHECK(profile.runs().at(0).labels == akin::Labels{{"a", "\""}});
  for (const auto& count : profile["step"].counts()) {
    CHECK_THAT(count.first, !Says("#") && !Says("sampler.") && !Says("busiest"));
  }
}

TEST_CASE_METHOD(Host, "A handler may call exit while the heap is in use", "[hazard]") {
  NEEDS_SAMPLER();
  const std::string threads = GENERATE("", "busy-thread");
  for (int attempt = 0; attempt < 10; ++attempt) {
    const akin::Profile profile = profile_of("timeout -s KILL 60 bin/host steps=3 " + threads +
                                             " exit-on-alarm allocate=1000000000");
    CHECK(profile["step"].calls == 3);
  }
}

TEST_CASE_METHOD(Host, "quick_exit writes the whole profile", "[process]") {
  const akin::Profile profile = profile_of("bin/host steps=5 quick-exit");
  CHECK(profile["step"].calls == 5);
  CHECK_FALSE(is_partial(profile));
}

TEST_CASE_METHOD(Host, "An exit on another thread keeps the main thread's scope", "[process]") {
  const akin::Kernel kernel = profile_of("bin/host begin=main divide exit-on-thread")["main"];
  CHECK(kernel.calls == 1);
  CHECK(kernel.seconds > 0.19);
}

TEST_CASE_METHOD(Host, "Forked workers add up in their parent's file", "[hazard]") {
  NEEDS_SAMPLER();
  const akin::Profile profile =
      profile_of("AKIN_OUTPUT=p.json bin/host scope=setup workers=4 && ln p.json profile");
  CHECK(profile.runs().size() == 1);
  CHECK(profile["setup"].calls == 1);
  CHECK(profile["step"].calls == 400);
  CHECK(profiles_in(scratch).size() == 1);
}

TEST_CASE_METHOD(Host, "The workers of a parent that is killed keep their files", "[process]") {
  static_cast<void>(run("AKIN_OUTPUT=p.json bin/host scope=setup workers=2 await=p.json raise=9"));
  const akin::Profile profile = akin::merge_files(profiles_in(scratch));
  CHECK(profile.runs().size() == 1);
  CHECK(profile["setup"].calls == 1);
  CHECK(profile["step"].calls == 200);
}

TEST_CASE_METHOD(Host, "A worker that leaves no profile is reported", "[process]") {
  static_cast<void>(errors_of("AKIN_OUTPUT=p bin/host scope=setup brief-worker"));
  const akin::Profile profile = akin::load(scratch.path("p"));
  CHECK(profile.contains("brief") != warns_of(profile, "lost_workers"));
}

TEST_CASE_METHOD(Host, "A worker that outlives its parent keeps a file, and is named",
                 "[process]") {
  // The pipe stays open until the worker has ended.
  static_cast<void>(run("AKIN_OUTPUT=p.json bin/host scope=setup leave-child steps=10 | cat"));
  CHECK(warns_of(akin::load(scratch.path("p.json")), "separate_workers"));
  const akin::Profile profile = akin::merge_files(profiles_in(scratch));
  CHECK(profile["setup"].calls == 1);
  CHECK(profile["step"].calls == 10);
  CHECK_FALSE(warns_of(profile, "separate_workers"));
}

TEST_CASE_METHOD(Host, "A host without memory left still gets its checkpoints", "[hazard]") {
  NEEDS_SAMPLER();
  SKIP_IF(akin::detail::has_sanitizer(), "a sanitizer maps memory all the time");
  static_cast<void>(
      run("AKIN_OUTPUT=p timeout 20 bin/host steps=1 no-memory steps=100 await=p raise=9"));
  CHECK(akin::load(scratch.path("p"))["step"].calls == 101);
}

TEST_CASE_METHOD(Host, "akin's threads give up root when their host does", "[hazard]") {
  NEEDS_SAMPLER();
  SKIP_IF(geteuid() != 0, "needs root");
  const std::string threads = GENERATE("", "idle-thread");
  const Outcome outcome =
      run("chmod 1777 . && AKIN_OUTPUT=p.json bin/host " + threads +
          " steps=1 await=p.json become-nobody steps=600 "
          "'shell=grep -h ^Uid /proc/$PPID/task/*/status | cut -f 2- | sort -u'");
  CHECK(outcome.output == "65534\t65534\t65534\t65534\n");
  Names files = profiles_in(scratch);
  std::sort(files.begin(), files.end(), [](auto& a, auto& b) { return a.size() > b.size(); });
  if (files.size() > 1)
    CHECK_THAT(outcome.errors, Says(std::filesystem::path{files.front()}.filename()));
  const akin::Profile profile = akin::load(files.at(0));
  CHECK(profile["step"].calls == 601);
  CHECK_FALSE(is_partial(profile));
}

TEST_CASE_METHOD(Host, "Processes that run at once never share a file", "[process]") {
  // The second starts while the first waits, either before or after that has written a checkpoint.
  const std::string first = GENERATE("scope=first await=p.json 'shell=bin/host scope=second'",
                                     "'shell=bin/host scope=second' scope=first");
  CHECK_THAT(errors_of("AKIN_OUTPUT=p.json bin/host " + first), Says("another process"));
  std::set<std::string> names;
  for (const std::string& path : profiles_in(scratch))
    names.insert(names_in(akin::load(path)).at(0));
  CHECK(names == std::set<std::string>{"first", "second"});
}

TEST_CASE_METHOD(Host, "A later run replaces a profile, and a program after exec doesn't",
                 "[process]") {
  static_cast<void>(profile_of("bin/host scope=first"));
  CHECK(names_in(profile_of("bin/host scope=second")) == Names{"second"});
  const std::string output = GENERATE("%p.json", "p.json");
  static_cast<void>(
      errors_of("AKIN_OUTPUT=" + output + " bin/host scope=first await=. exec=scope=second"));
  CHECK(profiles_in(scratch).size() == 2);
}

TEST_CASE_METHOD(Host, "An output that can't be written is found before the run", "[process]") {
  CHECK_THAT(run("AKIN_OUTPUT=absent/p bin/host scope=k _exit").errors, Says("absent/p"));
  CHECK_THAT(run("AKIN_OUTPUT=/dev/full bin/host scope=k _exit").errors, Says("No space"));
  const Outcome strict = run("AKIN_STRICT=1 AKIN_OUTPUT=absent/p bin/host print=started");
  CHECK(strict.exit_code == 2);
  CHECK(strict.output.empty());
}

TEST_CASE_METHOD(Host, "A pipe gets one profile, and no checkpoints", "[process]") {
  CHECK(errors_of("AKIN_OUTPUT=/dev/stdout bin/host steps=100 | cat >p").empty());
  CHECK(akin::load(scratch.path("p"))["step"].calls == 100);
}

TEST_CASE("Checkpoints keep over half of a run, and lose no more than was asked", "[checkpoint]") {
  const double most_lost = GENERATE(1.0, 60.0);
  const double ranks = GENERATE(1.0, 10'000.0);
  akin::detail::CheckpointTimes times{most_lost, ranks, 7};
  double last = times.first();
  CHECK(last < 1);
  while (last < 3600) {
    const double next = times.after(last, 0.001);
    REQUIRE(next - last < most_lost);
    REQUIRE((next < 2 || last > next / 2));
    last = next;
  }
}

TEST_CASE("The checkpoints of 10,000 ranks are spread out", "[checkpoint]") {
  constexpr int ranks = 10'000;
  std::map<long, int> in_10_ms;
  for (int rank = 0; rank < ranks; ++rank) {
    akin::detail::CheckpointTimes times{60, ranks, std::hash<std::string>{}(std::to_string(rank))};
    double time = times.first();
    while (time < 600) {
      ++in_10_ms[static_cast<long>(100 * time)];
      time = times.after(time, 0);
    }
  }
  for (const auto& moment : in_10_ms) REQUIRE(moment.second < ranks / 25);
}
