// The papi back end on the real library, with software events, which need no PMU.
#include <thread>

#include <akin/backends/papi.hpp>
#include <akin/detail/counters/perf/topdown.hpp>
#include <akin/model/features.hpp>

#include "fake_pmu.hpp"
#include "install.hpp"
#include "live/seccomp.hpp"

/// PAPI_shutdown loses what PAPI holds for the sets of other threads.
extern "C" const char* __lsan_default_suppressions() { return "leak:libpapi"; }

namespace real_papi {

using akin::detail::papi::PapiBackend;

constexpr const char* faults_event = "perf::PAGE-FAULTS";

/// A child tries, so that this process's PAPI is yet to start.
bool papi_counts_faults() {
  return outcome_in_child([] {
           int set = PAPI_NULL;
           return PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
                  PAPI_create_eventset(&set) == PAPI_OK &&
                  PAPI_add_named_event(set, faults_event) == PAPI_OK;
         }) == 0;
}

#define COUNT_WITH_PAPI(events)                                          \
  SKIP_IF(!papi_counts_faults(), "PAPI can't use perf on this machine"); \
  setenv("AKIN_PAPI_EVENTS", events, 1);                                 \
  install(std::make_unique<PapiBackend>())

void touch(const char* kernel, std::size_t pages) {
  AKIN_SCOPE(kernel);
  loads::touch_pages(pages);
}

double faults(const char* kernel) {
  return akin::snapshot()[kernel].counts().at("papi.perf::PAGE-FAULTS");
}

Approx about(double pages) { return Approx(pages).epsilon(0.01).margin(30); }

/// What an application does with PAPI.
class OwnCounter {
 public:
  OwnCounter() {
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    REQUIRE(PAPI_create_eventset(&set_) == PAPI_OK);
    REQUIRE(PAPI_add_named_event(set_, faults_event) == PAPI_OK);
    REQUIRE(PAPI_start(set_) == PAPI_OK);
  }

  [[nodiscard]] double stop() const {
    long long count = 0;
    REQUIRE(PAPI_stop(set_, &count) == PAPI_OK);
    return static_cast<double>(count);
  }

 private:
  int set_ = PAPI_NULL;
};

TEST_CASE("PAPI counts a scope's page faults, and none for its neighbour", "[papi]") {
  COUNT_WITH_PAPI("perf::TASK-CLOCK,perf::PAGE-FAULTS");
  std::thread{touch, "first use of a thread's sets", 1}.join();
  {
    AKIN_SCOPE("neighbour");
    std::thread{touch, "touch", 10'000}.join();
  }
  CHECK(faults("touch") == about(10'000));
  CHECK(faults("neighbour") < 100);
}

TEST_CASE("Threads reuse PAPI's sets, each for its own counts", "[papi]") {
  COUNT_WITH_PAPI(faults_event);
  for (int round = 0; round < 10; ++round) {
    std::thread other{touch, "other", 500};
    std::thread{touch, "one", 200}.join();
    other.join();
  }
  CHECK(faults("one") == Approx(2000).epsilon(0.1));
  CHECK(faults("other") == Approx(5000).epsilon(0.1));
  int threads = 0;
  PAPI_list_threads(nullptr, &threads);
  CHECK(threads < 10);
}

TEST_CASE("PAPI leaves the host its descriptors", "[papi]") {
  COUNT_WITH_PAPI("perf::TASK-CLOCK,perf::PAGE-FAULTS");
  const rlimit limit{48, 48};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  bool host_could_open = false;
  nest_threads(40, [&](bool is_last) {
    touch("touch", 10);
    if (is_last) host_could_open = close(open("/dev/null", O_RDONLY)) == 0;
  });
  CHECK(host_could_open);
  CHECK(faults("touch") > 0);
}

TEST_CASE("A bad PAPI event doesn't cost the good ones", "[papi]") {
  COUNT_WITH_PAPI("PAPI_NO_SUCH, perf::PAGE-FAULTS, perf::PAGE-FAULTS, %s%n");
  touch("touch", 1000);
  CHECK(faults("touch") == about(1000));
  CHECK_THAT(status_of("papi").reason, Says("PAPI_NO_SUCH is left out") && Says("in one group"));
}

TEST_CASE("The default presets count, or PAPI declines with the cause", "[papi]") {
  install(std::make_unique<PapiBackend>());
  for (int call = 0; call < 20; ++call) {
    AKIN_SCOPE("kernel");
    loads::divide(1'000'000);
  }
  const akin::BackendStatus status = status_of("papi");
  if (status.available) {
    CHECK(akin::features(akin::snapshot()["kernel"]).at("counters.ipc") > 0);
  } else {
    CHECK_THAT(status.reason,
               Says("none of the default presets counts; ") &&
                   (Says("perf_event_open") || Says("is off") || Says("papi_avail")));
  }
}

TEST_CASE("Where perf is refused, PAPI declines with that cause", "[papi]") {
  COUNT_WITH_PAPI(faults_event);
  filter_call(SYS_perf_event_open, SECCOMP_RET_ERRNO | EPERM);
  touch("touch", 10);
  CHECK_FALSE(status_of("papi").available);
  CHECK_THAT(status_of("papi").reason, Says("seccomp"));
}

TEST_CASE("A PAPI component that is off is named", "[papi]") {
  COUNT_WITH_PAPI(faults_event);
  setenv("LIBPFM_FORCE_PMU", "none", 1);
  touch("touch", 10);
  CHECK_THAT(status_of("papi").reason, Says("perf_event component is off"));
}

TEST_CASE("PAPI's sets take turns between calls", "[papi]") {
  SKIP_IF(!papi_counts_faults(), "PAPI can't use perf on this machine");
  akin::detail::papi::SetPool pool;
  const akin::detail::counting::Layout layout{{{"perf::TASK-CLOCK"}}, {{faults_event}}};
  akin::detail::papi::PapiMeter meter{pool, layout};
  akin::detail::counting::CounterDelta delta = empty_delta(layout);
  for (std::uint64_t turn = 0; turn < 4; ++turn) {
    meter.select_group(turn);
    loads::touch_pages(1000);
    meter.read(delta, 1);
    CHECK(delta[turn % 2].counted_seconds == 1);
    CHECK(delta[1 - turn % 2].counted_seconds == 0);
    if (turn % 2 == 1) CHECK(static_cast<double>(delta[1].counts[0]) == about(1000));
  }
}

TEST_CASE("An application's PAPI set may be running at the first scope", "[papi]") {
  COUNT_WITH_PAPI(faults_event);
  const OwnCounter own;
  touch("touch", 5000);
  CHECK(own.stop() > 4990);
  CHECK(faults("touch") == about(5000));
}

TEST_CASE("An application may start and stop a PAPI set inside a scope", "[papi]") {
  COUNT_WITH_PAPI(faults_event);
  {
    AKIN_SCOPE("touch");
    loads::touch_pages(3000);
    const OwnCounter own;
    loads::touch_pages(2000);
    CHECK(own.stop() == about(2000));
  }
  CHECK(faults("touch") == Approx(5000).epsilon(0.03));
}

TEST_CASE("Counts outlive a PAPI_shutdown after the last scope", "[papi][shutdown]") {
  COUNT_WITH_PAPI(faults_event);
  touch("touch", 1000);
  PAPI_shutdown();
  CHECK(faults("touch") == about(1000));
}

TEST_CASE("A scope after a PAPI_shutdown costs only the counts", "[papi][shutdown]") {
  COUNT_WITH_PAPI(faults_event);
  const auto survives_shutdown = [](bool has_started) {
    return outcome_in_child([=] {
             if (has_started) touch("touch", 10);
             PAPI_library_init(PAPI_VER_CURRENT);
             PAPI_shutdown();
             touch("touch", 10);
             return status_of("papi").reason.find("PAPI_shutdown") != std::string::npos;
           }) == 0;
  };
  CHECK(survives_shutdown(true));
  CHECK(survives_shutdown(false));
}

TEST_CASE("After a PAPI_shutdown, akin keeps off the application's new sets", "[papi][shutdown]") {
  const auto starts_twice = [] {
    std::signal(SIGSEGV, SIG_DFL);
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_shutdown();
    return PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT;
  };
  SKIP_IF(outcome_in_child(starts_twice) != 0, "this PAPI can't be started twice");
  COUNT_WITH_PAPI(faults_event);
  touch("touch", 10);
  PAPI_shutdown();
  const OwnCounter own;
  touch("touch", 1000);
  CHECK(own.stop() > 990);
  CHECK_THAT(status_of("papi").reason, Says("PAPI_shutdown"));
}

TEST_CASE("A forked child has PAPI counts of its own", "[papi][fork]") {
  COUNT_WITH_PAPI(faults_event);
  touch("touch", 1000);
  CHECK(outcome_in_child([] {
          touch("touch", 3000);
          return faults("touch") > 2990 && faults("touch") < 3300;
        }) == 0);
  touch("again", 1000);
  CHECK(faults("again") == about(1000));
}

TEST_CASE("auto gives the counters to PAPI only if its events are named", "[papi]") {
  SKIP_IF(!papi_counts_faults(), "PAPI can't use perf on this machine");
  const auto declined_with = [](const char* events) {
    setenv("AKIN_PAPI_EVENTS", events, 1);
    const auto pmu = std::make_shared<FakePmu>();
    pmu->rates = {{PERF_COUNT_HW_CPU_CYCLES, 1}};
    akin::detail::BackendSet set;
    set.add(std::make_unique<akin::detail::perf::TopdownBackend>(pmu));
    set.add(std::make_unique<PapiBackend>());
    set.start();
    std::string reasons;
    for (const akin::BackendStatus& status : set.statuses()) {
      if (!status.available) reasons += status.reason;
    }
    return reasons;
  };
  CHECK(declined_with("") == "topdown has the counters; name papi in AKIN_BACKEND");
  CHECK(declined_with(faults_event) == "papi has the counters; name topdown in AKIN_BACKEND");
}

}  // namespace real_papi
