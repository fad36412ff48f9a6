// What the real CUPTI answers without a GPU.
#include <algorithm>
#include <cstddef>

#include <akin/detail/gpu/metric_plan.hpp>
#include <akin/detail/gpu/subscription.hpp>

#include "support/catch.hpp"

namespace cupti_host_test {

using namespace akin::detail;

#if CUPTI_API_VERSION >= 130000
#define SAME_PLACE(field) \
  static_assert(offsetof(CUpti_ActivityKernel9, field) == offsetof(CUpti_ActivityKernel10, field))
SAME_PLACE(start);
SAME_PLACE(end);
SAME_PLACE(gridX);
SAME_PLACE(blockZ);
SAME_PLACE(correlationId);
static_assert(offsetof(CUpti_ActivityMemcpy5, end) == offsetof(CUpti_ActivityMemcpy6, end));
static_assert(offsetof(CUpti_ActivityMemcpy5, correlationId) ==
              offsetof(CUpti_ActivityMemcpy6, correlationId));
static_assert(cupti::mig_not_supported == CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED);
static_assert(cupti::sli_not_supported == CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED);
static_assert(cupti::wsl_not_supported == CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED);
#endif

bool has(const cupti::MetricPlan& plan, const std::string& metric) {
  const std::vector<const char*> names = plan.names();
  return std::find(names.begin(), names.end(), metric) != names.end();
}

TEST_CASE("Chips that count bulk copies and tensor reads apart are asked for them", "[cupti]") {
  const cupti::MetricPlan hopper{"GH100", {}, gpu::all_sets()};
  CHECK((has(hopper, gpu::bulk_loads) && has(hopper, gpu::bulk_stores)));
  CHECK(has(hopper, gpu::hopper_tensor_reads));
  CHECK_FALSE(has({"GA100", {}, gpu::all_sets()}, gpu::bulk_loads));
  if (CUDA_VERSION >= 12080)
    CHECK(has({"GB100", {}, gpu::all_sets()}, gpu::blackwell_tensor_reads));
}

TEST_CASE("Every chip takes every metric, in the known number of passes", "[cupti]") {
  struct Chip {
    const char* name;
    std::size_t roofline_passes, sol_passes;
  };
  const Chip chip =
      GENERATE(Chip{"GV100", 6, 17}, Chip{"TU102", 3, 7}, Chip{"GA100", 3, 9}, Chip{"GA102", 3, 7},
               Chip{"AD102", 3, 7}, Chip{"GH100", 5, 9}, Chip{"GB100", 4, 8}, Chip{"GB202", 4, 8});
  CAPTURE(chip.name);
  if (CUDA_VERSION < 12080 && starts_with(chip.name, "GB")) return;  // Blackwell came with 12.8
  const auto passes = [&](const gpu::SetNames& sets) {
    const cupti::MetricPlan plan{chip.name, {}, sets};
    for (const std::string& metric : gpu::metrics_of(sets)) {
      CAPTURE(metric);
      CHECK((has(plan, metric) || gpu::is_chip_specific(metric)));
    }
    return plan.passes();
  };
  CHECK(passes({"gpu_traffic"}) == 1);
  CHECK(passes({"gpu_roofline"}) == chip.roofline_passes);
  CHECK(passes({"gpu_sol"}) == chip.sol_passes);
  CHECK(passes(gpu::all_sets()) <= 1 + chip.roofline_passes + chip.sol_passes);
}

TEST_CASE("A Tegra goes without the metrics of DRAM, and an unknown chip is refused", "[cupti]") {
  const cupti::MetricPlan plan{"GA10B", {}, gpu::all_sets()};
  CHECK((has(plan, gpu::l2_sectors) && !has(plan, gpu::dram_sectors)));
  CHECK_THROWS_WITH((cupti::MetricPlan{"GX999", {}, gpu::all_sets()}), Says("cuptiProfilerHost"));
}

TEST_CASE("Each of the driver's ways to launch a kernel is understood", "[cupti]") {
  std::map<std::string, cupti::Role> roles;
  for (CUpti_CallbackId call = 0; call < CUPTI_DRIVER_TRACE_CBID_SIZE; ++call) {
    const char* name = nullptr;
    if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, call, &name) != CUPTI_SUCCESS) continue;
    roles[name] = cupti::role_of(name);
    if (roles[name] != cupti::Role::launch) continue;
    CAPTURE(name);
    const CUlaunchConfig config{};
    std::array<const void*, 16> parameters{};  // a function or a config, wherever it is expected
    parameters.fill(&config);
    CHECK(cupti::launch_of(call, static_cast<const void*>(parameters.data())).function != nullptr);
  }
  CHECK(roles.at("cuLaunchKernelEx_ptsz") == cupti::Role::launch);
  CHECK(roles.at("cuGraphLaunch_ptsz") == cupti::Role::graph_launch);
  CHECK(roles.at("cuMemcpyDtoH_v2") == cupti::Role::copy);
  CHECK(roles.at("cuEventSynchronize") == cupti::Role::wait);
  CHECK(roles.at("cuStreamBeginCaptureToGraph") == cupti::Role::begin_capture);
  CHECK(roles.at("cuLaunchHostFunc") == cupti::Role::hold_stream);
}

}  // namespace cupti_host_test
