// The collector under threads and fork.
#include <malloc.h>

#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

#include "live.hpp"

namespace {

template <class Body>
void on_threads(int count, Body body) {
  std::vector<std::thread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

/// Repeats `body` on another thread for as long as it lives.
class Meanwhile {
 public:
  template <class Body>
  explicit Meanwhile(Body body)
      : thread_{[this, body] {
          while (!done_) body();
        }} {}
  ~Meanwhile() {
    done_ = true;
    thread_.join();
  }
  Meanwhile(const Meanwhile&) = delete;
  Meanwhile& operator=(const Meanwhile&) = delete;

 private:
  std::atomic<bool> done_{false};
  std::thread thread_;
};

}  // namespace

TEST_CASE("The calls of all threads add up, while others take snapshots", "[thread]") {
  {
    const Meanwhile reader{[] { static_cast<void>(akin::snapshot()); }};
    on_threads(16, [](int thread) {
      AKIN_SCOPE("thread " + std::to_string(thread));
      for (int i = 0; i < 5000; ++i) AKIN_SCOPE("common", akin::Work{1, 0});
    });
  }
  const akin::Profile profile = akin::snapshot();
  CHECK(profile.kernels().size() == 17);
  CHECK(profile["common"].calls == 80'000);
  CHECK(profile["common"].counts().at("work.flops") == 80'000);
  CHECK(profile["common"].parents.size() == 16);
}

TEST_CASE("A reset is safe while other threads have scopes open", "[thread]") {
  {
    const Meanwhile resetter{[] { akin::reset(); }};
    on_threads(4, [](int /*thread*/) {
      for (int i = 0; i < 20'000; ++i) AKIN_SCOPE("kernel");
    });
  }
  akin::reset();
  on_threads(4, [](int /*thread*/) { AKIN_SCOPE("kernel"); });
  CHECK(akin::snapshot()["kernel"].calls == 4);
}

TEST_CASE("A thread's end closes its scopes", "[thread]") {
  on_threads(1, [](int /*thread*/) { akin::begin_scope("left open"); });
  on_threads(1, [](int /*thread*/) { AKIN_SCOPE("next"); });
  CHECK(akin::snapshot()["left open"].calls == 1);
  CHECK(akin::snapshot()["next"].parents.empty());
}

TEST_CASE("Memory grows with neither calls nor threads that have ended", "[thread]") {
  akin::select_backends("timer");
  const auto work = [](int threads) {
    for (int i = 0; i < threads; ++i) {
      on_threads(1, [](int /*thread*/) {
        AKIN_SCOPE("outer");
        for (int call = 0; call < 1000; ++call) AKIN_SCOPE("inner");
      });
    }
    return mallinfo2().uordblks;
  };
  const std::size_t early = work(2);
  const std::size_t late = work(200);
  SKIP_IF(early == 0, "a sanitizer has replaced the allocator");
  CHECK(late < early + 4096);  // less than one kernel's record
}

TEST_CASE("A forked child starts with nothing recorded", "[thread]") {
  { AKIN_SCOPE("in the parent"); }
  akin::begin_scope("around the fork");
  CHECK(outcome_in_child([] {
          { const akin::Scope scope{"in the child"}; }
          akin::end_scope("around the fork");
          const akin::Profile profile = akin::snapshot();
          return profile.kernels().size() == 2 && profile["around the fork"].calls == 1 &&
                 profile["in the child"].parents.at(0) == "around the fork";
        }) == 0);
  akin::end_scope("around the fork");
  CHECK(akin::snapshot()["in the parent"].calls == 1);
  CHECK_FALSE(akin::snapshot().contains("in the child"));
}

TEST_CASE("A child finds no lock held, whatever other threads did at the fork", "[thread][locks]") {
  const Meanwhile reader{[] { static_cast<void>(akin::snapshot()); }};
  const Meanwhile starter{[] { on_threads(2, [](int /*thread*/) { AKIN_SCOPE("brief"); }); }};
  for (int i = 0; i < 50; ++i) {
    REQUIRE(outcome_in_child([] {
              alarm(20);
              { const akin::Scope scope{"in the child"}; }
              return akin::snapshot()["in the child"].calls == 1;
            }) == 0);
  }
}

TEST_CASE("measure returns all that its body did, and leaves nothing behind", "[measure]") {
  akin::select_backends("timer");
  { AKIN_SCOPE("earlier"); }
  const akin::Kernel kernel = akin::measure("body", [] {
    AKIN_SCOPE("inner", akin::Work{3, 0});
    std::thread{[] { AKIN_SCOPE("on the body's thread", akin::Work{4, 0}); }}.join();
  });
  CHECK(kernel.name == "body");
  CHECK(kernel.calls >= 1);
  CHECK(kernel.counts().at("work.flops") == 7 * kernel.calls);
  CHECK(kernel.seconds == Approx(kernel.inclusive_seconds));
  CHECK(akin::snapshot().kernels().size() == 1);
}

TEST_CASE("measure leaves the program's other threads their scopes", "[measure]") {
  akin::select_backends("timer");
  std::promise<void> measuring;
  std::thread bystander{[&] {
    measuring.get_future().wait();
    AKIN_SCOPE("bystander", akin::Work{1, 0});
  }};
  const akin::Kernel kernel = akin::measure("body", [&] {
    if (!bystander.joinable()) return;
    measuring.set_value();
    bystander.join();
  });
  CHECK(kernel.counts().count("work.flops") == 0);
  CHECK(akin::snapshot()["bystander"].calls == 1);
}

TEST_CASE("measure passes on its body's exception, and works afterwards", "[measure]") {
  akin::select_backends("timer");
  const auto nested = [] { return akin::measure("inner", [] {}); };
  CHECK_THROWS_WITH(akin::measure("outer", nested), Says("inside a measured body"));
  { AKIN_SCOPE("after"); }
  CHECK(akin::snapshot()["after"].parents.empty());
  CHECK(nested().calls > 0);
}

TEST_CASE("Measurements on two threads take turns", "[measure]") {
  akin::select_backends("timer");
  const auto flops_per_call = [](double flops) {
    const akin::Kernel kernel = akin::measure("k", [=] { AKIN_SCOPE("k", akin::Work{flops, 0}); });
    return count_of(kernel, "work.flops") / kernel.calls;
  };
  std::future<double> other = std::async(std::launch::async, flops_per_call, 5);
  CHECK(flops_per_call(2) == 2);
  CHECK(other.get() == 5);
}
