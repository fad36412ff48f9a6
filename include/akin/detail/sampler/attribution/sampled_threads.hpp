// Keeps the set of sampled threads, and arms each of them with a source and a period.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include <akin/detail/sampler/sources/source.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::sampler {

/// The sources in order of preference. A thread gets the first one that accepts it.
using Sources = std::vector<std::unique_ptr<Source>>;

/// Streams are added and removed only on the program's threads, or once the program has several.
class SampledThreads {
 public:
  /// `refusal` receives the reason whenever a thread can't be sampled.
  SampledThreads(Sources sources, std::atomic<Refusal>& refusal, std::chrono::nanoseconds period)
      : sources_{std::move(sources)}, refusal_{refusal}, period_{period} {}

  /// Returns the streams, oldest first.
  [[nodiscard]] const std::vector<Stream*>& streams() const { return streams_; }

  [[nodiscard]] Stream* find(pid_t thread) const {
    for (Stream* stream : streams_) {
      if (stream->thread == thread) return stream;
    }
    return nullptr;
  }

  Stream& add_this_thread() {
    Stream* known = find(this_thread_id());
    Stream& stream = known != nullptr ? *known : add(this_thread_id(), threads_end_soon_);
    stream.has_scopes = true;
    stream.stack = this_thread_stack();
    stream.pace.head_start = 0;
    if (!stream.is_in_team()) stream.helps = false;
    if (stream.source != nullptr) stream.source->enter_thread(stream);
    check(stream);
    if (stream.is_refused && !std::exchange(has_complained_, true))
      log_line(fmt::format("a thread gets no samples: {}", refusal_.load()));
    return stream;
  }

  void remove_this_thread(Stream& stream) {
    threads_end_soon_ = stream.is_new;
    if (stream.source != nullptr) stream.source->leave_thread(stream);
    remove(stream);
  }

  /// Treats new threads as short-lived. A forked child may be one of many that end soon.
  void expect_short_life() { threads_end_soon_ = true; }

  /// Starts to sample a thread. One that may end soon `samples_early`: it has a shorter period
  /// until its first round.
  Stream& add(pid_t thread, bool samples_early) {
    Stream* stream = Stream::first;
    while (stream != nullptr && stream->thread != 0) stream = stream->next;
    if (stream == nullptr) {
      stream = new Stream;
      stream->next = Stream::first;
      Stream::first = stream;
    }
    streams_.push_back(stream);
    stream->thread = thread;
    stream->note_cpu_time();
    stream->is_new = true;
    stream->samples_early = samples_early;
    arm(*stream);
    return *stream;
  }

  void remove(Stream& stream) {
    streams_.erase(std::find(streams_.begin(), streams_.end(), &stream));
    for (Stream* other : streams_) {
      if (other->leader == &stream) other->leader = nullptr;
      if (other->group_root == &stream) other->group_root = nullptr;
    }
    disarm(stream);
    stream.reset();
  }

  void check_sources() {
    for (Stream* stream : streams_) check(*stream);
  }

  /// Gives the usual period to the threads that have lived through their first round.
  void end_first_round() {
    for (Stream* stream : streams_) {
      stream->is_new = false;
      if (std::exchange(stream->samples_early, false)) arm(*stream);
    }
  }

  /// Sets the usual period. Samples are taken `factor` times less often, and each counts for that
  /// much more.
  void set_period(std::chrono::nanoseconds period, long factor = 1) {
    usual_period_ = period;
    period_ = factor * period;
    for (Stream* stream : streams_) arm(*stream);
  }

  void disarm_all() {
    for (Stream* stream : streams_) disarm(*stream);
  }

 private:
  /// Starts a thread's sampling or changes its period. If no source accepts the thread, only its
  /// own samples are lost. A thread that is already armed keeps its source, and also its period if
  /// the new one is refused.
  void arm(Stream& stream) {
    if (stream.is_refused) return;
    Refusal refusal = nullptr;
    for (const auto& source : sources_) {
      if (stream.source != nullptr && stream.source != source.get()) continue;
      const Refusal own = arm_with(*source, stream);
      if (own == nullptr || stream.source != nullptr) return;
      if (refusal == nullptr) refusal = own;
    }
    const bool has_ended = cpu_seconds(cpu_clock_of(stream.thread)) == 0;
    if (!has_ended) refuse(stream, refusal);
  }

  Refusal arm_with(Source& source, Stream& stream) {
    const std::chrono::nanoseconds shortest = source.shortest_period();
    const bool is_drawn = stream.samples_early && shortest.count() == 0;
    constexpr double least = StreamPace::least_part;
    const double part = stream.samples_early ? least + (1 - least) * random_.fraction() : 1;
    const auto period = std::chrono::ceil<std::chrono::nanoseconds>(part * period_);
    const bool is_once = part < StreamPace::least_lasting_part;
    if (const Refusal refusal = source.arm(stream, period, is_once)) return refusal;
    stream.source = &source;
    stream.pace = {std::max(period, shortest), std::max(usual_period_, shortest),
                   is_drawn ? period_ : std::chrono::nanoseconds{}};
    stream.recent.clear();
    return nullptr;
  }

  static void disarm(Stream& stream) {
    if (Source* source = std::exchange(stream.source, nullptr)) source->disarm(stream);
  }

  void check(Stream& stream) {
    if (stream.source == nullptr) return;
    if (const Refusal refusal = stream.source->check(stream)) refuse(stream, refusal);
  }

  void refuse(Stream& stream, Refusal refusal) {
    disarm(stream);
    stream.is_refused = true;
    refusal_ = refusal;
  }

  Sources sources_;
  std::atomic<Refusal>& refusal_;
  std::chrono::nanoseconds period_;
  std::chrono::nanoseconds usual_period_ = period_;
  std::vector<Stream*> streams_;
  Random random_;
  bool threads_end_soon_ = false;
  bool has_complained_ = false;
};

}  // namespace akin::detail::sampler
