// What scopes record: calls, times, parents and work.
#include <cerrno>
#include <chrono>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <type_traits>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/detail/profile/run_warnings.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

#include "live.hpp"

namespace {

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>{seconds});
}

/// The scopes' clock is calibrated against the one that times sleeps.
constexpr double nearly = 0.98;

template <class Body>
double seconds_of(Body body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

void recurse(int levels) {
  AKIN_SCOPE("recursion");
  if (levels > 1) return recurse(levels - 1);
  sleep_for(0.01);
}

std::string only_warning() {
  std::vector<akin::Warning> warnings;
  for (const akin::Warning& warning : akin::snapshot().warnings()) {
    if (warning.code != "empty_scopes") warnings.push_back(warning);  // as many of these are
  }
  REQUIRE(warnings.size() == 1);
  return warnings.front().code + ": " + warnings.front().message;
}

static_assert(!std::is_copy_constructible_v<akin::Scope>);
static_assert(!std::is_move_constructible_v<akin::Scope>);
static_assert(!std::is_default_constructible_v<akin::Scope>);
static_assert(std::is_nothrow_constructible_v<akin::Scope, const char*>);

}  // namespace

TEST_CASE("Self time leaves out the scopes inside", "[scope]") {
  const double elapsed = seconds_of([] {
    AKIN_SCOPE("outer");
    sleep_for(0.01);
    for (int i = 0; i < 3; ++i) {
      AKIN_SCOPE("inner");
      sleep_for(0.01);
    }
  });
  const akin::Profile profile = akin::snapshot();
  const akin::Kernel& outer = profile["outer"];
  const akin::Kernel& inner = profile["inner"];
  CHECK(outer.calls == 1);
  CHECK(inner.calls == 3);
  CHECK(outer.seconds >= 0.01 * nearly);
  CHECK(inner.seconds >= 0.03 * nearly);
  CHECK(outer.seconds + inner.seconds == Approx(outer.inclusive_seconds));
  CHECK(outer.inclusive_seconds * nearly <= elapsed);
  CHECK(outer.parents.empty());
  CHECK(inner.parents == Names{"outer"});
}

TEST_CASE("A kernel is its name, wherever it is called and however the name is held", "[scope]") {
  std::string name = "shared";
  for (const char* parent : {"b", "a"}) {
    AKIN_SCOPE(parent);
    { AKIN_SCOPE("shared"); }
    { AKIN_SCOPE(name); }
    { AKIN_SCOPE(std::string_view{"shared and more"}.substr(0, 6)); }
  }
  name[0] = 'S';  // another name at the same address
  { AKIN_SCOPE(name); }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile["shared"].calls == 6);
  CHECK(profile["shared"].parents == Names{"a", "b"});
  CHECK(profile["Shared"].calls == 1);
}

TEST_CASE("Names at one address are told apart by any of their letters", "[scope]") {
  std::string name;
  name.reserve(100);
  for (std::size_t size = 0; size <= 20; ++size) {
    for (std::size_t odd = 0; odd <= size; ++odd) {
      { AKIN_SCOPE(name.assign(size, 'a')); }
      if (odd < size) AKIN_SCOPE(name.replace(odd, 1, "b"));
    }
  }
  CHECK(akin::snapshot().kernels().size() == 21 + 20 * 21 / 2);
}

TEST_CASE("A recursion counts each call, and its time once", "[scope]") {
  const double elapsed = seconds_of([] { recurse(500); });
  const akin::Kernel kernel = akin::snapshot()["recursion"];
  CHECK(kernel.calls == 500);
  CHECK(kernel.seconds == Approx(kernel.inclusive_seconds));
  CHECK(kernel.inclusive_seconds >= 0.01 * nearly);
  CHECK(kernel.inclusive_seconds * nearly <= elapsed);
}

TEST_CASE("An exception closes the scopes that it leaves", "[scope]") {
  const auto throws = [] {
    AKIN_SCOPE("outer");
    AKIN_SCOPE("inner");
    throw std::runtime_error{"from the kernel"};
  };
  CHECK_THROWS_WITH(throws(), "from the kernel");
  { AKIN_SCOPE("after"); }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile["outer"].calls == 1);
  CHECK(profile["inner"].calls == 1);
  CHECK(profile["after"].parents.empty());
  CHECK_FALSE(warns_of(profile, "misplaced_ends"));
}

TEST_CASE("Declared work adds up, and is absent where none was declared", "[scope]") {
  for (int i = 0; i < 10; ++i) AKIN_SCOPE("declared", akin::Work{2, 24});
  { AKIN_SCOPE("plain"); }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile["declared"].counts().at("work.flops") == 20);
  CHECK(profile["declared"].counts().at("work.bytes") == 240);
  CHECK(profile["plain"].counts().count("work.flops") == 0);
}

TEST_CASE("The distribution of times tells rare slow calls from the usual ones", "[scope]") {
  for (int i = 0; i < 100; ++i) {
    AKIN_SCOPE("uneven");
    if (i % 10 == 0) sleep_for(0.01);
  }
  const akin::CallTimes times = akin::snapshot()["uneven"].call_times;
  CHECK(times.shortest <= times.quantile(0.5));
  CHECK(times.quantile(0.5) < 0.001);
  CHECK(times.quantile(0.95) > 0.009);
  CHECK(times.longest >= times.quantile(0.95));
}

TEST_CASE("begin and end mix with scope objects", "[scope]") {
  AKIN_BEGIN("phase", akin::Work{5, 0});
  { AKIN_SCOPE("step"); }
  AKIN_END(std::string{"phase"});
  const akin::Profile profile = akin::snapshot();
  CHECK(profile["phase"].counts().at("work.flops") == 5);
  CHECK(profile["step"].parents == Names{"phase"});
  CHECK_FALSE(warns_of(profile, "misplaced_ends"));
}

TEST_CASE("A stray end is flagged, and closes nothing", "[scope]") {
  {
    AKIN_SCOPE("outer");
    akin::end_scope("never begun");
    AKIN_SCOPE("inner");
  }
  CHECK(akin::snapshot()["inner"].parents == Names{"outer"});
  CHECK_THAT(only_warning(), Says("misplaced_ends: 1 scope ends"));
}

TEST_CASE("A scope that is left open ends with the one around it", "[scope]") {
  {
    AKIN_SCOPE("outer");
    akin::begin_scope("forgotten");
  }
  { AKIN_SCOPE("after"); }
  CHECK(akin::snapshot()["forgotten"].calls == 1);
  CHECK(akin::snapshot()["after"].parents.empty());
  CHECK_THAT(only_warning(), Says("misplaced_ends"));
}

TEST_CASE("A scope that ends on another thread spoils none of that thread's", "[scope]") {
  std::optional<akin::Scope> wanderer{std::in_place, "wanderer"};
  std::thread{[&] {
    AKIN_SCOPE("outer");
    wanderer.reset();
    AKIN_SCOPE("inner");
  }}.join();
  CHECK(akin::snapshot()["inner"].parents == Names{"outer"});
  CHECK_THAT(only_warning(), Says("misplaced_ends: 1 "));
}

TEST_CASE("A snapshot holds the calls that have ended, and reset discards them", "[scope]") {
  { AKIN_SCOPE("before"); }
  {
    AKIN_SCOPE("open");
    CHECK(akin::snapshot().contains("before"));
    CHECK_FALSE(akin::snapshot().contains("open"));
    akin::reset();
    CHECK(akin::snapshot().kernels().empty());
  }
  { AKIN_SCOPE("before"); }
  CHECK(akin::snapshot()["before"].calls == 1);
  CHECK(akin::snapshot()["open"].calls == 1);
}

TEST_CASE("A reset discards the time so far of its thread's open scopes", "[scope]") {
  const auto start = std::chrono::steady_clock::now();
  {
    AKIN_SCOPE("open");
    usleep(100'000);
    akin::reset();
  }
  const double seconds = akin::snapshot()["open"].seconds;
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  CHECK(seconds < whole.count() - 0.09);
}

TEST_CASE("A scope takes a temporary name, and work in integers", "[scope]") {
  const char* name = "kernel";
  const std::size_t size = std::strlen(name);
  { AKIN_SCOPE(std::string(name)); }
  { AKIN_SCOPE(name, akin::Work{2 * size, 24 * size}); }
  const akin::Kernel kernel = akin::snapshot()["kernel"];
  CHECK(kernel.calls == 2);
  CHECK(count_of(kernel, "work.bytes") == 144);
}

TEST_CASE("Declared work too large for a file is left out", "[scope]") {
  akin::select_backends("timer");
  { AKIN_SCOPE("kernel", akin::Work{1e308, 1}); }
  CHECK(akin::snapshot()["kernel"].counts() == akin::Counts{{"work.bytes", 1}});
}

TEST_CASE("Names past the limit count as their parent, with a warning", "[scope]") {
  {
    AKIN_SCOPE("parent");
    for (int i = 0; i < 16'390; ++i) AKIN_SCOPE("step " + std::to_string(i));
  }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile.kernels().size() == 16'384);
  CHECK_THAT(profile.warnings().at(0).message, Says("7 scopes were counted as part of their"));
}

TEST_CASE("The limit on names holds for all threads together", "[scope]") {
  akin::select_backends("timer");
  const auto name_anew = [](const std::string& prefix) {
    { AKIN_SCOPE("known"); }
    for (int i = 0; i < 100'000; ++i) AKIN_SCOPE(prefix + std::to_string(i));
  };
  { AKIN_SCOPE("known"); }
  std::thread first{name_anew, "a"};
  std::thread{name_anew, "b"}.join();
  first.join();
  { AKIN_SCOPE("known"); }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile.kernels().size() == 16'384);
  CHECK(profile["known"].calls == 4);
  CHECK_THAT(profile.warnings().at(0).message, Says("183617 scopes"));
}

TEST_CASE("A scope leaves errno as it was, also the first one", "[scope]") {
  errno = EDOM;
  { AKIN_SCOPE("first"); }
  const int after = errno;
  CHECK(after == EDOM);
}

TEST_CASE("Scopes that are off record nothing", "[scope]") {
  akin::select_backends("off");
  { AKIN_SCOPE("unseen"); }
  CHECK(akin::snapshot().kernels().empty());
}
