// A thread that waits at the start of a call must always get going again.
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>

#include <akin/detail/sampler/estimates/hold_budget.hpp>
#include <akin/detail/sampler/estimates/thread_hold.hpp>

#include "live.hpp"

namespace {

using akin::detail::sampler::EngineHandle;
using akin::detail::sampler::ThreadHold;

struct Held {
  Held() {
    engine_handle.state = EngineHandle::State::idle;
    hold.prepare(&engine_handle);
  }

  /// Returns whether the thread had to wait.
  bool begin_call() {
    bool waits = false;
    hold.wait_after([&] { waits = hold.is_waiting(); });
    return waits;
  }

  EngineHandle engine_handle;
  ThreadHold hold;
};

}  // namespace

TEST_CASE_METHOD(Held, "A held thread wakes the sampler, and waits until it is let go", "[hold]") {
  std::atomic<bool> was_walked{false};
  std::thread sampler{[&] {
    engine_handle.wake_event.wait_until(std::chrono::steady_clock::now() + std::chrono::hours{1});
    was_walked = true;
    hold.release();
  }};
  CHECK(begin_call());
  const bool has_given_up = hold.seconds_waited() >= 0.2;
  CHECK((was_walked || has_given_up));
  sampler.join();
}

TEST_CASE_METHOD(Held, "A thread that nobody lets go stops waiting", "[hold]") {
  CHECK(begin_call());
  CHECK(hold.seconds_waited() >= 0.2);
  CHECK_FALSE(hold.is_waiting());
}

TEST_CASE_METHOD(Held, "No thread waits for a sampler that is gone or in another process",
                 "[hold]") {
  engine_handle.state = EngineHandle::State::busy;
  CHECK(hold.is_engine_busy());
  CHECK(outcome_in_child([&] { return !hold.is_engine_busy() && !begin_call(); }) == 0);
  engine_handle.state = EngineHandle::State::absent;
  CHECK_FALSE(begin_call());
}

TEST_CASE_METHOD(Held, "A pending cancellation doesn't strike a held thread", "[hold]") {
  bool has_waited = false;
  std::thread{[&] {
    pthread_cancel(pthread_self());
    has_waited = begin_call();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
  }}.join();
  CHECK(has_waited);
}

TEST_CASE("A kernel's holds stop at its allowance, and after walks that keep failing", "[hold]") {
  akin::detail::sampler::KernelHoldBudget holds;
  REQUIRE(holds.reserve(false));
  holds.settle(0.2, false);
  CHECK_FALSE(holds.reserve(false));
  REQUIRE(holds.reserve(true));
  holds.settle(0.001, true);
  CHECK_FALSE(holds.reserve(true));
  holds.earn(50);
  int failures = 0;
  for (; holds.reserve(false); ++failures) holds.settle(0.001, false);
  CHECK(failures == 4);
}

TEST_CASE("Only an urgent check may walk for longer than the kernel has earned", "[hold]") {
  akin::detail::sampler::KernelHoldBudget holds;
  const std::uint64_t at_first = holds.steps(true);
  holds.earn(0.3);
  CHECK(holds.steps(false) == at_first);
  CHECK(holds.steps(true) > 2 * at_first);
  for (int i = 0; i < 2; ++i) REQUIRE(holds.reserve(true));
  CHECK(holds.steps(true) == at_first);
}
