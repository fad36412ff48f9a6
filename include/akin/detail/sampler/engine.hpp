// Runs the sampler's background thread, which moves samples from the rings to the analysis.
//
// The thread works in rounds. In each round it drains every ring, walks the calls that were
// captured and updates the set of sampled threads. Then it sleeps until the next round.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/sampler/attribution/attribution.hpp>
#include <akin/detail/sampler/attribution/thread_finder.hpp>
#include <akin/detail/sampler/hotspots/site_recorder.hpp>
#include <akin/detail/sampler/sources/pace.hpp>
#include <akin/detail/system/background_thread.hpp>

namespace akin::detail::sampler {

/// An engine is never destroyed, since its thread may outlive static destructors.
class Engine {
 public:
  Engine(Sources sources, std::atomic<Refusal>& refusal, const SampleCounters& counters, Pace pace,
         const Prelude::Record& prelude)
      : threads_{std::move(sources), refusal, pace.period()},
        finder_{threads_, counters.doubtful},
        analyser_{counters},
        usual_pace_{pace} {
    analyser_.set_pace(pace, false);
    const QuietFloatingPoint quiet;
    sites_.add_prelude(prelude);
  }

  void expect_short_life() { threads_.expect_short_life(); }

  Stream& add_this_thread() {
    const std::lock_guard guard{lock_};
    throw_if_failed();
    const bool is_first = !has_thread_;
    if (is_first) thread_.start();
    has_thread_ = true;
    // The time until now had no scopes, and the new thread's will.
    if (is_first) end_interval();
    sites_.clock().note_scope();
    Stream& stream = threads_.add_this_thread();
    if (is_first) finder_.update();
    return stream;
  }

  void remove_this_thread(Stream& stream) noexcept {
    const std::lock_guard guard{lock_};
    attempt([&] { drain(stream); });
    attempt([&] { finder_.remove_this_thread(stream); });
  }

  /// Tells the engine that the calling thread is beginning a kernel's first call. Takes no lock.
  void note_new_kernel() noexcept {
    if (!wants_new_kernels_.exchange(false)) return;
    has_new_kernel_ = true;
    analyser_.engine_handle().wake_event.notify();
  }

  void flush() {
    const std::lock_guard guard{lock_};
    catch_up_on_caller();
  }

  /// Drains the rings without running a whole round, so that the timing of the rounds is unchanged.
  void flush_for_checkpoint() noexcept {
    const std::lock_guard guard{lock_};
    if (failure_ != nullptr) return;
    attempt([&] {
      drain_all();
      end_interval();
    });
  }

  /// Says whether the calling thread's samples from now on show akin's work and not the program's.
  void set_works_for_akin(bool is_on) noexcept {
    const std::lock_guard guard{lock_};
    mark_own_work(is_on);
  }

  /// Returns what `use(recorder)` does. It must not use the program's heap.
  template <class Use>
  auto with_sites(Use use) {
    const std::lock_guard guard{lock_};
    const QuietFloatingPoint quiet;
    return use(sites_);
  }

  /// Switches to the higher sampling rate of `measure`, or back to the usual rate.
  void focus(bool measuring) {
    const std::lock_guard guard{lock_};
    catch_up_on_caller();
    pace_ = measuring ? Pace{std::max(usual_pace_.rate, Pace::measuring_rate)} : usual_pace_;
    slowed_by_ = pause_factor_ = 1;
    threads_.set_period(pace_.period());
    analyser_.set_pace(pace_, measuring);
    sites_.set_measuring(measuring);
    // Wake the thread, as the rings would overflow during the rest of a long sleep.
    analyser_.engine_handle().wake_event.notify();
  }

 private:
  /// The body of the background thread. It ends with the last thread that has scopes, so that it
  /// never keeps the process alive.
  static void run(void* erased) {
    Engine& engine = *static_cast<Engine*>(erased);
    std::unique_lock guard{engine.lock_};
    engine.own_clock_.emplace();
    while (engine.is_needed()) {
      engine.pause(guard);
      engine.attempt([&] { engine.thread_.follow_program_ids(); });
      engine.catch_up();
    }
    engine.analyser_.engine_handle().state = EngineHandle::State::absent;
    engine.own_clock_.reset();
    engine.has_thread_ = false;
  }

  /// Sleeps until the next round, waking up to walk held calls and to poll helper threads.
  void pause(std::unique_lock<BackgroundLock>& guard) {
    EngineHandle& engine_handle = analyser_.engine_handle();
    engine_handle.state = EngineHandle::State::idle;
    const WakeEvent::Time start = std::chrono::steady_clock::now();
    const auto end = [&] { return start + pause_factor_ * pace_.between_drains(); };
    while (!has_new_kernel_ && std::chrono::steady_clock::now() < end()) {
      const WakeEvent::Time deadline = std::min<WakeEvent::Time>(end(), finder_.next_poll());
      guard.unlock();
      BackgroundThread::sleep(engine_handle.wake_event, deadline);
      guard.lock();
      attempt([&] { analyser_.serve_holds(); });
      attempt([&] { finder_.poll_if_due(); });
    }
  }

  [[nodiscard]] bool is_needed() const {
    const auto& streams = threads_.streams();
    return failure_ == nullptr && std::any_of(streams.begin(), streams.end(),
                                              [](const Stream* one) { return one->has_scopes; });
  }

  /// Runs one round. After a failure, all sampling stops.
  void catch_up() noexcept {
    if (failure_ != nullptr) return;
    std::atomic<EngineHandle::State>& state = analyser_.engine_handle().state;
    const EngineHandle::State before = state.exchange(EngineHandle::State::busy);
    attempt([&] {
      analyser_.serve_holds();
      threads_.check_sources();
      analyser_.code_map().refresh();
      drain_all();
      analyser_.follow_calls();
      apply_throttle();
      threads_.end_first_round();
      finder_.update();
      end_interval();
    });
    state = before;
    if (failure_ != nullptr) attempt([&] { threads_.disarm_all(); });
  }

  /// Runs a round on one of the program's threads, without counting it as the program's time.
  void catch_up_on_caller() {
    mark_own_work(true);
    catch_up();
    mark_own_work(false);
    throw_if_failed();
  }

  void mark_own_work(bool is_on) noexcept {
    Stream* stream = threads_.find(this_thread_id());
    if (stream == nullptr || failure_ != nullptr) return;
    if (is_on) {
      stream->works_for_akin_since = stream->ring.head();
    } else {
      attempt([&] { drain(*stream); });
      stream->works_for_akin_since.reset();
    }
  }

  /// Tells the run's clock what has happened since the last call.
  void end_interval() {
    const QuietFloatingPoint quiet;
    const auto& streams = threads_.streams();
    const auto is_in_scope = [](const Stream* one) { return one->bypass.running != nullptr; };
    if (own_clock_) sites_.clock().leave_out(own_clock_->lap());
    sites_.clock().end_interval(std::any_of(streams.begin(), streams.end(), is_in_scope),
                                finder_.take_unrelated_seconds());
  }

  void apply_throttle() {
    const QuietFloatingPoint quiet;
    Throttle& throttle = analyser_.throttle();
    if (has_new_kernel_.exchange(false)) throttle.note_new_kernel();
    if (!pace_.may_slow_down) return;
    const Throttle::Factors factors = throttle.factors(threads_.streams().size());
    wants_new_kernels_ = throttle.wants_new_kernels();
    pause_factor_ = factors.between_drains;
    if (std::exchange(slowed_by_, factors.period) != factors.period)
      threads_.set_period(pace_.period(), factors.period);
  }

  /// Drains the threads that have scopes first, since their samples show which code a kernel runs.
  void drain_all() {
    for (const bool has_scopes : {true, false}) {
      for (Stream* stream : threads_.streams()) {
        if (stream->has_scopes != has_scopes) continue;
        drain(*stream);
        // `PairCheck` needs a thread's newest sample, which may have arrived during the drain.
        if (stream->ring.unread_samples() > 0) drain(*stream);
      }
    }
  }

  void drain(Stream& stream) {
    if (stream.is_refused) {
      const RunningKernels now = stream.running_kernels();
      analyser_.note_refusal(now.own != nullptr ? now.own : now.team);
    }
    const QuietFloatingPoint quiet;
    const pid_t reader = this_thread_id();
    stream.drain([&](const RunningKernels& then, std::uint64_t position, const Sample& sample,
                     const Sample* previous) {
      const bool in_runtime = finder_.runtime().holds(sample.ip);
      stream.seen_in_runtime = stream.seen_in_runtime || in_runtime;
      stream.samples_in_runtime = in_runtime ? stream.samples_in_runtime + 1 : 0;
      const auto [owner, is_of_helper] = attribution_.owner_of(stream, then, sample, in_runtime);
      std::optional<WalkScores> walk;
      const Analyser::SampleContext seen{reader,     position,     sample, previous,
                                         in_runtime, is_of_helper, &walk};
      const bool shows_work = owner != nullptr && analyser_.add(*owner, stream, seen);
      sites_.add(owner, then.client, stream, seen, walk);
      return shows_work;
    });
  }

  /// Runs `step`, and keeps the first exception for a later call that can report it to the
  /// collector.
  template <class Step>
  void attempt(Step step) noexcept {
    try {
      step();
    } catch (...) {
      if (failure_ == nullptr) failure_ = std::current_exception();
    }
  }

  void throw_if_failed() const {
    if (failure_ != nullptr) std::rethrow_exception(failure_);
  }

  BackgroundLock lock_;
  BackgroundThread thread_{sampler_thread_name, run, this};
  SampledThreads threads_;
  ThreadFinder finder_;
  Attribution attribution_;
  Analyser analyser_;
  SiteRecorder sites_{analyser_};
  std::optional<ThreadClock> own_clock_;  // of the background thread, while that runs
  Pace usual_pace_;
  Pace pace_ = usual_pace_;
  long slowed_by_ = 1;
  long pause_factor_ = 1;
  std::atomic<bool> wants_new_kernels_{false};  // whether a new kernel should end the sleep
  std::atomic<bool> has_new_kernel_{false};
  bool has_thread_ = false;
  std::exception_ptr failure_;
};

}  // namespace akin::detail::sampler
