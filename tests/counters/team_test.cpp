// Counters around and inside real OpenMP regions: on the simulated PMU, and with software events.
#include <dlfcn.h>
#include <omp.h>
#include <sys/resource.h>

#include <filesystem>

#include <akin/detail/counters/perf/linux.hpp>
#include <akin/detail/counters/perf/named_events.hpp>
#include <akin/detail/counters/perf/topdown.hpp>
#include <akin/model/features.hpp>

#include "made_up_machine.hpp"

namespace made_up_machines {

const Rates spin_loop{{0x3c, 1}, {0xc0, 0.1}, {0x2c2, 0.1}, {0x10e, 0.1}, {0x40004a3, 0.9}};

template <class Body>
void in_team(int threads, Body body) {
#pragma omp parallel num_threads(threads)
  body(omp_get_thread_num());
}

class TeamMachine : public Machine {
 public:
  void start(int threads = 4) {
    threads_ = threads;
    install(std::make_unique<TopdownBackend>(pmu));
    team([](int) { sched_yield(); });
  }

  template <class Body>
  void team(Body body) const {
    in_team(threads_, body);
  }

  template <class Body>
  void region(const char* kernel, Body body) const {
    AKIN_SCOPE(kernel);
    team(body);
  }

  void work(double seconds, double memory = 0.3) const { pmu->run(seconds, skylake_load(memory)); }

  void wait(double seconds) const {
    pmu->run(seconds, spin_loop,
             reinterpret_cast<std::uint64_t>(dlsym(RTLD_NEXT, "omp_get_level")));
  }

  static double seconds(const char* kernel) {
    return count_of(akin::snapshot()[kernel], "pmu.seconds");
  }

  static double share(const char* kernel, const char* feature) {
    return akin::features(akin::snapshot()[kernel]).at(std::string{"topdown."} + feature);
  }

 private:
  int threads_ = 0;
};

Approx about(double value) { return Approx(value).epsilon(0.03); }

TEST_CASE_METHOD(TeamMachine, "A scope around a region has the top-down of all its threads") {
  pmu->offers_rdpmc = true;
  start();
  region("team", [&](int thread) { work(0.1, thread == 0 ? 0.06 : 0.38); });
  region("mean", [&](int) { work(0.1); });
  CHECK(seconds("team") == about(0.4));
  CHECK(count_of(akin::snapshot()["team"], "pmu.UOPS_ISSUED.ANY") == about(1.1 * 0.4e9));
  CHECK(share("team", "memory_bound") == about(share("mean", "memory_bound")));
}

TEST_CASE_METHOD(TeamMachine, "Waiting in the runtime is no part of a kernel's top-down") {
  start();
  region("serial", [&](int thread) { thread == 0 ? work(0.1) : wait(0.1); });
  const auto uneven = [&](double unit) {
    return [this, unit](int thread) {
      work(unit * (thread + 1));
      wait(unit * (3 - thread));
    };
  };
  region("uneven", uneven(0.1));
  region("long", uneven(2));  // more than the fast ring holds
  for (int call = 0; call < 500; ++call) {
    region("short and serial", [&](int thread) { thread == 0 ? work(7e-4) : wait(7e-4); });
  }
  region("barrier", [&](int) { wait(0.1); });
  CHECK(seconds("serial") == about(0.1));
  CHECK(seconds("uneven") == about(1));
  CHECK(seconds("long") == about(20));
  CHECK(seconds("short and serial") == about(0.35));
  for (const char* kernel : {"serial", "uneven", "long", "short and serial"}) {
    CAPTURE(kernel);
    CHECK(share(kernel, "retiring") == about(0.25));
  }
  CHECK(share("barrier", "retiring") == about(0.025));
}

TEST_CASE_METHOD(TeamMachine, "Workers with scopes of their own are counted once") {
  start();
  for (int call = 0; call < 2; ++call) {
    region("outer", [&](int) {
      AKIN_SCOPE("inner");
      work(0.1);
    });
  }
  region("around", [&](int) { work(0.1); });
  CHECK(seconds("inner") == about(0.8));
  CHECK(seconds("outer") < 0.01);
  CHECK(seconds("around") == about(0.4));
  CHECK(pmu->descriptors_in_use() == 4L * 4);  // one for each thread and group
}

TEST_CASE_METHOD(TeamMachine, "Workers keep one set of events once all scopes are inside regions") {
  start();
  region("around", [&](int) { work(0.1); });
  for (int call = 0; call < 2; ++call) {
    team([&](int) { AKIN_SCOPE("inside"); });
  }
  CHECK(pmu->descriptors_in_use() == 4L * 4);
}

TEST_CASE_METHOD(TeamMachine, "A team that has shrunk and grown again is counted whole") {
  start();
  region("before", [&](int) { work(0.1); });
  in_team(2, [](int) { sched_yield(); });
  usleep(50'000);  // for the other two to end
  team([](int) { sched_yield(); });
  region("after", [&](int) { work(0.1); });
  CHECK(seconds("after") == about(0.4));
}

TEST_CASE_METHOD(TeamMachine, "A part of a large team stands for the whole in short calls") {
  unsetenv("AKIN_EVERY_CALL");
  start(41);
  const int calls = 31;
  for (int call = 0; call < calls; ++call) region("short", [&](int) { work(1e-3); });
  CHECK(seconds("short") == about(41 * calls * 1e-3));
}

/// Starts counting, and returns whether Linux allows the events.
bool count_software_events() {
  setenv("AKIN_PERF_EVENTS", "task-clock,page-faults", 1);
  using namespace akin::detail::perf;
  install(std::make_unique<NamedEventsBackend>(std::make_shared<Linux>()));
  { AKIN_SCOPE("start"); }
  return status_of("perf").available;
}

void count_256_threads_with(rlim_t descriptors) {
  CAPTURE(descriptors);
  SKIP_IF(outcome_in_child(count_software_events) != 0, "perf is refused here");
  CHECK(
      outcome_in_child([&] {
        const rlimit limit{descriptors, descriptors};
        setrlimit(RLIMIT_NOFILE, &limit);
        setenv("AKIN_EVERY_CALL", "1", 1);
        count_software_events();
        in_team(256, [](int) { sched_yield(); });
        {
          const akin::Scope scope{"touch"};
          in_team(256, [](int) { loads::touch_pages(400); });
        }
        const akin::Counts counts = akin::snapshot()["touch"].counts();
        const double counted = akin::detail::counted_share(counts, "perf.page-faults");
        const auto in_use = std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
        const bool is_enough = descriptors == 1024;
        return counts.at("perf.page-faults") == Approx(256 * 400).epsilon(is_enough ? 0.03 : 0.5) &&
               (counted > 0.99) == is_enough && static_cast<rlim_t>(in_use) < descriptors / 4 + 20;
      }) == 0);
}

TEST_CASE("With 256 threads, the host keeps most descriptors and the totals are whole") {
  count_256_threads_with(1024);
  count_256_threads_with(256);
}

TEST_CASE("Software events count a team from its birth") {
  SKIP_IF(!count_software_events(), "perf is refused here");
  {
    AKIN_SCOPE("first touch");
    in_team(4, [](int thread) { loads::touch_pages(1 + 2000 * static_cast<std::size_t>(thread)); });
  }
  CHECK(count_of(akin::snapshot()["first touch"], "perf.page-faults") == about(12'000));
}

TEST_CASE_METHOD(TeamMachine, "A team that is born inside a scope has its time in the totals") {
  install(std::make_unique<TopdownBackend>(pmu));
  {
    AKIN_SCOPE("first");
    in_team(4, [&](int) {
      loads::hash_for(0.1);
      work(0.1);
    });
  }
  const akin::Counts counts = akin::snapshot()["first"].counts();
  CHECK(counts.at("pmu.UOPS_ISSUED.ANY") == Approx(1.1 * 0.4e9).epsilon(0.2));
  CHECK(akin::detail::counted_share(counts, "pmu.UOPS_ISSUED.ANY") < 0.1);
}

}  // namespace made_up_machines
