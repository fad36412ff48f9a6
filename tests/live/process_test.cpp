// Whole programs: the environment variables, shared libraries, and tools that run a program.
#include <algorithm>
#include <vector>

#include <akin/io/json_profile.hpp>
#include <akin/model/profile.hpp>
#include <akin/model/run.hpp>

#include "host.hpp"
#include "live.hpp"

TEST_CASE_METHOD(Host, "AKIN_OUTPUT is written at the end, with the labels", "[process]") {
  const akin::Profile profile = profile_of("AKIN_LABELS='size=3, variant=a b' bin/host scope=k");
  CHECK(names_in(profile) == Names{"k"});
  CHECK(profile.runs().at(0).labels == akin::Labels{{"size", "3"}, {"variant", "a b"}});
  CHECK_FALSE(profile.runs().at(0).origin.machine.empty());
}

TEST_CASE_METHOD(Host, "AKIN_OUTPUT takes the process id and the rank", "[process]") {
  const Outcome outcome =
      run(R"(PMI_RANK=7 AKIN_OUTPUT=%p-%r-%x sh -c 'printf $$; exec bin/host scope=k')");
  CHECK(has((outcome.output + "-7-%x").c_str()));
}

TEST_CASE_METHOD(Host, "AKIN_OUTPUT is relative to where the program started", "[process]") {
  CHECK(names_in(profile_of("bin/host scope=k cd=/")) == Names{"k"});
}

TEST_CASE_METHOD(Host, "A process that recorded no scope writes nothing", "[process]") {
  scratch.write("profile", "from an earlier run");
  CHECK(errors_of("AKIN_OUTPUT=profile bin/host").empty());
  CHECK(errors_of("AKIN_OUTPUT=profile AKIN_BACKEND=off bin/host scope=k").empty());
  CHECK(scratch.read("profile") == "from an earlier run");
}

TEST_CASE_METHOD(Host, "exit closes the scopes of its thread", "[process]") {
  CHECK(names_in(profile_of("bin/host begin=main begin=k exit")) == Names{"main", "k"});
}

TEST_CASE_METHOD(Host, "Scopes in static constructors and destructors count", "[process]") {
  CHECK(names_in(profile_of("MARK_GLOBAL=1 bin/host")) == Names{"constructor", "destructor"});
}

TEST_CASE_METHOD(Host, "Scopes in a library's constructors count too", "[process]") {
  const akin::Profile profile = profile_of("MARK_LIBRARY=1 bin/host scope=k");
  CHECK(names_in(profile) == Names{"early", "k"});
  CHECK(profile["k"].parents.empty());
}

TEST_CASE_METHOD(Host, "measure says so if the work is on threads that it can't see", "[process]") {
  CHECK_THAT(errors_of("AKIN_BACKEND=timer bin/host measure-pool"), Says("mostly waited"));
}

TEST_CASE_METHOD(Host, "measure says so if the body's work was optimised away", "[process]") {
  CHECK_THAT(errors_of("AKIN_BACKEND=timer bin/host measure-nothing"), Says("next to no time"));
}

TEST_CASE_METHOD(Host, "A profile records OMP_NUM_THREADS", "[process]") {
  const akin::Profile profile = profile_of("env OMP_NUM_THREADS=3 bin/host scope=k");
  CHECK(profile.runs().front().origin.metadata.at("omp_num_threads") == "3");
}

TEST_CASE_METHOD(Host, "With the process id in the name, a forked child has its own file",
                 "[process]") {
  CHECK(run("AKIN_OUTPUT=p%p bin/host scope=k fork && ls p* | wc -l").output == "2\n");
}

// The risk arises under a sanitizer, whose allocator akin's threads share with the program.
TEST_CASE_METHOD(Host, "A child that is forked while akin's threads are busy doesn't hang",
                 "[process]") {
  for (int i = 0; i < 40; ++i)
    REQUIRE(run("AKIN_OUTPUT=p%p timeout -s KILL 20 bin/host scope=k fork").exit_code == 0);
}

TEST_CASE_METHOD(Host, "A program may end while another thread opens scopes", "[process]") {
  CHECK(profile_of("bin/host busy-thread scope=k divide").contains("k"));
}

TEST_CASE_METHOD(Host, "A bad setting costs one line, and the program runs on", "[process]") {
  const auto complaint = [&](const std::string& settings) {
    std::string errors = errors_of(settings + " bin/host scope=k");
    CHECK(std::count(errors.begin(), errors.end(), '\n') == 1);
    return errors;
  };
  CHECK_THAT(complaint("AKIN_OUTPUT=absent/profile"), Says("absent/profile") && Says("No such"));
  CHECK_THAT(complaint("AKIN_LABELS=size"), Says("AKIN_LABELS") && Says("key=value"));
  CHECK_THAT(complaint("AKIN_STRICT=maybe AKIN_OUTPUT=profile"), Says("neither 1 nor 0"));
  CHECK_THAT(complaint("AKIN_BACKEND=smapler"), Says("smapler") && Says("sampler, "));
  CHECK_THAT(complaint("AKIN_BACKEND=papi"), Says("link akin::papi"));
  CHECK_THAT(complaint("AKIN_BACKEND=sampler AKIN_SAMPLER=bell"), Says("sampler back end can't"));
}

TEST_CASE_METHOD(Host, "AKIN_STRICT ends a program whose named back end can't run", "[process]") {
  const Outcome outcome =
      run("AKIN_STRICT=1 AKIN_BACKEND=sampler AKIN_SAMPLER=bell bin/host print=started");
  CHECK(outcome.exit_code == 2);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, Says("the sampler back end can't run"));
  CHECK(run("AKIN_STRICT=1 AKIN_BACKEND=smapler bin/host scope=k").exit_code == 2);
  CHECK(errors_of("AKIN_STRICT=1 AKIN_BACKEND=timer bin/host scope=k").empty());
}

TEST_CASE_METHOD(Host, "AKIN_OUTPUT in a program without a collector says so", "[process]") {
  CHECK(errors_of("bin/bare_host scope=k").empty());
  CHECK_THAT(errors_of("AKIN_OUTPUT=profile bin/bare_host scope=k"), Says("<akin/akin.hpp>"));
  CHECK_FALSE(has("profile"));
}

TEST_CASE_METHOD(Host, "Libraries and plugins share the program's collector", "[process]") {
  const akin::Profile profile = profile_of(
      "bin/host begin=outer library plugin=bin/libplugin.so plugin=bin/libcollecting_plugin.so "
      "end=outer");
  CHECK(names_in(profile) == Names{"outer", "library", "plugin", "collecting_plugin"});
  for (const char* name : {"library", "plugin", "collecting_plugin"}) {
    CHECK(profile[name].parents == Names{"outer"});
  }
}

TEST_CASE_METHOD(Host, "A plugin's collector serves everyone, also once it is closed",
                 "[process]") {
  const akin::Profile profile = profile_of(
      "bin/bare_host scope=early plugin=bin/libcollecting_plugin.so plugin=bin/libplugin.so "
      "library scope=late");
  CHECK(names_in(profile) == Names{"collecting_plugin", "plugin", "library", "late"});
}

TEST_CASE_METHOD(Host, "A plugin's back end goes on counting once the plugin is closed",
                 "[process]") {
  const akin::Profile profile = profile_of("bin/host plugin=bin/libbackend_plugin.so scope=late");
  CHECK(profile["late"].counts().at("plugin.edges") == 1);
}

TEST_CASE_METHOD(Host, "A sampled program runs under gdb", "[hazard][tool]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(run("command -v gdb").exit_code == 0, "gdb");
  const Outcome outcome =
      run("AKIN_OUTPUT=profile gdb -nx -batch -ex run --args bin/host begin=k divide end=k");
  CHECK_THAT(outcome.output, Says("exited normally"));
  CHECK(load_seen_in(akin::load(scratch.path("profile"))["k"]) == "divide");
}

TEST_CASE_METHOD(Host, "A sampled program runs under valgrind", "[hazard][tool]") {
  NEEDS_SAMPLER();
  SKIP_UNLESS(run("command -v valgrind").exit_code == 0, "valgrind");
  CHECK(profile_of("valgrind -q --error-exitcode=1 bin/host begin=k divide end=k").contains("k"));
}
