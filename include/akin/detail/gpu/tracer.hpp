// Follows the program's calls to the driver, and has those launches counted that are due.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/gpu/launch_attribution.hpp>
#include <akin/detail/gpu/launch_counter.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::cupti {

class Tracer final : public Listener {
 public:
  /// `has_output` says whether a profile is written at exit, which then waits for the GPU.
  Tracer(const Driver& driver, CountingPolicy policy, Counters& counters, bool has_output)
      : has_output_{has_output},
        driver_{driver},
        policy_{std::move(policy)},
        accumulator_{policy_, counters} {}

  std::unique_ptr<Probe> attach() { return attribution_.attach(); }

  /// Waits for the kernels that scopes have launched, and takes in their records.
  void flush() noexcept {
    if (is_closed_ || !has_begun_) return;
    guarded([&] {
      const std::uint64_t calls_before = calls_begun_;
      const bool is_quiet = calls_before == calls_ended_;
      const bool is_idle = wait_for_all();
      const LaunchLock::Shared no_pause_of_tracing = collect_all();
      // A forced flush would lose the records of kernels that have not ended.
      const bool has_all = is_idle && is_quiet && calls_begun_ == calls_before;
      Subscription::flush(has_all);
      if (has_all && accumulator_.stop_expecting_records()) on_lost_records();
    });
  }

  /// Stops all further calls to CUDA, as a forked child and an exiting process must.
  void close() noexcept { is_closed_ = true; }

  void annotate(Origin& origin, std::string& status) const {
    devices_.annotate(origin);
    warnings_.append_to(status);
  }

 private:
  /// One call of the program to the driver, from its entry to its exit.
  struct Call {
    CUpti_CallbackId kind;
    LaunchOwner owner;
    const std::atomic<double>* delay;  // the total of the counting that can hold this call up
    double delay_before = *delay;
    Stopwatch stopwatch{};
    LaunchLock::Shared shared{};
    LaunchLock::Exclusive exclusive{};
    Gpu* copies_on = nullptr;
    bool has_announced_capture = false;
    std::optional<PausedTracing> paused_tracing{};
    std::optional<LaunchAttribution::PausedProbes> paused_probes{};
    std::unique_ptr<CountingCall> counting{};
  };

  template <class Step>
  void guarded(Step step) noexcept {
    const InsideAkin inside;
    const KeepErrno keep_errno;
    try {
      step();
    } catch (const std::exception& error) {
      warnings_.add(error.what());
    }
  }

  void on_call(Role role, CUpti_CallbackId kind, const CUpti_CallbackData& data) noexcept override {
    if (ThreadState::here().is_inside_akin) return;
    const bool is_entry = data.callbackSite == CUPTI_API_ENTER;
    if (is_entry && open_call == nullptr && !is_closed_) {
      guarded([&] {
        if (gives_work(role)) ++calls_begun_;
        const auto awaited = role == Role::wait ? devices_.find(data.context) : nullptr;
        enter(open(kind, awaited != nullptr ? awaited->gpu.delay : launch_counter_.delay), role,
              data);
      });
    } else if (!is_entry && open_call != nullptr && open_call->kind == kind) {
      guarded([&] {
        const std::unique_ptr<Call> call{std::exchange(open_call, nullptr)};
        leave(*call, role, data);
      });
      if (gives_work(role)) ++calls_ended_;
    }
  }

  void on_context_end(CUcontext context) noexcept override {
    if (!is_closed_) guarded([&] { devices_.forget(context); });
  }

  void on_record(const ActivityRecord& record) noexcept override {
    if (!is_closed_ && !accumulator_.add_record(record)) on_lost_records();
  }

  void on_lost_records() noexcept override {
    if (!is_closed_) warnings_.add("some launches are missing, as CUPTI didn't time them");
  }

  Call& open(CUpti_CallbackId kind, const std::atomic<double>& delay) {
    open_call = new Call{kind, attribution_.of_this_thread(), &delay};
    return *open_call;
  }

  void enter(Call& call, Role role, const CUpti_CallbackData& data) {
    if (role == Role::wait || role == Role::end_capture) return;
    if (role == Role::end_context) return enter_end_of_context(call);
    const bool is_recorded = gives_work(role) && call.owner.account && data.context != nullptr;
    const auto context =
        is_recorded ? devices_.context_of(data.context) : devices_.find(data.context);
    call.shared = launch_counter_.admit(context != nullptr ? &context->gpu : nullptr);
    if (is_recorded && !has_begun_ && !has_begun_.exchange(true)) arrange_exit();
    if (role == Role::launch || role == Role::graph_launch)
      return enter_launch(call, context, data);
    if (role == Role::hold_stream) return;
    if (role == Role::copy && context != nullptr) {
      call.copies_on = &context->gpu;
      ++call.copies_on->copies;
    }
    call.has_announced_capture = role == Role::begin_capture;
    if (call.has_announced_capture) ++launch_counter_.captures;
    // A copy may be long, and needn't keep other GPUs from counting.
    call.shared.unlock();
    if (is_recorded) accumulator_.note_launch(data.correlationId, call.owner.account, nullptr);
    // Waits for threads that are creating a fence, and have not seen that a capture begins.
    if (role == Role::begin_capture) static_cast<void>(launch_counter_.launch_lock.exclusive());
  }

  void enter_launch(Call& call, const std::shared_ptr<Context>& context,
                    const CUpti_CallbackData& data) {
    if (call.owner.is_ambiguous) {
      warnings_.add(
          "some launches are missing, as their thread had no scope while several others had one "
          "open; put a scope around the launch");
    }
    if (data.context == nullptr) return;
    const Launch launch = launch_of(call.kind, data.functionParams);
    if (launch.is_cooperative &&
        !devices_.context_of(data.context)->gpu.device.can_trace_cooperative_launch()) {
      return leave_untraced(call, data.context);
    }
    if (!call.owner.account) return;
    const CountReason reason =
        accumulator_.note_launch(data.correlationId, call.owner.account, launch.function);
    if (reason == CountReason::none || policy_.sets.empty() ||
        !launch_counter_.may_count(reason, context->gpu))
      return;
    if (is_collective(data.symbolName)) return;
    call.paused_probes.emplace();
    call.counting = launch_counter_.begin(call.shared, context, data.correlationId, launch);
  }

  void leave_untraced(Call& call, CUcontext context) {
    warnings_.add("cooperative launches are missing, as tracing them under MPS can hang this GPU");
    call.shared.unlock();
    call.exclusive = launch_counter_.launch_lock.exclusive();
    call.paused_tracing.emplace(driver_, context);
  }

  /// Collects records and open ranges first, since destroying a context loses them.
  void enter_end_of_context(Call& call) {
    const auto contexts = devices_.contexts();
    for (const auto& context : contexts) static_cast<void>(launch_counter_.admit(&context->gpu));
    call.exclusive = launch_counter_.launch_lock.exclusive();
    for (const auto& context : contexts) {
      if (call.exclusive) launch_counter_.collect(context->gpu);
    }
    if (has_begun_) Subscription::flush(false);
  }

  void leave(Call& call, Role role, const CUpti_CallbackData& data) {
    const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
    std::atomic<int>& captures = launch_counter_.captures;
    if (call.has_announced_capture && result != CUDA_SUCCESS) --captures;
    if (call.copies_on != nullptr) --call.copies_on->copies;
    if (role == Role::end_capture && has_ended_capture(result)) {
      // A capture that began before the subscription may have swallowed any launch since.
      if (captures == 0) accumulator_.stop_expecting_records();
      if (captures > 0) --captures;
    }
    if (call.counting != nullptr) launch_counter_.end(*call.counting, result == CUDA_SUCCESS);
    if (!call.owner.account) return;
    if (role == Role::launch && (result != CUDA_SUCCESS || captures > 0)) {
      accumulator_.expect_no_record(data.correlationId);
    }
    const double seconds = call.stopwatch.seconds();
    const double delay = std::min(seconds, *call.delay - call.delay_before);
    if (delay > 0) call.owner.thread->note_delay(delay, launch_counter_.delay);
    if (call.owner.is_own_scope) accumulator_.add_host_time(call.owner.account, seconds - delay);
  }

  /// Records the counted launches that have ended, and returns the launch lock in shared mode.
  LaunchLock::Shared collect_all() {
    if (const LaunchLock::Exclusive exclusive = launch_counter_.launch_lock.exclusive()) {
      for (const auto& context : devices_.contexts()) launch_counter_.collect(context->gpu);
    }
    return launch_counter_.launch_lock.shared();
  }

  /// Waits for all GPUs, and returns whether their work has ended. Its time limit is far longer
  /// than a launch's, unless the last such wait timed out.
  bool wait_for_all() {
    std::list<ContextFence> fences;
    std::vector<std::shared_ptr<CountedLaunch>> counted;
    {
      const LaunchLock::Shared no_new_capture = launch_counter_.launch_lock.shared();
      if (launch_counter_.captures > 0) return false;
      for (const auto& context : devices_.contexts()) {
        fences.emplace_back(driver_, context);
        if (auto launch = context->gpu.counted_launch()) counted.push_back(std::move(launch));
      }
    }
    const double timeout = policy_.timeout_seconds * (was_left_running_ ? 1 : 15);
    const Stopwatch stopwatch;
    Progress worst = Progress::done;
    for (const ContextFence& fence : fences) {
      worst = std::max(worst, fence.wait(timeout - stopwatch.seconds()));
    }
    // A fence that uses a waiting thread may complete later than a newer one.
    for (const auto& launch : counted) {
      if (worst == Progress::done) worst = launch->end->wait(timeout - stopwatch.seconds());
    }
    was_left_running_ = worst == Progress::running;
    if (worst == Progress::failed) warnings_.add(work_has_failed);
    if (worst == Progress::running) {
      warnings_.add(
          "a snapshot lacks the latest launches, as the GPU stayed busy; wait for it first, or "
          "raise AKIN_GPU_WAIT");
    }
    return worst == Progress::done;
  }

  /// Registers the exit handler. CUDA has registered its own by the first launch, so this one runs
  /// before it. A program whose kernels never end can still exit, unless it asks for a profile.
  void arrange_exit() {
    static Tracer* tracer = nullptr;
    tracer = this;
    std::atexit([] {
      if (tracer->has_output_) tracer->flush();
      if (!tracer->is_closed_) tracer->guarded([] { Subscription::flush(false); });
      tracer->close();
    });
  }

  static inline thread_local Call* open_call = nullptr;  // calls inside it are the driver's own

  bool has_output_;
  Driver driver_;
  CountingPolicy policy_;
  LaunchAccumulator accumulator_;
  LaunchAttribution attribution_;
  Devices devices_{driver_};
  WarningLog warnings_;
  std::atomic<bool> has_begun_{false};  // set by the first launch in a scope
  std::atomic<bool> is_closed_{false};
  std::atomic<std::uint64_t> calls_begun_{0};  // of those that give the GPU work
  std::atomic<std::uint64_t> calls_ended_{0};
  std::atomic<bool> was_left_running_{false};
  LaunchCounter launch_counter_{driver_, policy_, accumulator_, warnings_};

  Subscription subscription_{*this};  // last, since calls may come at once
};

}  // namespace akin::detail::cupti
