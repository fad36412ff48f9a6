// The cupti back end on a simulated GPU that refuses.
#include <chrono>
#include <cmath>
#include <cstring>
#include <thread>

#include <akin/detail/gpu/launch_accumulator.hpp>
#include <akin/model/origin.hpp>

#include "on_fake_gpu.hpp"

namespace on_fake_gpu {

struct Refusal {
  int error;
  const char* cure;
};

const std::vector<Refusal> refusals{{35, "NVreg_RestrictProfilingToAdminUsers=0"},
                                    {26, "dcgmi profile --pause"},
                                    {33, "passed through"},
                                    {40, "administrator can turn it on"},
                                    {41, "confidential computing"},
                                    {42, "CMP"},
                                    {43, "MIG"},
                                    {44, "SLI"},
                                    {45, "WSL"},
                                    {999, "CUPTI_ERROR_UNKNOWN"}};

const Calls calls_before_the_launch{"cuptiProfilerInitialize",
                                    "cuptiProfilerDeviceSupported",
                                    "cuptiDeviceGetChipName",
                                    "cuptiProfilerGetCounterAvailability",
                                    "cuptiRangeProfilerEnable",
                                    "cuptiRangeProfilerGetCounterDataSize",
                                    "cuptiRangeProfilerCounterDataImageInitialize",
                                    "cuptiRangeProfilerSetConfig",
                                    "cuptiRangeProfilerStart",
                                    "cuptiRangeProfilerPushRange"};

TEST_CASE("doctor names each refusal with its cure, and gives everything back", "[cupti]") {
  CHECK_THAT(doctor().reason, Says("Fake GPU: gpu_traffic from each kernel's first 3 launches"));
  for (const Refusal& refusal : refusals) {
    setup.errors = {{"cuptiProfilerInitialize", refusal.error}};
    const akin::BackendStatus status = doctor();
    CHECK(status.available);
    CHECK_THAT(status.reason, Says("times and launch shapes only") && Says(refusal.cure) &&
                                  Says("error " + std::to_string(refusal.error)));
  }
  setup.errors = {{"cuptiRangeProfilerStart", 26}};
  CHECK_THAT(doctor().reason, Says("DCGM"));
  setup.errors.clear();
  setup.wsl = CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED;
  CHECK_THAT(doctor().reason, Says("error 45"));
  setup.vgpu = CUPTI_PROFILER_CONFIGURATION_DISABLED;
  CHECK_THAT(doctor().reason, Says("error 40"));
  CHECK(fake_gpu::resources_held() == 0);
}

TEST_CASE("doctor says why the back end can't run at all", "[cupti]") {
  const auto declines = [](const char* call, int error, const char* cause) {
    setup.errors = {{call, error}};
    CHECK_FALSE(doctor().available);
    CHECK_THAT(doctor().reason, Says(cause));
    CHECK(fake_gpu::resources_held() == 0);
  };
  declines("cuInit", CUDA_ERROR_NO_DEVICE, "finds no GPU");
  declines("cuInit", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "error 803");
  declines("cuptiSubscribe", 15, "as new as the toolkit");
  declines("cuptiSubscribe", 39, "Nsight");
  declines("cuptiActivityEnable", 35, "CAP_SYS_ADMIN");
  declines("cuDriverGetVersion", CUDA_ERROR_STUB_LIBRARY, "only the toolkit's stub");
  setenv("NSYS_PROFILING_SESSION_ID", "1", 1);
  declines("", 0, "NSYS_PROFILING_SESSION_ID is set");
  setup.driver_version = 11080;
  declines("", 0, "the NVIDIA driver is for CUDA 11");
  setenv("AKIN_GPU_WAIT", "-1", 1);
  declines("", 0, "AKIN_GPU_WAIT is '-1'");
  setenv("AKIN_GPU_LAUNCHES", "3x", 1);
  declines("", 0, "AKIN_GPU_LAUNCHES is '3x'");
  setenv("AKIN_GPU_FEATURES", "gpu_sol.dram", 1);
  declines("", 0, "AKIN_GPU_FEATURES has 'gpu_sol.dram'");
}

TEST_CASE("doctor knows which GPUs have counters, and which drivers compile PTX", "[cupti]") {
  const int limited_support = 4;
  std::memcpy(&setup.verdict, &limited_support, sizeof limited_support);
  CHECK_THAT(doctor().reason, Says("gpu_traffic from") && !Says("222"));
  setup.capability = 70;
  CHECK_THAT(doctor().reason, Says("7.5 or later, and this GPU has 7.0"));
  setup.driver_version = CUDA_VERSION / 1000 * 1000;
  if (CUDA_VERSION % 1000 > 0) CHECK_THAT(doctor().reason, Says("built for sm_70") && Says("222"));
}

TEST_CASE("Under MPS, launches are only timed, and cooperative ones from Hopper on", "[cupti]") {
  const auto launches_with = [](int capability, double expected) {
    setup.has_mps = true;
    setup.capability = capability;
    return outcome_in_child([&] {
      start();
      run("a", copy, 2);
      launch(copy, CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel);
      {
        AKIN_SCOPE("a");
        launch(copy, CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel);
      }
      return count("a", "gpu.launches") == expected && fake_gpu::faults().empty() &&
             Says("no counters under MPS").match(status_of("cupti").reason);
    });
  };
  CHECK(launches_with(80, 2) == 0);
  CHECK(launches_with(90, 3) == 0);
}

TEST_CASE("Launches in a green context are counted from CUPTI 13.3 on", "[cupti]") {
  setup.has_green_streams = true;
  setup.cupti_version = GENERATE(130200U, 130300U);
  CHECK(outcome_in_child([] {
          start();
          run("a", copy, 2);
          return count("a", "gpu.launches") == 2 && fake_gpu::faults().empty() &&
                 akin::features(akin::snapshot()["a"]).empty() == (setup.cupti_version < 130300);
        }) == 0);
}

TEST_CASE("doctor leaves a running back end alone", "[cupti]") {
  start();
  run("a", copy, 5);
  CHECK_THAT(doctor().reason, Says("it is running"));
  CHECK(count("a", "gpu.launches") == 5);
}

TEST_CASE("Beside another subscriber, the program runs on", "[cupti]") {
  setup.errors = {{"cuptiSubscribe", 39}};
  start();
  run("a", copy, 2);
  CHECK(akin::snapshot()["a"].calls == 2);
  CHECK(fake_gpu::take_calls() == Calls{"cuDriverGetVersion", "cuptiSubscribe", "cuLaunchKernel",
                                        "launch", "cuLaunchKernel", "launch"});
  const akin::Kernel timed = akin::snapshot()["a"];
  CHECK_THROWS_WITH(akin::similarity(timed, timed, {"gpu_traffic"}), Says("error 39"));
}

TEST_CASE("Without counters, launches keep their times and shapes", "[cupti]") {
  for (const std::string& call : calls_before_the_launch) {
    CAPTURE(call);
    setup.errors = {{call, 35}};
    CHECK(outcome_in_child([&] {
            start();
            run("a", copy, 12);
            return count("a", "gpu.launches") == 12 && count("a", "gpu.blocks") == 12 * 8 &&
                   count("a", "gpu.seconds") == Approx(0.012) &&
                   akin::features(akin::snapshot()["a"]).empty() &&
                   times_in(fake_gpu::take_calls(), call.c_str()) == 1 &&
                   Says("CAP_SYS_ADMIN").match(status_of("cupti").reason);
          }) == 0);
  }
}

TEST_CASE("Under ASan or TSan, launches are only timed", "[sanitizers]") {
  start();
  run("a", copy, 5);
  CHECK(count("a", "gpu.launches") == 5);
  CHECK(akin::features(akin::snapshot()["a"]).empty() == AKIN_IS_SANITIZED);
}

TEST_CASE("Counters that were busy are tried again", "[cupti]") {
  start();
  setup.errors = {{"cuptiRangeProfilerEnable", 26}};
  run("a", copy, 5);
  setup.errors.clear();
  double launches = 5;
  for (; launches < 100 && count("a", "gpu.covered_seconds") == 0; ++launches) {
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
    run("a", copy);
  }
  CHECK(count("a", "gpu.launches") == launches);
  CHECK(intensity("a") == Approx(0.5));
  CHECK_THAT(status_of("cupti").reason, Says("weren't counted") && Says("DCGM"));
}

TEST_CASE("A flush or a wait that fails is reported, and costs no counts", "[cupti]") {
  start();
  run("a", copy, 5);
  setup.errors = {{"cuptiActivityFlushAll", 999}, {"cuEventQuery", CUDA_ERROR_LAUNCH_FAILED}};
  CHECK(count("a", "gpu.launches") == 3);
  CHECK_THAT(status_of("cupti").reason,
             Says("cuptiActivityFlushAll") && Says("ended with an error"));
}

TEST_CASE("A range that goes wrong is closed, and gives no counts", "[cupti]") {
  const auto fails = [](const char* cause, const fake_gpu::Kernel& launched = copy) {
    CAPTURE(cause);
    CHECK(outcome_in_child([&] {
            start();
            run("a", launched, 12);
            return count("a", "gpu.launches") == 11 && count("a", "gpu.blocks") == 11 * 8 &&
                   akin::features(akin::snapshot()["a"]).empty() &&
                   times_in(fake_gpu::take_calls(), "cuptiRangeProfilerDisable") == 1 &&
                   Says(cause).match(status_of("cupti").reason);
          }) == 0);
  };
  fails("no duration", {"copy", 1e-3, {{"gpu__time_duration.sum", std::nan("")}}});
  setup.dropped_ranges = 1;
  fails("dropped 1");
  for (const char* call : {"cuptiRangeProfilerDecodeData", "cuptiRangeProfilerStop"}) {
    setup.errors = {{call, 999}};
    fails(call);
  }
}

TEST_CASE("A failed launch or an unread metric costs nothing else", "[cupti]") {
  start();
  setup.errors = {{"cuLaunchKernel", CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES}};
  run("a", copy, 2);
  setup.errors.clear();
  run("a", {"copy", 1e-3, {{"dram__sectors.sum", std::nan("")}}});
  CHECK(count("a", "gpu.launches") == 1);
  CHECK(akin::features(akin::snapshot()["a"]).size() == 4);
  CHECK_THAT(status_of("cupti").reason, !Says(";"));
}

TEST_CASE("Records that CUPTI drops or omits, or that come far too late, are reported", "[cupti]") {
  setenv("AKIN_GPU_FEATURES", "none", 1);
  const auto is_reported = [](int launches, double expected) {
    return outcome_in_child([&] {
             start();
             run("a", copy, launches);
             return count("a", "gpu.launches") == expected &&
                    Says("some launches are missing").match(status_of("cupti").reason);
           }) == 0;
  };
  constexpr int most = akin::detail::cupti::LaunchAccumulator::most_launches_in_flight;
  CHECK(is_reported(most + 5, most));
  setup.omits_records = true;
  CHECK(is_reported(2, 0));
  setup.omits_records = false;
  setup.dropped_records = 3;
  CHECK(is_reported(1, 1));
}

}  // namespace on_fake_gpu
