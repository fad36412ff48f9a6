// Follows the program's calls to the driver, and has the launches counted that are due.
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

#include <akin/detail/gpu/counting.hpp>
#include <akin/detail/gpu/owners.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::cupti {

class Tracer final : public Listener {
 public:
  Tracer(const Driver& driver, Settings settings, Counters& counters)
      : driver_{driver}, settings_{std::move(settings)}, books_{settings_, counters} {}

  std::unique_ptr<Probe> attach() { return owners_.attach(); }

  /// Waits for the kernels that scopes have launched, and takes in their records.
  void flush() noexcept {
    if (is_closed_ || !has_begun_) return;
    guarded([&] {
      const std::uint64_t calls_before = calls_begun_;
      const bool is_quiet = calls_before == calls_ended_;
      const bool is_idle = wait_for_all();
      const Gate::Share no_pause_of_tracing = settle_all();
      // Force would lose the records of kernels that are still to end.
      const bool has_all = is_idle && is_quiet && calls_begun_ == calls_before;
      Subscription::flush(has_all);
      if (has_all && books_.stop_expecting_records()) on_lost_records();
    });
  }

  /// No call to CUDA follows, as is due in a forked child and at exit.
  void close() noexcept { is_closed_ = true; }

  void annotate(Origin& origin, std::string& status) const {
    devices_.annotate(origin);
    remarks_.append_to(status);
  }

 private:
  /// One call of the program to the driver, from its entry to its exit.
  struct Call {
    CUpti_CallbackId kind;
    Owner owner;
    const std::atomic<double>* delay;  // that can hold this call up
    double delay_before = *delay;
    Stopwatch stopwatch{};
    Gate::Share share{};
    Gate::Whole whole{};
    Gpu* copies_on = nullptr;
    bool has_announced_capture = false;
    std::optional<PausedTracing> paused_tracing{};
    std::optional<Owners::PausedProbes> paused_probes{};
    std::unique_ptr<CountingCall> counting{};
  };

  template <class Step>
  void guarded(Step step) noexcept {
    const InsideAkin inside;
    const KeepErrno keep_errno;
    try {
      step();
    } catch (const std::exception& error) {
      remarks_.add(error.what());
    }
  }

  void on_call(Role role, CUpti_CallbackId kind, const CUpti_CallbackData& data) noexcept override {
    if (ThreadState::here().is_inside_akin) return;
    const bool is_entry = data.callbackSite == CUPTI_API_ENTER;
    if (is_entry && open_call == nullptr && !is_closed_) {
      guarded([&] {
        if (gives_work(role)) ++calls_begun_;
        const auto awaited = role == Role::wait ? devices_.find(data.context) : nullptr;
        enter(open(kind, awaited != nullptr ? awaited->gpu.delay : counting_.delay), role, data);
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

  void on_record(const Record& record) noexcept override {
    if (!is_closed_ && !books_.add_record(record)) on_lost_records();
  }

  void on_lost_records() noexcept override {
    if (!is_closed_) remarks_.add("some launches are missing, as CUPTI didn't time them");
  }

  Call& open(CUpti_CallbackId kind, const std::atomic<double>& delay) {
    open_call = new Call{kind, owners_.of_this_thread(), &delay};
    return *open_call;
  }

  void enter(Call& call, Role role, const CUpti_CallbackData& data) {
    if (role == Role::wait || role == Role::end_capture) return;
    if (role == Role::end_context) return enter_end_of_context(call);
    const bool is_booked = gives_work(role) && call.owner.account && data.context != nullptr;
    const auto context =
        is_booked ? devices_.context_of(data.context) : devices_.find(data.context);
    call.share = counting_.admit(context != nullptr ? &context->gpu : nullptr);
    if (is_booked && !has_begun_ && !has_begun_.exchange(true)) arrange_exit();
    if (role == Role::launch || role == Role::graph_launch)
      return enter_launch(call, context, data);
    if (role == Role::hold_stream) return;
    if (role == Role::copy && context != nullptr) {
      call.copies_on = &context->gpu;
      ++call.copies_on->copies;
    }
    call.has_announced_capture = role == Role::begin_capture;
    if (call.has_announced_capture) ++counting_.captures;
    // A copy may be long, and needn't keep other GPUs from counting.
    call.share.unlock();
    if (is_booked) books_.note_launch(data.correlationId, call.owner.account, nullptr);
    // This lets those finish that are placing a marker, and haven't seen the capture.
    if (role == Role::begin_capture) static_cast<void>(counting_.gate.whole());
  }

  void enter_launch(Call& call, const std::shared_ptr<Context>& context,
                    const CUpti_CallbackData& data) {
    if (call.owner.is_ambiguous) {
      remarks_.add(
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
    const Need need = books_.note_launch(data.correlationId, call.owner.account, launch.function);
    if (need == Need::none || settings_.sets.empty() || !counting_.may_count(need, context->gpu))
      return;
    if (is_collective(data.symbolName)) return;
    call.paused_probes.emplace();
    call.counting = counting_.begin(call.share, context, data.correlationId, launch);
  }

  void leave_untraced(Call& call, CUcontext context) {
    remarks_.add("cooperative launches are missing, as tracing them under MPS can hang this GPU");
    call.share.unlock();
    call.whole = counting_.gate.whole();
    call.paused_tracing.emplace(driver_, context);
  }

  /// The end of a context takes its records and its open range with it.
  void enter_end_of_context(Call& call) {
    const auto contexts = devices_.contexts();
    for (const auto& context : contexts) static_cast<void>(counting_.admit(&context->gpu));
    call.whole = counting_.gate.whole();
    for (const auto& context : contexts) {
      if (call.whole) counting_.settle(context->gpu);
    }
    if (has_begun_) Subscription::flush(false);
  }

  void leave(Call& call, Role role, const CUpti_CallbackData& data) {
    const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
    std::atomic<int>& captures = counting_.captures;
    if (call.has_announced_capture && result != CUDA_SUCCESS) --captures;
    if (call.copies_on != nullptr) --call.copies_on->copies;
    if (role == Role::end_capture && has_ended_capture(result)) {
      // One that began before the subscription may have taken any launch since.
      if (captures == 0) books_.stop_expecting_records();
      if (captures > 0) --captures;
    }
    if (call.counting != nullptr) counting_.end(*call.counting, result == CUDA_SUCCESS);
    if (!call.owner.account) return;
    if (role == Role::launch && (result != CUDA_SUCCESS || captures > 0)) {
      books_.expect_no_record(data.correlationId);
    }
    const double seconds = call.stopwatch.seconds();
    const double delay = std::min(seconds, *call.delay - call.delay_before);
    if (delay > 0) call.owner.thread->note_delay(delay, counting_.delay);
    if (call.owner.is_own_scope) books_.add_host_time(call.owner.account, seconds - delay);
  }

  /// Returns a share of the gate.
  Gate::Share settle_all() {
    if (const Gate::Whole whole = counting_.gate.whole()) {
      for (const auto& context : devices_.contexts()) counting_.settle(context->gpu);
    }
    return counting_.gate.share();
  }

  /// Returns whether all work has ended. It has far more patience than a launch, but only once.
  bool wait_for_all() {
    std::list<Marker> markers;
    std::vector<std::shared_ptr<CountedLaunch>> counted;
    {
      const Gate::Share no_new_capture = counting_.gate.share();
      if (counting_.captures > 0) return false;
      for (const auto& context : devices_.contexts()) {
        markers.emplace_back(driver_, context);
        if (auto launch = context->gpu.counted_launch()) counted.push_back(std::move(launch));
      }
    }
    const double patience = settings_.patience_seconds * (was_left_running_ ? 1 : 15);
    const Stopwatch stopwatch;
    Progress worst = Progress::done;
    for (const Marker& marker : markers) {
      worst = std::max(worst, marker.wait(patience - stopwatch.seconds()));
    }
    // A marker that is a waiting thread may wake later than a newer one.
    for (const auto& launch : counted) {
      if (worst == Progress::done) worst = launch->end->wait(patience - stopwatch.seconds());
    }
    was_left_running_ = worst == Progress::running;
    if (worst == Progress::failed) remarks_.add(work_has_failed);
    if (worst == Progress::running) {
      remarks_.add(
          "a snapshot lacks the latest launches, as the GPU stayed busy; wait for it first, or "
          "raise AKIN_GPU_WAIT");
    }
    return worst == Progress::done;
  }

  /// CUDA has arranged its own end by the first launch, so this comes before it. A program whose
  /// kernels never end can still exit, unless it asks for a profile.
  void arrange_exit() {
    static Tracer* tracer = nullptr;
    tracer = this;
    std::atexit([] {
      if (!environment("AKIN_OUTPUT").empty()) tracer->flush();
      if (!tracer->is_closed_) tracer->guarded([] { Subscription::flush(false); });
      tracer->close();
    });
  }

  static inline thread_local Call* open_call = nullptr;  // calls within it are the driver's own

  Driver driver_;
  Settings settings_;
  Books books_;
  Owners owners_;
  Devices devices_{driver_};
  Remarks remarks_;
  std::atomic<bool> has_begun_{false};  // with the first launch in a scope
  std::atomic<bool> is_closed_{false};
  std::atomic<std::uint64_t> calls_begun_{0};  // that give the GPU work
  std::atomic<std::uint64_t> calls_ended_{0};
  std::atomic<bool> was_left_running_{false};
  Counting counting_{driver_, settings_, books_, remarks_};

  Subscription subscription_{*this};  // last, since calls may come at once
};

}  // namespace akin::detail::cupti
