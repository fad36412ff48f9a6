// Samples go to the kernel that did the work, or to none. CTest runs each case with both sources.
#include <ucontext.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <future>
#include <optional>
#include <thread>
#include <vector>

#include <akin/analysis/similarity.hpp>
#include <akin/collect/measure.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/futex.hpp>
#include <akin/model/features.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

#include "generated_code.hpp"
#include "live.hpp"
#include "seccomp.hpp"

namespace {

double divide_share(const char* kernel) {
  const akin::Profile profile = akin::snapshot();
  return akin::features(profile[kernel]).at("sampled.divides") /
         akin::features(profile["divides alone"]).at("sampled.divides");
}

void divide_alone() {
  AKIN_SCOPE("divides alone");
  loads::divide_for();
}

/// One thread that sleeps until it is given a job.
class Pool {
 public:
  ~Pool() {
    run(nullptr);
    thread_.join();
  }

  void run(void (*job)()) {
    job_ = job;
    wake_.notify();
  }

  void wait() { done_.wait_until(akin::detail::WakeEvent::Time::max()); }

 private:
  void serve() {
    while (wake_.wait_until(akin::detail::WakeEvent::Time::max()) && job_ != nullptr) {
      job_();
      done_.notify();
    }
  }

  void (*job_)() = nullptr;
  akin::detail::WakeEvent wake_;
  akin::detail::WakeEvent done_;
  std::thread thread_{[this] { serve(); }};
};

/// Works on its own account, as MPI's progress thread does.
class BusyThread {
 public:
  ~BusyThread() {
    is_done_ = true;
    thread_.join();
  }

  /// As a fault on a page of its code would.
  void pause_once() { must_pause_ = true; }

 private:
  std::atomic<bool> is_done_{false};
  std::atomic<bool> must_pause_{false};
  std::thread thread_{[this] {
    while (!is_done_) {
      loads::hash(100'000);
      if (must_pause_.exchange(false)) usleep(100);
    }
  }};
};

/// Two fibers on stacks of their own, which hand over to their caller.
struct Fibers {
  static inline ucontext_t caller;
  static inline std::array<ucontext_t, 2> contexts;

  static void yield(std::size_t fiber) { swapcontext(&contexts[fiber], &caller); }
  static void resume(std::size_t fiber) { swapcontext(&caller, &contexts[fiber]); }

  void start(std::size_t fiber, void (*body)()) {
    getcontext(&contexts[fiber]);
    contexts[fiber].uc_stack = {stacks[fiber].data(), 0, stacks[fiber].size()};
    contexts[fiber].uc_link = &caller;
    makecontext(&contexts[fiber], body, 0);
    resume(fiber);
  }

  std::vector<std::vector<char>> stacks{2, std::vector<char>(std::size_t{1} << 18U)};
};

template <std::size_t fiber>
void yield_within_scope() {
  AKIN_SCOPE(fiber == 0 ? "first" : "second");
  Fibers::yield(fiber);
  loads::divide_for(0.1);
}

void check_that_it_blames_fibers(const char* name) {
  const akin::Kernel kernel = akin::snapshot()[name];
  CHECK(akin::features(kernel).empty());
  CHECK_THROWS_WITH(akin::similarity(kernel, kernel), Says("fibers"));
}

}  // namespace

TEST_CASE("Threads that a scope starts and waits for are charged to it", "[sampler]") {
  NEEDS_SAMPLER();
  divide_alone();
  for (int call = 0; call < 30; ++call) {
    AKIN_SCOPE("async");
    loads::hash_for(0.003);
    std::array<std::future<void>, 2> tasks;
    for (auto& task : tasks) task = std::async(std::launch::async, loads::divide_for, 0.015);
  }
  // A sanitizer's own work at each thread's start and end has samples too.
  CHECK(divide_share("async") > (akin::detail::has_sanitizer() ? 0.3 : 0.6));
}

TEST_CASE("A pool's work goes to the scope that waits for it", "[sampler]") {
  NEEDS_SAMPLER();
  Pool pool;
  for (int call = 0; call < 30; ++call) {
    {
      AKIN_SCOPE("divide");
      pool.run([] { loads::divide_for(0.015); });
      pool.wait();
    }
    pool.run([] { loads::hash_for(0.005); });
    pool.wait();
    AKIN_SCOPE("hash");
    pool.run([] { loads::hash_for(0.015); });
    pool.wait();
  }
  CHECK(load_seen_in("divide") == "divide");
  CHECK(load_seen_in("hash") == "hash");
  CHECK(akin::detail::SampleSplit{akin::snapshot()["hash"]}.is_delegated());
}

TEST_CASE("A pool that runs the scope's own code is charged to it", "[sampler]") {
  NEEDS_SAMPLER();
  Pool pool;
  {
    AKIN_SCOPE("shared");
    pool.run([] { loads::divide_for(0.6); });
    loads::divide_for(0.6);
    pool.wait();
  }
  CHECK(count_of(akin::snapshot()["shared"], "samples.seconds") > 0.8);
  CHECK_FALSE(akin::detail::SampleSplit{akin::snapshot()["shared"]}.is_delegated());
}

TEST_CASE("A thread that is busy on its own account is charged to no scope", "[sampler]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("start"); }
  const BusyThread progress;
  for (int call = 0; call < 40; ++call) {
    AKIN_SCOPE("kernel");
    loads::divide_for(0.015);
  }
  CHECK(load_seen_in("kernel") == "divide");
}

TEST_CASE("A scope that sleeps for a time gets nothing from a busy thread", "[sampler]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("start"); }
  const BusyThread progress;
  for (int call = 0; call < 20; ++call) {
    {
      AKIN_SCOPE("kernel");
      loads::divide_for(0.015);
    }
    AKIN_SCOPE("sleep");
    usleep(20'000);
  }
  CHECK(load_seen_in("kernel") == "divide");
  CHECK(akin::features(akin::snapshot()["sleep"]).empty());
}

TEST_CASE("A scope that waits for a pool gets nothing from a thread that was busy before",
          "[sampler]") {
  NEEDS_SAMPLER();
  Pool pool;
  { AKIN_SCOPE("start"); }
  BusyThread progress;
  for (int call = 0; call < 10; ++call) {
    if (call == 2) progress.pause_once();
    loads::divide_for(0.15);
    AKIN_SCOPE("kernel");
    pool.run([] { loads::divide_for(0.1); });
    pool.wait();
  }
  CHECK(load_seen_in("kernel") == "divide");
}

TEST_CASE("A pool's work never goes to another thread's scope that only sleeps", "[sampler]") {
  NEEDS_SAMPLER();
  Pool pool;
  std::atomic<bool> is_done{false};
  std::thread logger{[&] {
    while (!is_done) {
      AKIN_SCOPE("log");
      usleep(3000);
    }
  }};
  for (int call = 0; call < 30; ++call) {
    AKIN_SCOPE("divide");
    pool.run([] { loads::divide_for(0.02); });
    pool.wait();
  }
  is_done = true;
  logger.join();
  CHECK(load_seen_in("divide") == "divide");
  CHECK(akin::features(akin::snapshot()["log"]).empty());
}

TEST_CASE("Two threads that each wait for a pool never get the other's work", "[sampler]") {
  NEEDS_SAMPLER();
  const auto drive = [](const char* name, void (*job)()) {
    Pool pool;
    for (int call = 0; call < 30; ++call) {
      const akin::Scope scope{name};
      pool.run(job);
      pool.wait();
    }
  };
  std::thread other{drive, "hash", [] { loads::hash_for(0.02); }};
  drive("divide", [] { loads::divide_for(0.02); });
  other.join();
  for (const char* name : {"divide", "hash"}) {
    const akin::Kernel kernel = akin::snapshot()[name];
    if (akin::features(kernel).empty()) {
      CHECK_THROWS_WITH(akin::similarity(kernel, kernel), Says("open a scope on them"));
    } else {
      CHECK(load_seen_in(kernel) == name);
    }
  }
}

TEST_CASE("A scope that forks its workers says so, in place of features", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("forking");
    CHECK(outcome_in_child([] {
            loads::divide_for();
            return true;
          }) == 0);
  }
  const akin::Kernel kernel = akin::snapshot()["forking"];
  CHECK_THROWS_WITH(akin::similarity(kernel, kernel), Says("open a scope in the child"));
}

TEST_CASE("Equal kernels of short-lived threads get equal shares of samples", "[sampler]") {
  NEEDS_SAMPLER();
  SKIP_IF(!uses_ring(), "Linux's ticks fall where they may");
  const std::array<const char*, 4> names{"first", "second", "third", "last"};
  for (int task = 0; task < 3000; ++task) {
    std::thread{[&] {
      for (const char* name : names) {
        AKIN_SCOPE(name);
        loads::divide(40'000);
      }
    }}.join();
  }
  const akin::Profile profile = akin::snapshot();
  const double first = count_of(profile["first"], "samples.work");
  CHECK(first == Approx(count_of(profile["last"], "samples.work")).epsilon(0.3));
  CHECK(akin::features(profile["first"]).count("sampled.working_set") == 1);
}

TEST_CASE_METHOD(Fibers, "Scopes that fibers interleave have no features", "[sampler][fibers]") {
  NEEDS_SAMPLER();
  const bool ends_in_order = GENERATE(false, true);
  akin::reset();
  start(0, yield_within_scope<0>);
  start(1, yield_within_scope<1>);
  resume(ends_in_order ? 1 : 0);
  resume(ends_in_order ? 0 : 1);
  check_that_it_blames_fibers("first");
  check_that_it_blames_fibers("second");
}

TEST_CASE_METHOD(Fibers, "A scope whose fiber yields to other work has no features",
                 "[sampler][fibers]") {
  NEEDS_SAMPLER();
  start(0, yield_within_scope<0>);
  loads::hash_for(0.1);
  resume(0);
  check_that_it_blames_fibers("first");
}

TEST_CASE_METHOD(Fibers, "Scopes on fibers that don't yield keep their features",
                 "[sampler][fibers]") {
  NEEDS_SAMPLER();
  for (const std::size_t fiber : {0U, 1U}) {
    start(fiber, [] {
      AKIN_SCOPE("outer");
      AKIN_SCOPE("inner");
      loads::divide_for(0.1);
    });
  }
  CHECK(load_seen_in("inner") == "divide");
}

TEST_CASE("Scopes that coroutines interleave on one stack have no features", "[sampler]") {
  NEEDS_SAMPLER();
  std::optional<akin::Scope> first{"first"};
  std::optional<akin::Scope> second{"second"};
  loads::divide_for();
  first.reset();
  second.reset();
  check_that_it_blames_fibers("second");
}

#ifdef __x86_64__
TEST_CASE("Generated code is read as it was, though other code takes its place", "[sampler]") {
  NEEDS_SAMPLER();
  GeneratedCode code;
  for (int call = 0; call < 120; ++call) {
    const bool divides = call % 2 == 0;
    const unsigned char operation = divides ? 0x5e : 0x58;
    // divsd or addsd %xmm1, %xmm0; dec %rdi; jnz back; ret
    code.write({0xf2, 0x0f, operation, 0xc1, 0x48, 0xff, 0xcf, 0x75, 0xf7, 0xc3});
    AKIN_SCOPE(divides ? "divide" : "add");
    loads::repeat_for(0.005, [&] { loads::call(code.address(), 100'000); });
  }
  // One misread sample of about 100 would give 0.01. Less can come from the code around the calls.
  CHECK(akin::features(akin::snapshot()["add"]).at("sampled.divides") < 0.005);
  CHECK(akin::features(akin::snapshot()["divide"]).at("sampled.divides") > 0.2);
}
#endif

TEST_CASE("A thread that perf refuses gets a timer, or the reason", "[sampler]") {
  NEEDS_SAMPLER();
  SKIP_IF(!uses_ring(), "it is about the ring");
  const bool is_forced = GENERATE(true, false);
  CHECK(outcome_in_child([&] {
          if (!is_forced) unsetenv("AKIN_SAMPLER");
          { const akin::Scope scope{"start"}; }
          filter_call(SYS_perf_event_open, SECCOMP_RET_ERRNO | EMFILE);
          std::thread{[] {
            const akin::Scope scope{"late"};
            loads::divide_for();
          }}.join();
          const akin::Kernel late = akin::snapshot()["late"];
          const std::string reason = akin::detail::why_no_features(late);
          return is_forced ? reason.find("ulimit -n") != std::string::npos
                           : load_seen_in(late) == "divide";
        }) == 0);
}
