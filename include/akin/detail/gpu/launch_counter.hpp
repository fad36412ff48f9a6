// Reads a GPU's counters for one launch while no other work runs there. No wait for the GPU is
// without a time limit.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <akin/detail/gpu/devices.hpp>
#include <akin/detail/gpu/launch_accumulator.hpp>
#include <akin/detail/gpu/launch_lock.hpp>
#include <akin/detail/gpu/warning_log.hpp>

namespace akin::detail::cupti {

/// What a driver call holds while its launch is being counted.
struct CountingCall {
  LaunchLock::Exclusive exclusive;
  Stopwatch stopwatch;
  std::optional<PausedTracing> paused_tracing;
  std::shared_ptr<CountedLaunch> launch;
};

/// A thread releases the launch lock before it waits for the GPU, where it can, since a running
/// kernel may be waiting for another thread's launch.
class LaunchCounter {
 public:
  LaunchCounter(const Driver& driver, const CountingPolicy& policy, LaunchAccumulator& accumulator,
                WarningLog& warnings)
      : launch_lock{policy.timeout_seconds},
        driver_{driver},
        policy_{policy},
        accumulator_{accumulator},
        warnings_{warnings} {}

  LaunchLock launch_lock;  // one for all GPUs, as tracing is
  std::atomic<int> captures{0};
  std::atomic<double> delay{0};  // the seconds that counting took, beyond the kernels' own

  /// Waits until the kernel that is being counted on the GPU has ended, and returns the launch lock
  /// in shared mode.
  [[nodiscard]] LaunchLock::Shared admit(Gpu* gpu) {
    while (true) {
      LaunchLock::Shared shared = launch_lock.shared();
      const auto launch = gpu != nullptr ? gpu->counted_launch() : nullptr;
      if (launch == nullptr || launch->is_contaminated) return shared;
      shared.unlock();
      await(*launch);
    }
  }

  [[nodiscard]] bool may_count(CountReason reason, const Gpu& gpu) {
    if (!may_count_on(gpu)) return false;
    if (policy_.can_afford(reason, delay, age_.seconds())) return true;
    if (reason == CountReason::first_count && !has_run_out_.exchange(true)) {
      warnings_.add(
          "some kernels may lack features, as counting has used up its share of the time; to count "
          "all, set AKIN_GPU_LAUNCHES=1");
    }
    return false;
  }

  /// Begins to count a launch, and releases the caller's shared lock. If it can't count now, it
  /// returns null and takes that lock again.
  std::unique_ptr<CountingCall> begin(LaunchLock::Shared& shared,
                                      const std::shared_ptr<Context>& context, std::uint32_t id,
                                      const Launch& launch) {
    if (!can_count(*context, launch)) return nullptr;
    const ContextFence earlier_work{driver_, context};
    shared.unlock();
    if (wait_for(earlier_work, context->gpu)) {
      auto call = std::make_unique<CountingCall>();
      call->exclusive = launch_lock.exclusive();
      if (!call->exclusive) note_timeout(context->gpu);
      if (call->exclusive && open_range(*call, context, id, launch.shape)) return call;
    }
    shared = admit(&context->gpu);
    return nullptr;
  }

  /// Ends a counted launch. If its kernel still runs after a short wait, the range is closed at the
  /// program's next call for that GPU.
  void end(CountingCall& call, bool has_launched) {
    constexpr double short_wait_seconds = 0.02;
    CountedLaunch& launch = *call.launch;
    Gpu& gpu = launch.context->gpu;
    call.paused_tracing.reset();
    launch.is_recorded = !has_launched;
    launch.end.emplace(driver_, launch.context);
    gpu.set_counted_launch(call.launch);
    static_cast<void>(launch.end->wait(short_wait_seconds));
    const bool is_closed = try_to_close_range(gpu);
    add_delay(gpu, call.stopwatch.seconds() - (is_closed ? launch.seconds : short_wait_seconds));
  }

  /// Records the counted launch if its kernel has ended. The launch lock must be held exclusively.
  void collect(Gpu& gpu) {
    const Stopwatch stopwatch;
    try_to_close_range(gpu);
    add_delay(gpu, stopwatch.seconds());
  }

 private:
  [[nodiscard]] bool may_count_on(const Gpu& gpu) const { return captures == 0 && gpu.may_count(); }

  [[nodiscard]] bool can_count(Context& context, const Launch& launch) {
    // A stream capture may have begun before the first scope, and so before the subscription. Only
    // its own thread can ask about a thread's default stream.
    const bool is_per_thread = launch.stream == CU_STREAM_PER_THREAD;
    if (is_per_thread) return !driver_.may_be_capturing(launch.stream);
    return driver_.outside_callback(context.handle, [&] {
      if (driver_.may_be_capturing(launch.stream)) return false;
      if (!driver_.is_of_green_context(launch.stream) || can_count_green_contexts()) return true;
      context.gpu.give_up();
      warnings_.add(
          without_counters(Error{"CUPTI has no counters for green contexts before 13.3"}));
      return false;
    });
  }

  bool wait_for(const ContextFence& fence, Gpu& gpu) {
    const Progress progress = fence.wait(policy_.timeout_seconds);
    if (progress == Progress::failed) warnings_.add(work_has_failed);
    if (progress == Progress::running) note_timeout(gpu);
    return progress == Progress::done;
  }

  /// Pauses counting. The pauses grow fast, so that a kernel that never ends costs the program only
  /// a few waits.
  void note_timeout(Gpu& gpu) {
    gpu.back_off(policy_.timeout_seconds, 4);
    warnings_.add(fmt::format(
        "some launches weren't counted, as the GPU stayed busy for {} s; unless its kernels wait "
        "for the host, raise AKIN_GPU_WAIT",
        policy_.timeout_seconds));
  }

  [[nodiscard]] bool is_idle(const std::shared_ptr<Context>& context) const {
    constexpr double seconds_for_an_event = 0.01;
    if (context->has_ended) return true;
    return captures == 0 &&
           ContextFence{driver_, context}.wait(seconds_for_an_event) != Progress::running;
  }

  void await(CountedLaunch& launch) {
    Gpu& gpu = launch.context->gpu;
    if (launch.end->wait(policy_.timeout_seconds) == Progress::running) {
      if (launch.is_contaminated.exchange(true)) return;
      accumulator_.exclude_function(launch.id);
      note_timeout(gpu);
      return;
    }
    const LaunchLock::Exclusive exclusive = launch_lock.exclusive();
    const auto is_open = [&] { return gpu.counted_launch().get() == &launch; };
    if (exclusive && is_open()) collect(gpu);
    if (is_open()) launch.is_contaminated = true;
  }

  bool open_range(CountingCall& call, const std::shared_ptr<Context>& context, std::uint32_t id,
                  const Shape& shape) {
    Gpu& gpu = context->gpu;
    if (!may_count_on(gpu) || gpu.copies > 0 || !wait_for(ContextFence{driver_, context}, gpu))
      return false;
    call.stopwatch = {};
    if (!try_to_close_range(gpu)) return false;
    const bool is_open = try_counters(gpu, context, [&] {
      if (!profiler_) profiler_.emplace();
      if (!gpu.plan) gpu.plan = profiler_->plan_for(gpu.device, context->handle, policy_);
      gpu.range.emplace(context->handle, *gpu.plan);
      call.paused_tracing.emplace(driver_, context->handle);
      gpu.range->start();
    });
    if (is_open) call.launch = std::make_shared<CountedLaunch>(driver_, context, id, shape);
    if (!is_open) add_delay(gpu, call.stopwatch.seconds());
    return is_open;
  }

  /// Returns whether no range is open any more. Closing one waits for all of the context's work, so
  /// it is done only once that has ended.
  bool try_to_close_range(Gpu& gpu) {
    const auto launch = gpu.counted_launch();
    if (launch == nullptr) return true;
    if (launch->end->wait(0) == Progress::running) return false;
    if (launch->is_contaminated && !std::exchange(launch->is_recorded, true) &&
        !launch->context->has_ended) {
      accumulator_.add_contaminated(launch->id, launch->shape,
                                    launch->end->seconds_since(launch->start));
    }
    if (!is_idle(launch->context)) return false;
    close_range(gpu, launch);
    return true;
  }

  void close_range(Gpu& gpu, const std::shared_ptr<CountedLaunch>& launch) {
    gpu.set_counted_launch(nullptr);
    if (launch->context->has_ended) return release(gpu, *launch->context);
    gpu::Readings readings;
    try_counters(gpu, launch->context, [&] {
      const bool is_whole = gpu.range->stop();
      if (launch->is_recorded) return;
      if (!is_whole) throw Error{"CUPTI ran only some of a launch's passes"};
      gpu::Readings read = gpu.range->read();
      if (count_or_zero(read, gpu::duration) <= 0) {
        throw Error{"CUPTI gave no duration for a launch that it counted"};
      }
      readings = std::move(read);
    });
    accumulator_.add_counted(launch->id, launch->shape, readings);
    release(gpu, *launch->context);
    launch->seconds = 1e-9 * count_or_zero(readings, gpu::duration);
  }

  /// Releases the counters, so that other processes can use them.
  void release(Gpu& gpu, const Context& context) {
    if (!gpu.range) return;
    if (!context.has_ended)
      return driver_.outside_callback(context.handle, [&] { gpu.range.reset(); });
    gpu.range->abandon();
    gpu.range.reset();
  }

  /// Runs a step that uses the counters, and returns whether it succeeded. If not, the counters are
  /// released.
  template <class Step>
  bool try_counters(Gpu& gpu, const std::shared_ptr<Context>& context, Step step) {
    try {
      driver_.outside_callback(context->handle, step);
      return true;
    } catch (const CountersBusy& error) {
      gpu.back_off(0.1, 2);
      warnings_.add(std::string{"some launches weren't counted, since "} + error.what());
    } catch (const std::exception& error) {
      gpu.give_up();
      warnings_.add(without_counters(error));
    }
    release(gpu, *context);
    return false;
  }

  void add_delay(Gpu& gpu, double seconds) {
    for (std::atomic<double>* total : {&delay, &gpu.delay})
      *total = *total + std::max(0.0, seconds);
  }

  const Driver& driver_;
  const CountingPolicy& policy_;
  LaunchAccumulator& accumulator_;
  WarningLog& warnings_;
  std::optional<Profiler> profiler_;
  Stopwatch age_;
  std::atomic<bool> has_run_out_{false};
};

}  // namespace akin::detail::cupti
