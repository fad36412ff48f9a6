// Whose work OpenMP's threads do. CTest runs each case with both sample sources.
#include <omp.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <akin/analysis/similarity.hpp>
#include <akin/collect/measure.hpp>
#include <akin/detail/collect/openmp/worker_finder.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/profile.hpp>

#include "host.hpp"
#include "live.hpp"

namespace {

template <class Leader, class Worker>
void in_team(Leader leader, Worker worker) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    leader();
  } else {
    worker();
  }
}

bool give_each_thread_a_core() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  if (cores.size() < 2) return false;
  in_team([&] { pin_to(cores.front()); }, [&] { pin_to(cores.back()); });
  return true;
}

void rest() {}
void divide() { loads::divide_for(0.3); }
void hash() { loads::hash_for(0.3); }

void make_tasks(const char* name, void (*work)(double)) {
  AKIN_SCOPE(name);
  for (int task = 0; task < 8; ++task) {
#pragma omp task shared(work)  // Clang 14 crashes on a private one, under UBSan
    work(0.004);
  }
#pragma omp taskwait
}

/// Leaves the task to another thread.
void wait_for_task() {
  AKIN_SCOPE("maker");
  std::atomic<bool> has_begun{false};
#pragma omp task shared(has_begun)
  {
    has_begun = true;
    loads::divide_for(0.1);
  }
  while (!has_begun) usleep(100);
#pragma omp taskwait
}

}  // namespace

TEST_CASE("A scope around a region covers a pool that starts inside it", "[openmp]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("region");
    in_team(rest, divide);
  }
  CHECK(load_seen_in("region") == "divide");
  CHECK(akin::snapshot()["region"].calls == 1);
}

TEST_CASE("Workers follow their leader from scope to scope, and out of them", "[openmp]") {
  NEEDS_SAMPLER();
  in_team(rest, rest);
  for (int turn = 0; turn < 30; ++turn) {
    {
      AKIN_SCOPE("divide");
      in_team(rest, [] { loads::divide_for(0.012); });
    }
    in_team(rest, [] { loads::hash_for(0.005); });
    AKIN_SCOPE("hash");
    in_team(rest, [] { loads::hash_for(0.012); });
  }
  CHECK(load_seen_in("divide") == "divide");
  CHECK(load_seen_in("hash") == "hash");
}

TEST_CASE("A worker's spinning is not the kernel's work", "[openmp]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("alone");
    divide();
  }
  {
    AKIN_SCOPE("beside a waiting worker");
    in_team(divide, rest);
  }
  const akin::Profile profile = akin::snapshot();
  const akin::Kernel& kernel = profile["beside a waiting worker"];
  CHECK(count_of(kernel, "samples.spinning") + count_of(kernel, "samples.openmp") > 0);
  CHECK(akin::similarity(kernel, profile["alone"]) > 0.95);
}

TEST_CASE("A thread with a scope of its own keeps its samples", "[openmp]") {
  NEEDS_SAMPLER();
  in_team(rest, rest);
  const auto own_scope = [] {
    AKIN_SCOPE("own");
    hash();
  };
  {
    AKIN_SCOPE("region");
    in_team(divide, own_scope);
    in_team(own_scope, divide);
  }
  CHECK(load_seen_in("region") == "divide");
  CHECK(load_seen_in("own") == "hash");
}

TEST_CASE("The leader's scope inside the first region doesn't get the workers", "[openmp]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("region");
    const auto own_scope = [] {
      AKIN_SCOPE("own");
      hash();
    };
    in_team(own_scope, divide);
  }
  CHECK(load_seen_in("region") == "divide");
  CHECK(load_seen_in("own") == "hash");
}

TEST_CASE_METHOD(Host, "A plugin may bring OpenMP to a host without it", "[openmp]") {
  NEEDS_SAMPLER();
  const akin::Profile profile = profile_of("bin/host plugin=bin/libopenmp_plugin.so scope=later");
  CHECK(load_seen_in(profile["region"]) == "divide");
  CHECK(load_seen_in(profile["own"]) == "hash");
}

TEST_CASE_METHOD(Host, "A plugin may bring OpenMP and the collector after libakin.so is loaded",
                 "[openmp]") {
  NEEDS_SAMPLER();
  const akin::Profile profile = profile_of(
      "bin/bare_host load=bin/libopenmp_libakin.so plugin=bin/libcollecting_openmp_plugin.so");
  CHECK(load_seen_in(profile["region"]) == "divide");
  CHECK(load_seen_in(profile["own"]) == "hash");
}

TEST_CASE("Two teams at once each work for their own leader", "[openmp]") {
  NEEDS_SAMPLER();
  const auto lead = [](const char* name, void (*work)(double)) {
    AKIN_SCOPE(name);
    in_team([&] { work(0.6); }, [&] { work(0.6); });
  };
  std::thread other{lead, "hash", loads::hash_for};
  lead("divide", loads::divide_for);
  other.join();
  CHECK(load_seen_in("divide") == "divide");
  CHECK(load_seen_in("hash") == "hash");
}

TEST_CASE("Tasks go to the scope that made them, whichever thread that is on", "[openmp]") {
  NEEDS_SAMPLER();
  const auto phases = [] {
    for (int turn = 0; turn < 10; ++turn) {
      make_tasks("divide", loads::divide_for);
      make_tasks("hash", loads::hash_for);
    }
  };
  {
    AKIN_SCOPE("main");
    in_team(phases, rest);
    in_team(rest, phases);
  }
  CHECK(load_seen_in("divide") == "divide");
  CHECK(load_seen_in("hash") == "hash");
  const akin::Profile profile = akin::snapshot();
  CHECK(count_of(profile["main"], "samples.work") <
        count_of(profile["divide"], "samples.work") / 4);
}

TEST_CASE("A task goes to the scope that waits for it, though that runs other code", "[openmp]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("main");
    in_team(
        [] {
          for (int call = 0; call < 16; ++call) wait_for_task();
        },
        rest);
  }
  const akin::Profile profile = akin::snapshot();
  CHECK(load_seen_in("maker") == "divide");
  CHECK(count_of(profile["main"], "samples.work") < count_of(profile["maker"], "samples.work") / 2);
}

TEST_CASE("A scope around nested teams has the samples of the inner ones", "[openmp]") {
  NEEDS_SAMPLER();
  omp_set_max_active_levels(2);
  for (int call = 0; call < 20; ++call) {
    AKIN_SCOPE("nested");
    in_team(rest, [] { in_team(rest, [] { loads::divide_for(0.02); }); });
  }
  const akin::Kernel kernel = akin::snapshot()["nested"];
  const akin::detail::SampleSplit split{kernel};
  CHECK(split.seconds_of(split.work) > 0.1);  // of 0.4, as new threads are found late
}

TEST_CASE("measure leaves another team's leader its scopes", "[openmp]") {
  std::promise<void> measuring;
  std::thread bystander{[&] {
    measuring.get_future().wait();
    in_team([] { AKIN_SCOPE("bystander"); }, rest);
  }};
  static_cast<void>(akin::measure("body", [&] {
    loads::divide(100'000);
    if (!bystander.joinable()) return;
    measuring.set_value();
    bystander.join();
  }));
  CHECK(akin::snapshot().contains("bystander"));
}

TEST_CASE("A helper thread beside the pool is never charged", "[openmp]") {
  NEEDS_SAMPLER();
  std::thread earlier{[] { loads::hash_for(0.5); }};
  std::thread later;
  {
    AKIN_SCOPE("region");
    later = std::thread{hash};
    in_team(divide, divide);
  }
  later.join();
  earlier.join();
  CHECK(load_seen_in("region") == "divide");
}

TEST_CASE("measure covers the workers, and the scopes that they open", "[openmp]") {
  NEEDS_SAMPLER();
  in_team(rest, rest);
  const akin::Kernel kernel = akin::measure("body", [] {
    in_team([] { loads::divide_for(0.002); },
            [] {
              AKIN_SCOPE("in the worker");
              loads::hash_for(0.002);
            });
  });
  CHECK(load_seen_in(kernel) == "both");
  CHECK(akin::snapshot().kernels().empty());
}

TEST_CASE("A scope around a parallel loop has the instructions of the whole team", "[openmp]") {
  NEEDS_SAMPLER();
  static constexpr int rows = 64;
  static constexpr std::size_t steps = 2000;
  const auto instructions_per_call = [](const char* name, auto loop) {
    loads::repeat_for(0.4, [&] {
      AKIN_SCOPE(name);
      loop();
    });
    const akin::Kernel kernel = akin::snapshot()[name];
    return count_of(kernel, "estimated.instructions") / kernel.calls;
  };
  const double serial = instructions_per_call("serial", [] {
    for (int row = 0; row < rows; ++row) loads::hash(steps);
  });
  REQUIRE(serial > rows * steps);
  // On one core, the two threads would spin for nearly all of their time.
  SKIP_IF(!give_each_thread_a_core(), "the process has only one core");
  const double in_blocks = instructions_per_call("static", [] {
#pragma omp parallel for num_threads(2)
    for (int row = 0; row < rows; ++row) loads::hash(steps);
  });
  const double on_demand = instructions_per_call("dynamic", [] {
#pragma omp parallel for num_threads(2) schedule(dynamic, 4)
    for (int row = 0; row < rows; ++row) loads::hash(steps);
  });
  const double with_private_part = instructions_per_call("private", [] {
#pragma omp parallel num_threads(2)
    {
      for (int row = 0; row < rows; ++row) loads::hash(steps);
#pragma omp for
      for (int row = 0; row < rows; ++row) loads::hash(steps);
#pragma omp single
      for (int row = 0; row < rows; ++row) loads::hash(steps);
    }
  });
  CHECK(with_private_part == Approx(4 * serial).epsilon(0.02));
  CHECK(in_blocks == Approx(serial).epsilon(0.02));
  CHECK(on_demand == Approx(serial).epsilon(0.02));
}

TEST_CASE("A thread that was too new to be examined is tried again soon", "[openmp]") {
  std::promise<pid_t> started;
  std::promise<void> done;
  std::future<pid_t> newborn_id = started.get_future();
  std::thread newborn{[&started, end = done.get_future()] {
    syscall(SYS_set_robust_list, nullptr, 3 * sizeof(void*));  // as before its first instruction
    started.set_value(akin::detail::this_thread_id());
    end.wait();
  }};
  newborn_id.wait();
  akin::detail::WorkerFinder finder;
  CHECK(finder.may_be_outdated());
  finder.take();
  CHECK(finder.is_starting(newborn_id.get()));
  CHECK_FALSE(finder.is_starting(akin::detail::this_thread_id()));
  CHECK(finder.may_be_outdated());
  int listings = 0;
  for (int look = 0; look < 160; ++look) listings += finder.may_be_outdated() ? 1 : 0;
  CHECK(listings < 32);  // a thread may never register a list
  done.set_value();
  newborn.join();
}

TEST_CASE("A team counts once outside scopes, as it does in one", "[openmp]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("kernel");
    in_team(divide, divide);
  }
  akin::reset();
  in_team(hash, hash);
  in_team(hash, rest);
  const auto outside = [] { return akin::snapshot().runs().at(0).outside_scopes.value(); };
  CHECK(outside().seconds == Approx(0.6).margin(0.15));
  akin::reset();
  in_team(rest, hash);
  CHECK(outside().seconds < 0.1);
  CHECK(outside().waiting_seconds > 0.05);
}

TEST_CASE("Waiting is none of a kernel's hot spots", "[openmp]") {
  NEEDS_SAMPLER();
  SKIP_IF(!AKIN_HAS_LIBDW, "needs libdw");
  {
    AKIN_SCOPE("uneven");
    in_team(divide, rest);
  }
  const akin::Kernel kernel = akin::snapshot()["uneven"];
  REQUIRE(akin::detail::SampleSplit{kernel}.waiting() > 0);
  CHECK(kernel.hotspots.at(0).function == "loads::divide");
  CHECK(kernel.hotspots.at(0).share < 0.9);
  for (const akin::Hotspot& spot : kernel.hotspots) CHECK_THAT(spot.function, !Says("omp.so"));
}
