// Moves samples from the rings to the analysis, on a thread of its own.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>
#include <utility>

#include <akin/detail/sampler/analyser.hpp>
#include <akin/detail/sampler/attribution/attribution.hpp>
#include <akin/detail/sampler/attribution/crowd.hpp>
#include <akin/detail/sampler/sources/pace.hpp>
#include <akin/detail/system/background_thread.hpp>

namespace akin::detail::sampler {

/// Never destroyed: its thread may outlive static destructors.
class Engine {
 public:
  Engine(Sources sources, std::atomic<Refusal>& refusal, const SampleCounters& counters, Pace pace)
      : roster_{std::move(sources), refusal, pace.period()},
        crowd_{roster_, counters.doubtful},
        analyser_{counters},
        usual_pace_{pace} {
    analyser_.set_pace(pace, false);
  }

  void expect_short_life() { roster_.expect_short_life(); }

  Stream& add_this_thread() {
    const std::lock_guard guard{lock_};
    throw_if_failed();
    const bool is_first = !has_thread_;
    if (is_first) thread_.start();
    has_thread_ = true;
    Stream& stream = roster_.add_this_thread();
    if (is_first) crowd_.update();
    return stream;
  }

  void remove_this_thread(Stream& stream) noexcept {
    const std::lock_guard guard{lock_};
    attempt([&] { drain(stream); });
    attempt([&] { crowd_.remove_this_thread(stream); });
  }

  /// For the thread that begins a kernel's first call. It takes no lock.
  void note_new_kernel() noexcept {
    if (!wants_news_.exchange(false)) return;
    has_news_ = true;
    analyser_.listener().bell.ring();
  }

  void flush() {
    const std::lock_guard guard{lock_};
    catch_up();
    throw_if_failed();
  }

  /// Only empties the rings, so as not to change the rhythm of the rounds.
  void hand_in() noexcept {
    const std::lock_guard guard{lock_};
    if (failure_ == nullptr) attempt([&] { drain_all(); });
  }

  void focus(bool measuring) {
    const std::lock_guard guard{lock_};
    catch_up();
    throw_if_failed();
    pace_ = measuring ? Pace{std::max(usual_pace_.rate, Pace::measuring_rate)} : usual_pace_;
    slowed_by_ = pause_factor_ = 1;
    roster_.set_period(pace_.period());
    analyser_.set_pace(pace_, measuring);
    analyser_.listener().bell.ring();  // the rings would overflow in what is left of a long pause
  }

 private:
  /// Ends with the last thread that has scopes, so that it never keeps the process alive.
  static void run(void* erased) {
    Engine& engine = *static_cast<Engine*>(erased);
    std::unique_lock guard{engine.lock_};
    while (engine.is_needed()) {
      engine.pause(guard);
      engine.attempt([&] { engine.thread_.follow_host_ids(); });
      engine.catch_up();
    }
    engine.analyser_.listener().state = Listener::State::absent;
    engine.has_thread_ = false;
  }

  /// Waits for the next round, and meanwhile walks the calls that are held.
  void pause(std::unique_lock<BackgroundLock>& guard) {
    Listener& listener = analyser_.listener();
    listener.state = Listener::State::listening;
    const Doorbell::Time start = std::chrono::steady_clock::now();
    const auto end = [&] { return start + pause_factor_ * pace_.between_drains(); };
    while (!has_news_ && std::chrono::steady_clock::now() < end()) {
      const Doorbell::Time deadline = std::min<Doorbell::Time>(end(), crowd_.next_look());
      guard.unlock();
      listener.bell.wait_until(deadline);
      guard.lock();
      attempt([&] { analyser_.serve_holds(); });
      attempt([&] { crowd_.look_if_due(); });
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
      roster_.check_sources();
      drain_all();
      analyser_.follow_calls();
      throttle();
      roster_.age_threads();
      crowd_.update();
    });
    state = before;
    if (failure_ != nullptr) attempt([&] { roster_.disarm_all(); });
  }

  void throttle() {
    const QuietFloatingPoint quiet;
    Throttle& knowledge = analyser_.throttle();
    if (has_news_.exchange(false)) knowledge.note_new_kernel();
    if (!pace_.may_slow_down) return;
    const Throttle::Factors factors = knowledge.factors(roster_.streams().size());
    wants_news_ = knowledge.wants_news_of_kernels();
    pause_factor_ = factors.between_drains;
    if (std::exchange(slowed_by_, factors.period) != factors.period)
      roster_.set_period(pace_.period(), factors.period);
  }

  /// The threads in scopes come first, as their samples show which code a kernel runs.
  void drain_all() {
    for (const bool has_scopes : {true, false}) {
      for (Stream* stream : roster_.streams()) {
        if (stream->has_scopes != has_scopes) continue;
        drain(*stream);
        // The check of pairs needs a thread's newest sample, which may have come meanwhile.
        if (stream->ring.unread_samples() > 0) drain(*stream);
      }
    }
  }

  void drain(Stream& stream) {
    if (stream.is_refused) {
      const Surroundings now = stream.surroundings();
      analyser_.note_refusal(now.own != nullptr ? now.own : now.team);
    }
    const QuietFloatingPoint quiet;
    const pid_t reader = this_thread_id();
    stream.drain([&](const Surroundings& then, std::uint64_t position, const Sample& sample,
                     const Sample* previous) {
      const bool in_runtime = crowd_.runtime().holds(sample.ip);
      stream.seen_in_runtime = stream.seen_in_runtime || in_runtime;
      stream.samples_in_runtime = in_runtime ? stream.samples_in_runtime + 1 : 0;
      const auto [owner, is_of_helper] = attribution_.owner_of(stream, then, sample, in_runtime);
      return owner != nullptr &&
             analyser_.add(*owner, stream,
                           {reader, position, sample, previous, in_runtime, is_of_helper});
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

  BackgroundLock lock_;
  BackgroundThread thread_{sampler_thread_name, run, this};
  Roster roster_;
  Crowd crowd_;
  Attribution attribution_;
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
