// Schedules metrics into passes and evaluates them, with CUPTI's host API, which needs no GPU.
#pragma once

#include <cupti_profiler_host.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/gpu/errors.hpp>
#include <akin/detail/gpu/parameters.hpp>

namespace akin::detail::cupti {

using Image = std::vector<std::uint8_t>;

class MetricPlan {
 public:
  /// `availability` says which counters are free; if it is empty, all are.
  MetricPlan(const char* chip, const Image& availability, const gpu::SetNames& sets) {
    make_host(chip, availability);
    for (const std::string& metric : gpu::metrics_of(sets)) {
      if (!gpu::is_chip_specific(metric) || is_known(metric)) metrics_.push_back(metric);
    }
    if (sets == gpu::SetNames{"gpu_traffic"}) {
      metrics_.insert(metrics_.end(), {active_cycles, elapsed_cycles});
    }
    CUptiResult result = add_metrics();
    if (result == CUPTI_ERROR_INVALID_PARAMETER) {  // a Tegra's GPU has no DRAM of its own
      const auto is_of_dram = [](const std::string& metric) {
        return metric == gpu::dram_sectors || metric == gpu::dram_share;
      };
      metrics_.erase(std::remove_if(metrics_.begin(), metrics_.end(), is_of_dram), metrics_.end());
      make_host(chip, availability);  // a refused name leaves the host object unusable
      result = add_metrics();
    }
    check(result, "cuptiProfilerHostConfigAddMetrics");
    make_config();
  }

  [[nodiscard]] const Image& config() const { return config_; }
  [[nodiscard]] std::size_t passes() const { return passes_; }
  [[nodiscard]] bool replays() const { return passes_ > 1; }

  [[nodiscard]] std::vector<const char*> names() const {
    std::vector<const char*> names;
    names.reserve(metrics_.size());
    for (const std::string& metric : metrics_) names.push_back(metric.c_str());
    return names;
  }

  /// Returns the metrics of the first range. It leaves out those for which CUPTI gives NaN, as it
  /// couldn't read them.
  [[nodiscard]] gpu::Readings evaluate(const Image& counter_data) const {
    std::vector<const char*> metrics = names();
    std::vector<double> values(metrics.size());
    auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_EvaluateToGpuValues);
    call.pHostObject = host_.get();
    call.pCounterDataImage = counter_data.data();
    call.counterDataImageSize = counter_data.size();
    call.ppMetricNames = metrics.data();
    call.numMetrics = metrics.size();
    call.pMetricValues = values.data();
    check(cuptiProfilerHostEvaluateToGpuValues(&call), "cuptiProfilerHostEvaluateToGpuValues");
    gpu::Readings readings;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (is_finite(values[i]) && values[i] >= 0) readings[metrics_[i]] = values[i];
    }
    // A range that akin pushes and pops is longer than its kernel, by 60 to 130 us on an H200.
    const auto active = readings.extract(active_cycles);
    const auto elapsed = readings.extract(elapsed_cycles);
    if (!replays() && !elapsed.empty() && !active.empty() && readings.count(gpu::duration) != 0) {
      readings[gpu::duration] *= ratio_or_zero(active.mapped(), elapsed.mapped());
    }
    return readings;
  }

 private:
  static constexpr const char* active_cycles = "tpc__cycles_active.max";
  static constexpr const char* elapsed_cycles = "tpc__cycles_elapsed.max";

  struct Deinitialize {
    void operator()(CUpti_Profiler_Host_Object* host) const noexcept {
      auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_Deinitialize);
      call.pHostObject = host;
      cuptiProfilerHostDeinitialize(&call);
    }
  };

  void make_host(const char* chip, const Image& availability) {
    auto initialize = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_Initialize);
    initialize.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    initialize.pChipName = chip;
    initialize.pCounterAvailabilityImage = availability.empty() ? nullptr : availability.data();
    check(cuptiProfilerHostInitialize(&initialize), "cuptiProfilerHostInitialize");
    host_.reset(initialize.pHostObject);
  }

  [[nodiscard]] bool is_known(const std::string& metric) const {
    auto call = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_GetMetricProperties);
    call.pHostObject = host_.get();
    call.pMetricName = metric.c_str();
    return cuptiProfilerHostGetMetricProperties(&call) == CUPTI_SUCCESS;
  }

  /// Adds all metrics in one call, as each call would take passes of its own.
  CUptiResult add_metrics() {
    std::vector<const char*> metrics = names();
    auto add = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_ConfigAddMetrics);
    add.pHostObject = host_.get();
    add.ppMetricNames = metrics.data();
    add.numMetrics = metrics.size();
    return cuptiProfilerHostConfigAddMetrics(&add);
  }

  void make_config() {
    auto size = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_GetConfigImageSize);
    size.pHostObject = host_.get();
    check(cuptiProfilerHostGetConfigImageSize(&size), "cuptiProfilerHostGetConfigImageSize");
    config_.resize(size.configImageSize);

    auto image = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_GetConfigImage);
    image.pHostObject = host_.get();
    image.configImageSize = config_.size();
    image.pConfigImage = config_.data();
    check(cuptiProfilerHostGetConfigImage(&image), "cuptiProfilerHostGetConfigImage");

    auto passes = AKIN_DETAIL_CUPTI_PARAMETERS(Profiler_Host_GetNumOfPasses);
    passes.configImageSize = config_.size();
    passes.pConfigImage = config_.data();
    check(cuptiProfilerHostGetNumOfPasses(&passes), "cuptiProfilerHostGetNumOfPasses");
    passes_ = passes.numOfPasses;
  }

  std::vector<std::string> metrics_;
  std::unique_ptr<CUpti_Profiler_Host_Object, Deinitialize> host_;
  Image config_;
  std::size_t passes_ = 0;
};

}  // namespace akin::detail::cupti
