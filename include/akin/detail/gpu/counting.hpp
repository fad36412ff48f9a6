// Has a GPU's counters see one launch and nothing else, without ever waiting for it for good.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <akin/detail/gpu/books.hpp>
#include <akin/detail/gpu/devices.hpp>
#include <akin/detail/gpu/gate.hpp>
#include <akin/detail/gpu/remarks.hpp>

namespace akin::detail::cupti {

/// What a call holds while its launch is being counted.
struct CountingCall {
  Gate::Whole whole;
  Stopwatch stopwatch;
  std::optional<PausedTracing> paused_tracing;
  std::shared_ptr<CountedLaunch> launch;
};

/// A thread lets go of the gate before it waits for the GPU, where it can, since a running kernel
/// may be waiting for another thread's launch.
class Counting {
 public:
  Counting(const Driver& driver, const Settings& settings, Books& books, Remarks& remarks)
      : gate{settings.patience_seconds},
        driver_{driver},
        settings_{settings},
        books_{books},
        remarks_{remarks} {}

  Gate gate;  // one for all GPUs, as tracing is
  std::atomic<int> captures{0};
  std::atomic<double> delay{0};  // the seconds that counting took, beyond the kernels' own

  /// Lets other work onto the GPU, once the kernel that is being counted there has ended.
  [[nodiscard]] Gate::Share admit(Gpu* gpu) {
    while (true) {
      Gate::Share share = gate.share();
      const auto launch = gpu != nullptr ? gpu->counted_launch() : nullptr;
      if (launch == nullptr || launch->is_spoiled) return share;
      share.unlock();
      await(*launch);
    }
  }

  [[nodiscard]] bool may_count(Need need, const Gpu& gpu) {
    if (!may_count_on(gpu)) return false;
    if (settings_.can_afford(need, delay, age_.seconds())) return true;
    if (need == Need::first_count && !has_run_out_.exchange(true)) {
      remarks_.add(
          "some kernels may lack features, as counting has used up its share of the time; to count "
          "all, set AKIN_GPU_LAUNCHES=1");
    }
    return false;
  }

  /// Takes the caller's share of the gate. Returns null, and a new share, if it can't count now.
  std::unique_ptr<CountingCall> begin(Gate::Share& share, const std::shared_ptr<Context>& context,
                                      std::uint32_t id, const Launch& launch) {
    if (!can_count(*context, launch)) return nullptr;
    const Marker earlier_work{driver_, context};
    share.unlock();
    if (wait_for(earlier_work, context->gpu)) {
      auto call = std::make_unique<CountingCall>();
      call->whole = gate.whole();
      if (!call->whole) note_timeout(context->gpu);
      if (call->whole && open_range(*call, context, id, launch.shape)) return call;
    }
    share = admit(&context->gpu);
    return nullptr;
  }

  /// A kernel that runs on after a short wait is left to the program's next call for that GPU.
  void end(CountingCall& call, bool has_launched) {
    constexpr double short_wait_seconds = 0.02;
    CountedLaunch& launch = *call.launch;
    Gpu& gpu = launch.context->gpu;
    call.paused_tracing.reset();
    launch.is_booked = !has_launched;
    launch.end.emplace(driver_, launch.context);
    gpu.set_counted_launch(call.launch);
    static_cast<void>(launch.end->wait(short_wait_seconds));
    const bool is_closed = try_to_close_range(gpu);
    add_delay(gpu, call.stopwatch.seconds() - (is_closed ? launch.seconds : short_wait_seconds));
  }

  /// Books the counted launch if its kernel has ended. The gate must be held whole.
  void settle(Gpu& gpu) {
    const Stopwatch stopwatch;
    try_to_close_range(gpu);
    add_delay(gpu, stopwatch.seconds());
  }

 private:
  [[nodiscard]] bool may_count_on(const Gpu& gpu) const { return captures == 0 && gpu.may_count(); }

  [[nodiscard]] bool can_count(Context& context, const Launch& launch) {
    // A capture may have begun before the first scope, and so before the subscription. Only its
    // own thread can ask about a thread's default stream.
    const bool is_per_thread = launch.stream == CU_STREAM_PER_THREAD;
    if (is_per_thread) return !driver_.may_be_capturing(launch.stream);
    return driver_.outside_callback(context.handle, [&] {
      if (driver_.may_be_capturing(launch.stream)) return false;
      if (!driver_.is_of_green_context(launch.stream) || can_count_green_contexts()) return true;
      context.gpu.give_up();
      remarks_.add(without_counters(Error{"CUPTI has no counters for green contexts before 13.3"}));
      return false;
    });
  }

  bool wait_for(const Marker& marker, Gpu& gpu) {
    const Progress progress = marker.wait(settings_.patience_seconds);
    if (progress == Progress::failed) remarks_.add(work_has_failed);
    if (progress == Progress::running) note_timeout(gpu);
    return progress == Progress::done;
  }

  /// The pauses grow fast, so that a kernel that never ends costs the program only a few waits.
  void note_timeout(Gpu& gpu) {
    gpu.back_off(settings_.patience_seconds, 4);
    remarks_.add(fmt::format(
        "some launches weren't counted, as the GPU stayed busy for {} s; unless its kernels wait "
        "for the host, raise AKIN_GPU_WAIT",
        settings_.patience_seconds));
  }

  [[nodiscard]] bool is_idle(const std::shared_ptr<Context>& context) const {
    constexpr double seconds_for_an_event = 0.01;
    if (context->has_ended) return true;
    return captures == 0 &&
           Marker{driver_, context}.wait(seconds_for_an_event) != Progress::running;
  }

  void await(CountedLaunch& launch) {
    Gpu& gpu = launch.context->gpu;
    if (launch.end->wait(settings_.patience_seconds) == Progress::running) {
      if (launch.is_spoiled.exchange(true)) return;
      books_.shun(launch.id);
      note_timeout(gpu);
      return;
    }
    const Gate::Whole whole = gate.whole();
    const auto is_open = [&] { return gpu.counted_launch().get() == &launch; };
    if (whole && is_open()) settle(gpu);
    if (is_open()) launch.is_spoiled = true;
  }

  bool open_range(CountingCall& call, const std::shared_ptr<Context>& context, std::uint32_t id,
                  const Shape& shape) {
    Gpu& gpu = context->gpu;
    if (!may_count_on(gpu) || gpu.copies > 0 || !wait_for(Marker{driver_, context}, gpu))
      return false;
    call.stopwatch = {};
    if (!try_to_close_range(gpu)) return false;
    const bool is_open = try_counters(gpu, context, [&] {
      if (!profiler_) profiler_.emplace();
      if (!gpu.plan) gpu.plan = profiler_->plan_for(gpu.device, context->handle, settings_);
      gpu.range.emplace(context->handle, *gpu.plan);
      call.paused_tracing.emplace(driver_, context->handle);
      gpu.range->start();
    });
    if (is_open) call.launch = std::make_shared<CountedLaunch>(driver_, context, id, shape);
    if (!is_open) add_delay(gpu, call.stopwatch.seconds());
    return is_open;
  }

  /// Closing waits for all of the context's work, so that must have ended.
  bool try_to_close_range(Gpu& gpu) {
    const auto launch = gpu.counted_launch();
    if (launch == nullptr) return true;
    if (launch->end->wait(0) == Progress::running) return false;
    if (launch->is_spoiled && !std::exchange(launch->is_booked, true) &&
        !launch->context->has_ended) {
      books_.add_spoiled(launch->id, launch->shape, launch->end->seconds_since(launch->start));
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
      if (launch->is_booked) return;
      if (!is_whole) throw Error{"CUPTI ran only some of a launch's passes"};
      gpu::Readings read = gpu.range->read();
      if (count_or_zero(read, gpu::duration) <= 0) {
        throw Error{"CUPTI gave no duration for a launch that it counted"};
      }
      readings = std::move(read);
    });
    books_.add_counted(launch->id, launch->shape, readings);
    release(gpu, *launch->context);
    launch->seconds = 1e-9 * count_or_zero(readings, gpu::duration);
  }

  /// Gives the counters back, so that other processes get their turn.
  void release(Gpu& gpu, const Context& context) {
    if (!gpu.range) return;
    if (!context.has_ended)
      return driver_.outside_callback(context.handle, [&] { gpu.range.reset(); });
    gpu.range->abandon();
    gpu.range.reset();
  }

  /// Returns whether the step went well. If not, the counters are given back.
  template <class Step>
  bool try_counters(Gpu& gpu, const std::shared_ptr<Context>& context, Step step) {
    try {
      driver_.outside_callback(context->handle, step);
      return true;
    } catch (const CountersBusy& error) {
      gpu.back_off(0.1, 2);
      remarks_.add(std::string{"some launches weren't counted, since "} + error.what());
    } catch (const std::exception& error) {
      gpu.give_up();
      remarks_.add(without_counters(error));
    }
    release(gpu, *context);
    return false;
  }

  void add_delay(Gpu& gpu, double seconds) {
    for (std::atomic<double>* total : {&delay, &gpu.delay})
      *total = *total + std::max(0.0, seconds);
  }

  const Driver& driver_;
  const Settings& settings_;
  Books& books_;
  Remarks& remarks_;
  std::optional<Profiler> profiler_;
  Stopwatch age_;
  std::atomic<bool> has_run_out_{false};
};

}  // namespace akin::detail::cupti
