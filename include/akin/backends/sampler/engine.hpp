// Moves samples from the rings to the analysis, on a thread of its own.
#pragma once

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include <akin/backends/quiet_thread.hpp>
#include <akin/backends/sampler/analyser.hpp>
#include <akin/backends/sampler/pace.hpp>
#include <akin/backends/sampler/roster.hpp>
#include <akin/collect/reentry.hpp>

namespace akin::detail::sampler {

/// Never destroyed: its thread may outlive static destructors.
class Engine {
 public:
  Engine(std::unique_ptr<Source> source, const SampleCounters& counters, Pace pace)
      : roster_{std::move(source), pace.period()}, analyser_{counters}, usual_pace_{pace} {
    analyser_.set_pace(pace, false);
  }

  Stream& add_this_thread() {
    const std::lock_guard<std::mutex> guard{lock_};
    throw_if_failed();
    const bool is_first = !has_thread_;
    if (is_first) start_thread();
    Stream& stream = roster_.add_this_thread();
    if (is_first) roster_.follow_workers();
    return stream;
  }

  void remove_this_thread(Stream& stream) noexcept {
    const std::lock_guard<std::mutex> guard{lock_};
    attempt([&] { drain(stream); });
    attempt([&] { roster_.remove_this_thread(stream); });
  }

  /// For the thread that begins a kernel's first call. It takes no lock.
  void note_new_kernel() noexcept {
    if (!wants_news_.exchange(false)) return;
    has_news_ = true;
    analyser_.listener().bell.ring();
  }

  void flush() {
    const std::lock_guard<std::mutex> guard{lock_};
    catch_up();
    throw_if_failed();
  }

  void focus(bool measuring) {
    const std::lock_guard<std::mutex> guard{lock_};
    catch_up();
    throw_if_failed();
    pace_ = measuring ? Pace{std::max(usual_pace_.rate, Pace::measuring_rate)} : usual_pace_;
    slowed_by_ = pause_factor_ = 1;
    roster_.set_period(pace_.period());
    analyser_.set_pace(pace_, measuring);
    analyser_.listener().bell.ring();  // the rings would overflow in what is left of a long pause
  }

 private:
  void start_thread() {
    pthread_t thread{};
    const int error = create_quiet_thread(thread, run, this);
    if (error != 0) fail("its thread can't start: {}", std::strerror(error));
    pthread_detach(thread);
    has_thread_ = true;
  }

  /// Ends with the last thread that has scopes, so that it never keeps the process alive.
  static void* run(void* erased) {
    const InsideAkin inside;
    pthread_setname_np(pthread_self(), "akin-sampler");
    Engine& engine = *static_cast<Engine*>(erased);
    std::unique_lock<std::mutex> guard{engine.lock_};
    while (engine.is_needed()) {
      engine.pause(guard);
      engine.catch_up();
    }
    engine.analyser_.listener().state = Listener::State::absent;
    engine.has_thread_ = false;
    return nullptr;
  }

  /// Waits for the next round, and meanwhile walks the calls that are held.
  void pause(std::unique_lock<std::mutex>& guard) {
    Listener& listener = analyser_.listener();
    listener.state = Listener::State::listening;
    const Doorbell::Time start = std::chrono::steady_clock::now();
    const auto end = [&] { return start + pause_factor_ * pace_.between_drains(); };
    while (!has_news_ && std::chrono::steady_clock::now() < end()) {
      const Doorbell::Time deadline = end();
      guard.unlock();
      listener.bell.wait_until(deadline);
      guard.lock();
      attempt([&] { analyser_.serve_holds(); });
    }
  }

  [[nodiscard]] bool is_needed() const {
    const auto& streams = roster_.streams();
    return failure_ == nullptr && std::any_of(streams.begin(), streams.end(),
                                              [](const Stream* one) { return one->has_scopes; });
  }

  void catch_up() noexcept {
    if (failure_ != nullptr) return;
    std::atomic<Listener::State>& state = analyser_.listener().state;
    const Listener::State before = state.exchange(Listener::State::busy);
    attempt([&] {
      analyser_.serve_holds();
      roster_.check_source();
      for (Stream* stream : roster_.streams()) {
        drain(*stream);
        // The check of pairs needs a thread's newest sample, which may have come meanwhile.
        if (stream->ring.unread_samples() > 0) drain(*stream);
      }
      analyser_.follow_calls();
      throttle();
      roster_.age_threads();
      roster_.follow_workers();
    });
    state = before;
    if (failure_ != nullptr) attempt([&] { roster_.disarm_all(); });
  }

  void throttle() {
    const QuietFloatingPoint quiet;
    Throttle& throttle = analyser_.throttle();
    if (has_news_.exchange(false)) throttle.note_new_kernel();
    if (!pace_.may_slow_down) return;
    const Throttle::Factors factors = throttle.factors(roster_.streams().size());
    wants_news_ = throttle.wants_news_of_kernels();
    pause_factor_ = factors.between_drains;
    if (std::exchange(slowed_by_, factors.period) != factors.period)
      roster_.set_period(pace_.period(), factors.period);
  }

  void drain(Stream& stream) {
    const QuietFloatingPoint quiet;
    const pid_t reader = this_thread_id();
    stream.drain([&](Ledger& ledger, const Sample& sample, const Sample* previous) {
      const bool in_runtime = roster_.runtime().holds(sample.ip);
      stream.seen_in_runtime = stream.seen_in_runtime || in_runtime;
      return analyser_.add(ledger, stream, {reader, sample, previous, in_runtime});
    });
  }

  /// Keeps the first failure for a call that can report it to the collector.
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

  std::mutex lock_;
  Roster roster_;
  Analyser analyser_;
  Pace usual_pace_;
  Pace pace_ = usual_pace_;
  long slowed_by_ = 1;
  long pause_factor_ = 1;
  std::atomic<bool> wants_news_{false};  // of a new kernel
  std::atomic<bool> has_news_{false};
  bool has_thread_ = false;
  std::exception_ptr failure_;
};

}  // namespace akin::detail::sampler
