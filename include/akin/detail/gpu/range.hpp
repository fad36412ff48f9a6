// CUPTI's Range Profiler, around one launch.
#pragma once

#include <cupti_range_profiler.h>

#include <memory>
#include <vector>

#include <akin/detail/gpu/metric_plan.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail::cupti {

/// A range holds the GPU's counters for as long as it lives. Starting and stopping it wait for the
/// GPU.
///
/// akin pushes and pops the range itself, unless replay needs an automatic one. An automatic range
/// blocks the launch call until the kernel has ended, so a kernel that waits for the host would
/// never end.
class Range {
 public:
  Range(CUcontext context, const MetricPlan& plan) : plan_{plan} {
    auto enable = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_Enable);
    enable.ctx = context;
    check(cuptiRangeProfilerEnable(&enable), "cuptiRangeProfilerEnable");
    profiler_.reset(enable.pRangeProfilerObject);
  }

  void start() {
    make_counter_data();
    configure();
    auto start = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_Start);
    start.pRangeProfilerObject = profiler_.get();
    check(cuptiRangeProfilerStart(&start), "cuptiRangeProfilerStart");
    if (plan_.replays()) return;

    auto push = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_PushRange);
    push.pRangeProfilerObject = profiler_.get();
    push.pRangeName = "launch";
    check(cuptiRangeProfilerPushRange(&push), "cuptiRangeProfilerPushRange");
  }

  /// Returns whether all passes have run.
  bool stop() {
    if (!plan_.replays()) {
      auto pop = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_PopRange);
      pop.pRangeProfilerObject = profiler_.get();
      check(cuptiRangeProfilerPopRange(&pop), "cuptiRangeProfilerPopRange");
    }
    auto call = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_Stop);
    call.pRangeProfilerObject = profiler_.get();
    check(cuptiRangeProfilerStop(&call), "cuptiRangeProfilerStop");
    return call.isAllPassSubmitted != 0;
  }

  /// Gives the range up without a call to CUPTI, for a context that was destroyed while its kernel
  /// ran.
  void abandon() { static_cast<void>(profiler_.release()); }

  /// Returns the metrics. The range must have been stopped.
  [[nodiscard]] gpu::Readings read() {
    auto decode = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_DecodeData);
    decode.pRangeProfilerObject = profiler_.get();
    check(cuptiRangeProfilerDecodeData(&decode), "cuptiRangeProfilerDecodeData");

    auto info = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_GetCounterDataInfo);
    info.pCounterDataImage = counter_data_.data();
    info.counterDataImageSize = counter_data_.size();
    check(cuptiRangeProfilerGetCounterDataInfo(&info), "cuptiRangeProfilerGetCounterDataInfo");
    if (info.numTotalRanges != 1 || decode.numOfRangeDropped != 0) {
      fail("CUPTI gave {} ranges for one launch, and dropped {}", info.numTotalRanges,
           decode.numOfRangeDropped);
    }
    return plan_.evaluate(counter_data_);
  }

 private:
  struct Disable {
    void operator()(CUpti_RangeProfiler_Object* profiler) const noexcept {
      auto call = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_Disable);
      call.pRangeProfilerObject = profiler;
      cuptiRangeProfilerDisable(&call);
    }
  };

  void make_counter_data() {
    std::vector<const char*> metrics = plan_.names();
    auto size = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_GetCounterDataSize);
    size.pRangeProfilerObject = profiler_.get();
    size.pMetricNames = metrics.data();
    size.numMetrics = metrics.size();
    size.maxNumOfRanges = size.maxNumRangeTreeNodes = 1;
    check(cuptiRangeProfilerGetCounterDataSize(&size), "cuptiRangeProfilerGetCounterDataSize");
    counter_data_.resize(size.counterDataSize);

    auto image = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_CounterDataImage_Initialize);
    image.pRangeProfilerObject = profiler_.get();
    image.counterDataSize = counter_data_.size();
    image.pCounterData = counter_data_.data();
    check(cuptiRangeProfilerCounterDataImageInitialize(&image),
          "cuptiRangeProfilerCounterDataImageInitialize");
  }

  void configure() {
    auto call = AKIN_DETAIL_CUPTI_PARAMETERS(RangeProfiler_SetConfig);
    call.pRangeProfilerObject = profiler_.get();
    call.configSize = plan_.config().size();
    call.pConfig = plan_.config().data();
    call.counterDataImageSize = counter_data_.size();
    call.pCounterDataImage = counter_data_.data();
    call.range = plan_.replays() ? CUPTI_AutoRange : CUPTI_UserRange;
    call.replayMode = plan_.replays() ? CUPTI_KernelReplay : CUPTI_UserReplay;
    call.maxRangesPerPass = 1;
    call.numNestingLevels = call.minNestingLevel = call.targetNestingLevel = 1;
    check(cuptiRangeProfilerSetConfig(&call), "cuptiRangeProfilerSetConfig");
  }

  const MetricPlan& plan_;
  Image counter_data_;
  std::unique_ptr<CUpti_RangeProfiler_Object, Disable> profiler_;
};

}  // namespace akin::detail::cupti
