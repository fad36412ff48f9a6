// The perf code on the real Linux, with software events, which need no PMU.
#include <fcntl.h>
#include <sys/resource.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <thread>

#include <akin/collect/measure.hpp>
#include <akin/model/features.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

#include "live.hpp"

namespace real_perf {

/// Starts counting, and returns whether Linux allows the events.
bool count_events(const char* events, const char* backends = "perf") {
  setenv("AKIN_PERF_EVENTS", events, 1);
  akin::select_backends(backends);
  { AKIN_SCOPE("start"); }
  return is_perf_allowed();
}

#define COUNT_EVENTS(...) SKIP_IF(!count_events(__VA_ARGS__), "perf is refused here")

double total(const char* kernel, const char* count = "perf.page-faults") {
  return akin::snapshot()[kernel].counts().at(count);
}

void touch(const char* kernel, std::size_t pages) {
  AKIN_SCOPE(kernel);
  loads::touch_pages(pages);
}

/// A sanitizer's own memory may fault too.
Approx about_faults(double pages) { return Approx(pages).epsilon(0.01).margin(30); }

long open_descriptors() {
  return std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
}

TEST_CASE("perf counts a scope's page faults, and none for its neighbour", "[perf]") {
  COUNT_EVENTS("task-clock,page-faults");
  std::atomic<bool> may_touch{false};
  std::atomic<bool> has_touched{false};
  std::thread toucher{[&] {
    while (!may_touch) usleep(100);
    touch("touch", 10'000);
    has_touched = true;
  }};
  {
    AKIN_SCOPE("neighbour");
    may_touch = true;
    while (!has_touched) usleep(100);
  }
  toucher.join();
  CHECK(total("touch") == about_faults(10'000));
  CHECK(total("neighbour") < 100);
  CHECK(total("touch", "perf.task-clock") ==
        Approx(1e9 * total("touch", "perf.seconds")).epsilon(0.1));
  CHECK(total("touch", "perf.page-faults.counted") == total("touch", "perf.seconds"));
}

TEST_CASE("A short kernel's total is estimated from a few of its calls", "[perf]") {
  COUNT_EVENTS("page-faults");
  for (int i = 0; i < 20'000; ++i) {
    touch("short", 1);
    AKIN_SCOPE("empty");
  }
  CHECK(total("short") == Approx(20'000).epsilon(0.07));
  CHECK(total("empty") < 1000);
  CHECK(total("short", "perf.page-faults.counted") < total("short", "perf.seconds") / 2);
}

TEST_CASE("AKIN_EVERY_CALL gives exact totals", "[perf]") {
  setenv("AKIN_EVERY_CALL", "1", 1);
  COUNT_EVENTS("page-faults");
  for (std::size_t i = 0; i < 2000; ++i) touch("short", 1 + i % 4);
  CHECK(total("short") == about_faults(5000));
  CHECK(total("short", "perf.page-faults.counted") == total("short", "perf.seconds"));
}

TEST_CASE("measure and reset count only their own events", "[perf]") {
  COUNT_EVENTS("page-faults");
  {
    AKIN_SCOPE("open");
    loads::touch_pages(3000);
    akin::reset();
    loads::touch_pages(1000);
  }
  CHECK(total("open") == about_faults(1000));
  const akin::Kernel kernel = akin::measure("body", [] { touch("inner", 1000); });
  CHECK(count_of(kernel, "perf.page-faults") / kernel.calls == Approx(1000).epsilon(0.1));
}

TEST_CASE("A bad perf event doesn't cost the good ones", "[perf]") {
  COUNT_EVENTS("page-fault, r, page-faults:u, page-faults");
  touch("touch", 1000);
  CHECK(total("touch") == about_faults(1000));
  CHECK_THAT(status_of("perf").reason, Says("page-fault is left out") && Says("task-clock"));
}

TEST_CASE("Counters and the sampler run together", "[sampler]") {
  NEEDS_SAMPLER();
  COUNT_EVENTS("page-faults", "perf,sampler");
  {
    AKIN_SCOPE("kernel");
    loads::divide_for();
    touch("touch", 5000);  // apart, since a signal that writes to a fresh ring faults too
  }
  CHECK(total("touch") == about_faults(5000));
  CHECK(total("kernel") < 5000);
  CHECK(load_seen_in("kernel") == "divide");
}

TEST_CASE("A child counts for itself, and keeps none of its parent's descriptors", "[perf]") {
  const long without_akin = open_descriptors();
  COUNT_EVENTS("page-faults");
  CHECK(outcome_in_child([&] {
          const bool has_none = open_descriptors() == without_akin;
          touch("touch", 3000);
          return has_none && total("touch") > 2900;
        }) == 0);
  touch("touch", 1000);
  CHECK(total("touch") == about_faults(1000));
}

TEST_CASE("Counters take one descriptor a group, and never the host's last", "[perf]") {
  const long without_akin = open_descriptors();
  const rlimit limit{32, 32};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  COUNT_EVENTS("task-clock,page-faults,minor-faults");
  CHECK(open_descriptors() == without_akin + 1);
  bool host_could_open = false;
  nest_threads(41, [&](bool is_last) {
    AKIN_SCOPE("thread");
    if (is_last) host_could_open = close(open("/dev/null", O_RDONLY)) == 0;
  });
  CHECK(host_could_open);
  CHECK(open_descriptors() == without_akin + 1);
  CHECK(akin::snapshot()["thread"].calls == 41);
}

TEST_CASE("Threads without counters lower the counted share, not the total", "[perf]") {
  const rlimit limit{32, 32};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  COUNT_EVENTS("task-clock");
  nest_threads(32, [](bool /*is_last*/) {
    AKIN_SCOPE("work");
    loads::divide_for(0.005);
  });
  CHECK(total("work", "perf.task-clock") > 0.9 * 32 * 5e6);
  CHECK(total("work", "perf.task-clock.counted") < 0.9 * total("work", "perf.seconds"));
}

TEST_CASE("A host that closes every descriptor loses its counts and nothing else", "[perf]") {
  COUNT_EVENTS("page-faults");
  closefrom(3);
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  REQUIRE(write(ends[1], "data", 4) == 4);
  touch("touch", 10);
  std::array<char, 8> data{};
  CHECK(read(ends[0], data.data(), data.size()) == 4);
  CHECK_THAT(status_of("perf").reason, Says("closed their descriptors"));
  CHECK(akin::snapshot()["touch"].counts().empty());
}

TEST_CASE("The roofline is calibrated only on request, and stored in the profile", "[roofline]") {
  CHECK(outcome_in_child([] {
          { const akin::Scope scope{"kernel"}; }
          return !status_of("roofline").available;
        }) == 0);
  akin::select_backends("timer,roofline");
  {
    AKIN_SCOPE("kernel", akin::Work{2e6, 8e6});
    usleep(1000);
  }
  const akin::Profile profile = akin::snapshot();
  const auto& metadata = profile.runs().front().origin.metadata;
  const double bandwidth = std::stod(metadata.at("roofline.bytes_per_second"));
  const auto features = akin::features(profile["kernel"]);
  CHECK(bandwidth > 1e7);
  CHECK(features.at("roofline.intensity") == 0.25);
  CHECK(features.at("roofline.bandwidth_share") ==
        Approx(8e6 / profile["kernel"].seconds / bandwidth));
  CHECK(features.at("roofline.peak_share") > 0);
}

}  // namespace real_perf
