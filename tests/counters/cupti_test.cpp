// The cupti back end on a simulated GPU that works.
#include <chrono>
#include <future>
#include <thread>

#include <akin/backends/cupti.hpp>
#include <akin/detail/counters/perf/topdown.hpp>
#include <akin/detail/profile/time_share.hpp>
#include <akin/model/features.hpp>

#include "fake_pmu.hpp"
#include "on_fake_gpu.hpp"

namespace on_fake_gpu {

/// CUPTI's calls without their prefix, and the driver's that wait or launch.
std::string order_of(const Calls& calls) {
  Calls kept;
  for (const std::string& call : calls) {
    const bool is_cupti = akin::detail::starts_with(call, "cupti");
    const std::string name = is_cupti ? call.substr(5) : call;
    const bool matters = is_cupti || call == "cuEventQuery" || call == "launch";
    if (matters && (kept.empty() || kept.back() != name)) kept.push_back(name);
  }
  return akin::detail::joined(kept, " ");
}

TEST_CASE("CUPTI's calls come in the order that it asks for", "[cupti]") {
  start();
  CHECK(fake_gpu::take_calls().empty());
  { AKIN_SCOPE("no launch"); }
  const Calls at_start = fake_gpu::take_calls();
  CHECK(order_of(at_start) == "Subscribe ActivityRegisterCallbacks ActivityEnable EnableCallback");
  CHECK(times_in(at_start, "cuInit") == 0);

  const std::string range =
      "RangeProfilerEnable ActivityDisable RangeProfilerGetCounterDataSize "
      "RangeProfilerCounterDataImageInitialize RangeProfilerSetConfig RangeProfilerStart "
      "RangeProfilerPushRange launch ActivityEnable cuEventQuery RangeProfilerPopRange "
      "RangeProfilerStop RangeProfilerDecodeData RangeProfilerGetCounterDataInfo "
      "ProfilerHostEvaluateToGpuValues RangeProfilerDisable";
  run("a", copy);
  CHECK(order_of(fake_gpu::take_calls()) ==
        "cuEventQuery ProfilerInitialize ProfilerDeviceSupported DeviceGetChipName "
        "ProfilerGetCounterAvailability " +
            range);
  run("a", copy, 2);
  CHECK(order_of(fake_gpu::take_calls()) == "cuEventQuery " + range + " cuEventQuery " + range);
  run("a", copy, 2);
  launch(copy);
  CHECK(order_of(fake_gpu::take_calls()) == "launch");
  static_cast<void>(akin::snapshot());
  CHECK(order_of(fake_gpu::take_calls()) ==
        "cuEventQuery ActivityFlushAll ActivityGetNumDroppedRecords");
}

TEST_CASE("A kernel belongs to the scope of its launch, whenever it ends", "[cupti]") {
  start();
  setup.last_id = ~0U - 20;  // so that the ids wrap around
  {
    AKIN_SCOPE("outer");
    run("inner", copy, 50);
    launch(solve, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz);
  }
  launch(solve);
  CHECK(count("inner", "gpu.launches") == 50);
  CHECK(count("inner", "gpu.seconds") == Approx(0.05));
  CHECK(count("inner", "gpu.blocks") == 50 * 8);
  CHECK(count("inner", "gpu.threads") == 50 * 8 * 64);
  CHECK(count("inner", "gpu.dram__sectors.sum") == 4e6);
  CHECK(count("inner", "gpu.dram__sectors.sum.launches") == 4);
  CHECK(count("outer", "gpu.launches") == 1);
  CHECK(intensity("inner") == Approx(0.5));
  CHECK(intensity("outer") == Approx(40.5));
  CHECK(akin::snapshot().runs().front().origin.metadata.at("gpu.name") == "Fake GPU");
  CHECK(akin::snapshot().runs().front().origin.metadata.at("gpu.capability") == "9.0");
  CHECK(times_in(fake_gpu::take_calls(), "replayed launch") == 0);
}

TEST_CASE("A scope's functions weigh in by their time, not by how often they were counted",
          "[cupti]") {
  start();
  run("both", copy, 97);
  run("both", solve);
  CHECK(intensity("both") == Approx((97 * 0.5 + 3 * 40.5) / 100));
  CHECK(count("both", "gpu.covered_seconds") == Approx(0.1));
}

TEST_CASE("Later launches show a kernel that has changed", "[cupti]") {
  start();
  run("drifting", copy, 3);
  run("drifting", {copy.symbol, solve.seconds, solve.metrics}, 997);
  CHECK(times_in(fake_gpu::take_calls(), "cuptiRangeProfilerStart") == 6);
  CHECK(intensity("drifting") > 38);
}

TEST_CASE("Once counting has taken long, only kernels without features are counted", "[cupti]") {
  start();
  setup.replay_seconds = 2.2;
  run("a", copy);
  setup.replay_seconds = 0;
  run("a", copy, 20);
  run("b", solve, 20);
  CHECK(times_in(fake_gpu::take_calls(), "cuptiRangeProfilerStart") == 2);
  CHECK(intensity("b") == Approx(40.5));
  CHECK(count("b", "gpu.covered_seconds") == Approx(0.06));

  using akin::detail::cupti::CountReason;
  using akin::detail::cupti::policy_from;
  akin::detail::Settings settings;
  CHECK_FALSE(policy_from(settings).can_afford(CountReason::first_count, 20, 100));
  settings.gpu_launches = "1";
  CHECK(policy_from(settings).can_afford(CountReason::first_count, 20, 100));
}

TEST_CASE("Threads have their own scopes, or work for the one that is open", "[cupti]") {
  start();
  {
    AKIN_SCOPE("main");
    std::thread{[] { launch(copy); }}.join();
    std::vector<std::future<void>> threads(4);
    for (auto& thread : threads) thread = std::async(std::launch::async, run, "own", solve, 500);
  }
  CHECK(count("main", "gpu.launches") == 1);
  CHECK(count("own", "gpu.launches") == 2000);
  CHECK(intensity("own") == Approx(40.5));
  CHECK_THAT(status_of("cupti").reason, !Says("missing") && !Says("only"));

  {
    AKIN_SCOPE("main");
    std::thread{[] {
      AKIN_SCOPE("rival");
      std::thread{[] { launch(copy); }}.join();
    }}.join();
  }
  CHECK(count("main", "gpu.launches") + count("rival", "gpu.launches") == 1);
  CHECK_THAT(status_of("cupti").reason, Says("put a scope around the launch"));
}

TEST_CASE("During a counted launch, other threads wait, and still work for its scope", "[cupti]") {
  start();
  setup.replay_seconds = 0.1;
  std::future<void> launcher;
  std::future<void> copier;
  setup.during_replay = [&, main = std::this_thread::get_id()] {
    if (std::this_thread::get_id() != main) return;
    launcher = std::async(std::launch::async, [] { launch(solve); });
    copier = std::async(std::launch::async, fake_gpu::copy_memory);
  };
  {
    AKIN_SCOPE("team");
    launch(copy);
    launcher.get();
    copier.get();
  }
  const Calls calls = fake_gpu::take_calls();
  const auto place = [&](const char* call) { return std::find(calls.begin(), calls.end(), call); };
  CHECK(place("copy") > place("cuptiRangeProfilerDisable"));
  CHECK(count("team", "gpu.launches") == 2);
  CHECK(intensity("team") == Approx((0.5 + 3 * 40.5) / 4));
}

TEST_CASE("The full sets replay the first launches, which adds to no time", "[cupti]") {
  setenv("AKIN_GPU_FEATURES", "gpu_roofline, gpu_sol", 1);
  setenv("AKIN_GPU_LAUNCHES", "2", 1);
  start();
  setup.replay_seconds = 0.5;
  std::future<void> held_up;
  setup.during_replay = [&] {
    if (held_up.valid()) return;
    held_up = std::async(std::launch::async, [] {
      AKIN_SCOPE("held up");
      fake_gpu::launch_graph({copy});
    });
  };
  {
    AKIN_SCOPE("outer");
    run("replayed", copy, 20);
    AKIN_SCOPE("lender");
    std::thread{[] { launch(copy); }}.join();
  }
  held_up.get();
  const akin::Profile profile = akin::snapshot();
  CHECK(times_in(fake_gpu::take_calls(), "replayed launch") == 3);
  CHECK(count("replayed", "gpu.launches") == 20);
  CHECK(count("replayed", "gpu.blocks") == 20 * 8);
  CHECK(count("replayed", "gpu.seconds") == Approx(0.02));
  for (const akin::Kernel& scope : profile.kernels()) {
    CAPTURE(scope.name);
    CHECK(scope.inclusive_seconds < setup.replay_seconds / 2);
    CHECK(count_of(scope, "gpu.host_seconds") <= 1.01 * scope.seconds);
  }
  CHECK(profile["replayed"].seconds >= 2 * copy.seconds);
  const auto features = akin::features(profile["replayed"]);
  CHECK(features.size() == 10);
  CHECK(features.at("gpu_sol.dram") == Approx(0.5));
  CHECK(features.at("gpu_roofline.l2_intensity") == Approx(1.0 / 32 / 6));
}

TEST_CASE("A scope that mostly waits for the GPU has no CPU features", "[cupti]") {
  setenv("AKIN_EVERY_CALL", "1", 1);
  const auto pmu = std::make_shared<FakePmu>();
  pmu->rates = {{PERF_COUNT_HW_CPU_CYCLES, 1}, {PERF_COUNT_HW_INSTRUCTIONS, 2}};
  install(std::make_unique<akin::detail::perf::TopdownBackend>(pmu),
          std::make_unique<CuptiBackend>());
  const auto work = [&] {
    pmu->run(0.1);
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  };
  setup.during_replay = [&] { pmu->run(1); };
  {
    AKIN_SCOPE("waits");
    launch(copy);
    fake_gpu::synchronize(work);
  }
  {
    AKIN_SCOPE("works");
    launch(copy);
    work();
    fake_gpu::synchronize();
  }
  const akin::Profile profile = akin::snapshot();
  CHECK(akin::features(profile["works"]).at("counters.ipc") == Approx(2));
  CHECK(count("works", "pmu.cycles") == Approx(count("waits", "pmu.cycles")));
  CHECK(count("works", "pmu.cycles") < 5e8);
  CHECK(akin::features(profile["waits"]).count("counters.ipc") == 0);
  CHECK(akin::similarity(profile["waits"], profile["works"]) == Approx(1));
}

TEST_CASE("measure counts each body anew, and reset forgets launches", "[cupti]") {
  start();
  const auto measured = [](const fake_gpu::Kernel& launched) {
    return intensity(akin::measure("body", [&] {
      launch(launched);
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }));
  };
  CHECK(measured(copy) == Approx(0.5));
  CHECK(measured({copy.symbol, solve.seconds, solve.metrics}) == Approx(40.5));

  run("a", copy, 5);
  fake_gpu::begin_capture();  // so that the reset can't wait for the last two
  akin::reset();
  CHECK(fake_gpu::end_capture());
  run("a", solve);
  CHECK(count("a", "gpu.launches") == 1);
  CHECK(intensity("a") == Approx(40.5));
}

TEST_CASE("Graphs and collectives are timed but not counted, and a capture is left alone",
          "[cupti]") {
  start();
  fake_gpu::begin_capture();
  run("captured before the start", copy);
  CHECK(fake_gpu::end_capture());
  fake_gpu::begin_capture();
  run("captured", copy);
  CHECK(count("captured", "gpu.launches") == 0);
  CHECK(fake_gpu::end_capture());
  {
    AKIN_SCOPE("graph");
    fake_gpu::launch_graph({copy, solve});
    launch(kernel("ncclDevKernel_AllReduce", 1, 1));
  }
  CHECK(count("graph", "gpu.launches") == 3);
  CHECK(count("graph", "gpu.seconds") == Approx(0.005));
  CHECK(times_in(fake_gpu::take_calls(), "cuptiRangeProfilerStart") == 0);
  run("captured", copy);
  CHECK(intensity("captured") == Approx(0.5));
}

TEST_CASE("Copies and fills are timed, also where they end after their scope", "[cupti]") {
  start();
  {
    AKIN_SCOPE("initialise");
    fake_gpu::fill_memory(3);
  }
  {
    AKIN_SCOPE("solve");
    fake_gpu::copy_memory();
    launch(solve);
  }
  fake_gpu::fill_memory(5);
  CHECK(count("initialise", "gpu.copy_seconds") == Approx(3));
  CHECK(count("solve", "gpu.seconds") == Approx(0.003));
  const akin::Profile profile = akin::snapshot();
  CHECK(akin::detail::working_seconds(profile["initialise"]) == Approx(3));
  CHECK(akin::detail::working_seconds(profile["solve"]) == Approx(0.005));
}

TEST_CASE("No callback calls the driver, or turns tracing off where that can deadlock", "[cupti]") {
  setup.cupti_version = 28;  // that of CUDA 12.9
  start();
  run("a", copy, 12);
  CHECK(intensity("a") == Approx(0.5));
  CHECK(fake_gpu::faults().empty());
}

TEST_CASE("With no features, nothing waits for the GPU before a snapshot", "[cupti]") {
  setenv("AKIN_GPU_FEATURES", "none", 1);
  start();
  run("first", copy);
  fake_gpu::take_calls();
  run("a", copy, 12);
  CHECK(order_of(fake_gpu::take_calls()) == "launch");
  CHECK(count("a", "gpu.seconds") == Approx(0.012));
}

TEST_CASE("Launches outlive their context, and a forked child leaves CUDA alone", "[cupti]") {
  start();
  run("a", copy, 5);
  fake_gpu::synchronize();
  fake_gpu::reset_device();
  run("a", copy, 1);
  CHECK(count("a", "gpu.launches") == 6);
  CHECK(fake_gpu::faults().empty());
  fake_gpu::take_calls();
  CHECK(outcome_in_child([] {
          run("child", copy);
          return !status_of("cupti").available &&
                 fake_gpu::take_calls() == Calls{"cuLaunchKernel", "launch"};
        }) == 0);
}

TEST_CASE("The last records are in before CUDA ends with the program", "[cupti]") {
  CHECK(outcome_in_child([] {
          setenv("AKIN_OUTPUT", "asked for", 1);
          start();
          std::atexit([] {
            fake_gpu::take_calls();
            std::_Exit(count("a", "gpu.launches") == 5 && fake_gpu::take_calls().empty() ? 0 : 1);
          });
          run("a", copy, 5);
          std::exit(2);
          return false;
        }) == 0);
}

}  // namespace on_fake_gpu
