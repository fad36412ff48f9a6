// Programs whose kernels wait for the host or for each other, on the simulated GPU. A hang fails a
// test within seconds.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include <akin/collect/measure.hpp>
#include <akin/model/kernel.hpp>

#include "on_fake_gpu.hpp"

namespace on_fake_gpu {

void start_with_patience(const char* seconds) {
  alarm(10);
  setenv("AKIN_GPU_WAIT", seconds, 1);
  start();
}

fake_gpu::Kernel waiting_for(const char* symbol, const std::atomic<int>& arrivals, int needed) {
  fake_gpu::Kernel waiting = kernel(symbol, 5, 7);
  waiting.can_end = [&arrivals, needed] { return arrivals >= needed; };
  return waiting;
}

void run_two_ranks(bool takes_snapshot) {
  start_with_patience("100");
  std::atomic<int> arrivals{0};
  const auto rank = [&](int device) {
    fake_gpu::use_device(device);
    std::this_thread::sleep_for(device * std::chrono::milliseconds{300});
    run("before", copy);
    run("all-reduce", waiting_for("ncclDevKernel_AllReduce", arrivals, 2));
    ++arrivals;
    if (takes_snapshot) static_cast<void>(akin::snapshot());
    run("after", solve);
    fake_gpu::synchronize();
  };
  std::future<void> late = std::async(std::launch::async, rank, 1);
  std::async(std::launch::async, rank, 0).get();
  late.get();
  CHECK(count("all-reduce", "gpu.launches") == 2);
  CHECK(count("after", "gpu.covered_seconds") == Approx(2 * solve.seconds));
  CHECK(fake_gpu::faults().empty());
}

TEST_CASE("With a thread for each GPU, a collective waits for no counted launch", "[cupti]") {
  run_two_ranks(false);
}

TEST_CASE("With a thread for each GPU, a collective waits for no snapshot", "[cupti]") {
  run_two_ranks(true);
}

TEST_CASE("A counted kernel may wait for the host, or for another GPU", "[cupti]") {
  start_with_patience("100");
  std::atomic<int> arrivals{0};
  run("waits", waiting_for("waits", arrivals, 1));
  std::thread{[] {
    fake_gpu::use_device(1);
    run("peer", solve);
  }}.join();
  ++arrivals;
  run("next", copy);
  CHECK(intensity("waits") == Approx(7));
  CHECK(intensity("peer") == Approx(40.5));
  CHECK(intensity("next") == Approx(0.5));
  CHECK_THAT(status_of("cupti").reason, !Says(";"));
}

TEST_CASE("Beside a persistent kernel, launches are timed, and counted once it has ended",
          "[cupti]") {
  start_with_patience("0.05");
  std::atomic<int> arrivals{0};
  run("persistent", waiting_for("persistent", arrivals, 1));
  run("beside", copy, 20);
  CHECK(akin::snapshot()["beside"].calls == 20);
  CHECK_THAT(status_of("cupti").reason, Says("AKIN_GPU_WAIT"));
  ++arrivals;
  CHECK(count("beside", "gpu.launches") == 20);
  CHECK(count("persistent", "gpu.seconds") == Approx(0.005));
  CHECK(count("persistent", "gpu.covered_seconds") == 0);
  while (count("beside", "gpu.covered_seconds") == 0) run("beside", copy);
  CHECK(intensity("beside") == Approx(0.5));
  CHECK(fake_gpu::faults().empty());
}

TEST_CASE("A kernel that waits for a later launch holds the program up only once", "[cupti]") {
  start_with_patience("0.05");
  std::atomic<int> arrivals{0};
  for (int step = 1; step <= 50; ++step) {
    run("consumer", waiting_for("consumer", arrivals, step));
    fake_gpu::fill_memory(1e-6);
    ++arrivals;
    fake_gpu::synchronize();
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  CHECK(count("consumer", "gpu.launches") == 50);
  CHECK(times_in(fake_gpu::take_calls(), "cuptiRangeProfilerStart") == 1);
}

TEST_CASE("A launch that blocks behind a collective keeps no peer from launching", "[cupti]") {
  start_with_patience("0.05");
  setup.has_short_queues = true;
  std::atomic<int> arrivals{0};
  std::future<void> late = std::async(std::launch::async, [&] {
    fake_gpu::use_device(1);
    std::this_thread::sleep_for(std::chrono::milliseconds{300});
    run("due", copy);
    fake_gpu::begin_capture();
    fake_gpu::end_capture();
    ++arrivals;
  });
  run("all-reduce", waiting_for("ncclDevKernel_AllReduce", arrivals, 1));
  launch(copy);
  late.get();
  CHECK(count("due", "gpu.launches") == 1);
}

TEST_CASE("A stream may wait for the host behind a counted kernel", "[cupti]") {
  start_with_patience("0.2");
  std::atomic<int> arrivals{0};
  run("long", waiting_for("long", arrivals, 1));
  ++arrivals;
  fake_gpu::hold_stream([&] { return arrivals == 2; });
  run("next", copy);
  ++arrivals;
  CHECK(intensity("long") == Approx(7));
  CHECK(count("next", "gpu.launches") == 1);
}

TEST_CASE("A driver without events for contexts gives the same, and no hang", "[cupti]") {
  start_with_patience("0.2");
  setup.errors = {{"cuCtxRecordEvent", CUDA_ERROR_NOT_SUPPORTED}};
  run("a", copy, 12);
  CHECK(intensity("a") == Approx(0.5));
  std::atomic<int> arrivals{0};
  run("persistent", waiting_for("persistent", arrivals, 1));
  run("a", copy, 100);
  ++arrivals;
  CHECK(count("a", "gpu.launches") == 112);
  // On a busy machine, the launch may be traced in place of being counted.
  const double seconds = count("persistent", "gpu.seconds");
  CHECK((seconds >= 0.2 || seconds == Approx(0.005)));
}

TEST_CASE("A capture that begins during a wait is left whole", "[cupti]") {
  start_with_patience("100");
  std::atomic<int> arrivals{0};
  run("all-reduce", waiting_for("ncclDevKernel_AllReduce", arrivals, 1));
  std::future<void> waiter =
      std::async(std::launch::async, [] { static_cast<void>(akin::snapshot()); });
  std::this_thread::sleep_for(std::chrono::milliseconds{50});
  fake_gpu::begin_capture();
  std::this_thread::sleep_for(std::chrono::milliseconds{50});
  ++arrivals;
  waiter.get();
  CHECK(fake_gpu::end_capture());
}

}  // namespace on_fake_gpu
