// Hot spots and parts of scoped kernels, and the time outside scopes. CTest runs the cases that
// sample with both sources.
#include <pthread.h>

#include <filesystem>
#include <future>
#include <thread>

#include <akin/detail/sampler/hotspots/kernel_sites.hpp>
#include <akin/detail/system/checkers.hpp>

#include "host.hpp"
#include "live.hpp"

namespace hotspots {

double share_in(const std::vector<akin::Hotspot>& spots, const std::string& function) {
  double share = 0;
  for (const akin::Hotspot& spot : spots) share += spot.function == function ? spot.share : 0;
  return share;
}

std::string source_of(const akin::Hotspot& spot) {
  std::ifstream file{spot.file};
  std::string line;
  for (std::size_t i = 0; i < spot.line; ++i) std::getline(file, line);
  return line;
}

akin::OutsideScopes outside_of(const akin::Profile& profile) {
  return profile.runs().at(0).outside_scopes.value();
}

void run_kernel(double seconds = loads::enough_seconds) {
  AKIN_SCOPE("kernel");
  loads::divide_for(seconds);
}

auto about(double seconds) { return Approx(seconds).margin(0.05 + 0.1 * seconds); }

TEST_CASE("A kernel of two loops has their lines, and a part for each", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("both");
    loads::divide_for(0.6);
    loads::hash_for(0.2);
  }
  const akin::Kernel kernel = akin::snapshot()["both"];
  CHECK(share_in(kernel.hotspots, "loads::divide") == Approx(0.75).margin(0.1));
  CHECK(share_in(kernel.hotspots, "loads::hash") == Approx(0.25).margin(0.1));
  CHECK_THAT(source_of(kernel.hotspots.at(0)), Says("x = 1 / x + 1"));
  REQUIRE(kernel.parts.size() >= 2);
  CHECK(kernel.parts[0].name == "loads::divide loop 1");
  CHECK(load_seen_in(kernel.parts[0]) == "divide");
  CHECK(load_seen_in(kernel.parts[1]) == "hash");
}

TEST_CASE("A kernel's sleep is part of the run, but of none of its parts", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("sleepy");
    loads::divide_for();
    loads::hash_for();
    std::this_thread::sleep_for(std::chrono::seconds{1});
  }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile["sleepy"].parts.at(0).seconds < 0.4);
  CHECK(outside_of(profile).run_seconds > 1.35);
}

TEST_CASE("A scope that is still open counts as outside the others", "[sampler]") {
  NEEDS_SAMPLER();
  AKIN_SCOPE("main");
  akin::reset();
  run_kernel();
  loads::hash_for(0.4);
  const akin::OutsideScopes outside = outside_of(akin::snapshot());
  CHECK(outside.seconds == about(0.4));
  CHECK(share_in(outside.hotspots, "loads::hash") > 0.8);
}

TEST_CASE("A loop's lines are never those of its scope", "[sampler]") {
  NEEDS_SAMPLER();
  const std::vector<double> values(100'000, 1);
  loads::repeat_for(0.3, [&] { loads::sum_in_a_scope(values); });
  const akin::Kernel kernel = akin::snapshot()["sum"];
  CHECK_THAT(source_of(kernel.hotspots.at(0)), Says("std::accumulate"));
  CHECK(kernel.hotspots.at(0).share > 0.9);
}

TEST_CASE("A routine of the runtime has the line of its call", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("kernel");
    loads::repeat_for(0.3, [] { loads::call_sine(20'000); });
  }
  const akin::Kernel kernel = akin::snapshot()["kernel"];
  CHECK_THAT(kernel.hotspots.at(0).function, !Says("call_sine"));
  CHECK_THAT(source_of(kernel.hotspots.at(0)), Says("std::sin("));
  CHECK(kernel.parts.empty());
}

TEST_CASE("A measured body has hot spots, and is no part of the run", "[sampler]") {
  NEEDS_SAMPLER();
  akin::reset();
  run_kernel();
  const akin::Kernel first = akin::measure("first", [] { loads::hash(50'000); });
  const akin::Kernel second = akin::measure("second", [] { loads::divide(50'000); });
  CHECK(share_in(first.hotspots, "loads::hash") > 0.8);
  CHECK(share_in(second.hotspots, "loads::divide") > 0.8);
  CHECK(share_in(second.hotspots, "loads::hash") == 0);
  // Nor is the naming of its hot spots.
  const akin::OutsideScopes outside = outside_of(akin::snapshot());
  CHECK(outside.seconds < 0.1);
  for (const akin::Hotspot& spot : outside.hotspots) CHECK_THAT(spot.function, !Says("dwarf"));
}

TEST_CASE("The time outside scopes is recorded with its lines, until a reset", "[sampler]") {
  NEEDS_SAMPLER();
  run_kernel();
  loads::divide_for();
  akin::reset();
  for (int step = 0; step < 4; ++step) {
    run_kernel(0.05);
    loads::hash_for(0.15);
  }
  const akin::Profile profile = akin::snapshot();
  const akin::OutsideScopes outside = outside_of(profile);
  CHECK(outside.seconds == about(0.6));
  CHECK(outside.run_seconds ==
        Approx(outside.seconds + outside.waiting_seconds + profile["kernel"].seconds));
  CHECK(share_in(outside.hotspots, "loads::hash") > 0.7);
  CHECK(share_in(outside.hotspots, "loads::divide") < 0.05);
}

TEST_CASE("A thread that works for a scope is not outside", "[sampler]") {
  NEEDS_SAMPLER();
  run_kernel(0);
  akin::reset();
  for (int task = 0; task < 10; ++task) {
    AKIN_SCOPE("waiting");
    std::async(std::launch::async, [] { loads::hash_for(0.05); }).get();
  }
  const akin::OutsideScopes outside = outside_of(akin::snapshot());
  CHECK(outside.seconds < 0.08);
}

TEST_CASE("Threads that run while no scope is open are outside, however short", "[sampler]") {
  NEEDS_SAMPLER();
  run_kernel(0);
  akin::reset();
  for (int task = 0; task < 400; ++task) std::thread{[] { loads::hash_for(0.001); }}.join();
  run_kernel();
  const akin::OutsideScopes outside = outside_of(akin::snapshot());
  CHECK(outside.seconds == Approx(0.42).margin(0.15));
}

TEST_CASE_METHOD(Host, "The time before the first scope counts", "[sampler]") {
  NEEDS_SAMPLER();
  const akin::OutsideScopes outside =
      outside_of(profile_of("bin/host divide divide begin=kernel divide end=kernel"));
  CHECK(outside.seconds == about(0.44));
  CHECK(share_in(outside.hotspots, uses_ring() ? "loads::divide" : "(before the first scope)") >
        0.6);
}

TEST_CASE_METHOD(Host, "Forked workers and checkpoints have the run's time", "[sampler]") {
  NEEDS_SAMPLER();
  const akin::Profile of_all = profile_of("bin/host steps=10 divide workers=6");
  CHECK(outside_of(of_all).run_seconds == about(0.25 + of_all["step"].seconds));

  static_cast<void>(run("AKIN_OUTPUT=p bin/host steps=10 divide divide await=p raise=9"));
  CHECK(outside_of(akin::load(scratch.path("p"))).seconds == Approx(0.45).margin(0.15));
}

TEST_CASE("Naming leaves no open file and needs little stack", "[sampler]") {
  NEEDS_SAMPLER();
  SKIP_IF(akin::detail::has_sanitizer(), "a sanitizer can't follow a change of stacks");
  run_kernel();
  const auto open_files = [] {
    return std::distance(std::filesystem::directory_iterator{"/proc/thread-self/fd"}, {});
  };
  const auto before = open_files();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{48} << 10U);
  akin::Profile profile;
  const auto take_snapshot = [](void* result) {
    *static_cast<akin::Profile*>(result) = akin::snapshot();
    return result;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, take_snapshot, &profile) == 0);
  pthread_join(thread, nullptr);
  CHECK(profile["kernel"].hotspots.at(0).line > 0);
  CHECK(open_files() == before);
}

TEST_CASE("Sites stay within their limit, and keep their shares") {
  using namespace akin::detail::sampler;
  constexpr std::size_t kernels = 40;
  constexpr std::uint64_t hot_offset = 77;
  constexpr std::uint64_t offsets = 1U << 20U;
  KernelSites sites;
  akin::detail::Random random{1};
  for (std::size_t i = 0; i < 120'000; ++i) {
    const std::uint64_t offset = i % 3 == 0 ? hot_offset : random.below(offsets);
    sites.add(i % kernels, {{nullptr, offset}}, {1, 1}, WalkScores{{}, {}, 1});
  }
  std::size_t entries = 0;
  double hot = 0;
  double upper_half = 0;
  double walked = 0;
  for (const auto& kernel : sites.all()) {
    entries += kernel.second.times.size() + kernel.second.walks.size();
    for (const auto& [site, time] : kernel.second.times) {
      hot += site.code.offset == hot_offset ? time.seconds : 0;
      upper_half += site.code.offset >= offsets / 2 ? time.seconds : 0;
    }
    for (const Sites::Walk& walk : kernel.second.walks) walked += walk.found.weight;
  }
  CHECK(entries < 42'000);
  CHECK(hot == Approx(40'000).epsilon(0.01));
  CHECK(upper_half == Approx(40'000).epsilon(0.02));
  CHECK(walked == 120'000);
}

}  // namespace hotspots
