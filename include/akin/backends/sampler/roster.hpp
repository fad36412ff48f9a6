// Which threads are sampled: those with scopes, and OpenMP's workers.
#pragma once

#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include <akin/backends/census.hpp>
#include <akin/backends/random.hpp>
#include <akin/backends/sampler/source.hpp>
#include <akin/collect/log.hpp>

namespace akin::detail::sampler {

class Roster {
 public:
  Roster(std::unique_ptr<Source> source, std::chrono::nanoseconds period)
      : source_{std::move(source)}, period_{period} {}

  /// Oldest first.
  [[nodiscard]] const std::vector<Stream*>& streams() const { return streams_; }
  [[nodiscard]] const OpenMpRuntime& runtime() const { return census_.runtime(); }
  void check_source() { source_->check(); }

  [[gnu::cold]] Stream& add_this_thread() {
    Stream* known = find(this_thread_id());
    Stream& stream = known != nullptr ? *known : take_stream(this_thread_id());
    stream.has_scopes = true;
    stream.stack = this_thread_stack();
    source_->enter_thread(stream);
    if (known != nullptr) return stream;
    stream.is_young = true;
    stream.is_hurried = threads_die_young_;
    arm(stream);
    return stream;
  }

  void remove_this_thread(Stream& stream) {
    threads_die_young_ = stream.is_young;
    source_->leave_thread(stream);
    remove(stream);
  }

  /// Called after each round of draining.
  void age_threads() {
    for (Stream* stream : streams_) {
      stream->is_young = false;
      if (std::exchange(stream->is_hurried, false)) arm(*stream);
    }
  }

  /// With a `factor`, samples are that much rarer, and each counts for more.
  void set_period(std::chrono::nanoseconds period, long factor = 1) {
    usual_period_ = period;
    period_ = factor * period;
    for (Stream* stream : streams_) arm(*stream);
  }

  void disarm_all() {
    for (Stream* stream : streams_) source_->disarm(*stream);
  }

  /// Arms the workers that are new, drops those that are gone, and finds each one's leader.
  void follow_workers() {
    if (census_.may_be_outdated()) take_census();
    for (Stream* stream : streams_) {
      if (!stream->worker_argument) continue;
      Stream* leader = leader_of(*stream);
      if (leader == stream->leader) continue;
      stream->leader = leader;
      if (leader != nullptr) leader->lead();
    }
  }

 private:
  [[nodiscard]] Stream* find(pid_t thread) const {
    for (Stream* stream : streams_) {
      if (stream->thread == thread) return stream;
    }
    return nullptr;
  }

  Stream& take_stream(pid_t thread) {
    Stream* stream = Stream::first;
    while (stream != nullptr && stream->thread != 0) stream = stream->next;
    if (stream == nullptr) {
      stream = new Stream;
      stream->next = Stream::first;
      Stream::first = stream;
    }
    stream->thread = thread;
    stream->note_cpu_time();
    streams_.push_back(stream);
    return *stream;
  }

  /// The first sample comes after a whole period, which a thread per task may never reach. Such
  /// threads start with shorter periods, drawn by chance so that all their phases are met.
  std::chrono::nanoseconds period_for(const Stream& stream) {
    constexpr long steps = 1000;
    constexpr long fewest_steps = steps / 16;
    if (!stream.is_hurried) return period_;
    return period_ * (fewest_steps + static_cast<long>(random_.below(steps - fewest_steps))) /
           steps;
  }

  /// A thread that can't be armed costs only its own samples.
  [[gnu::cold]] void arm(Stream& stream) {
    try {
      const std::chrono::nanoseconds period = period_for(stream);
      stream.period = std::max(period, source_->shortest_period());
      stream.weight =
          std::max(stream.period / std::max(usual_period_, source_->shortest_period()), 1.0);
      stream.previous.reset();
      source_->arm(stream, period);
    } catch (const Error& error) {
      if (!contains(list_threads(), stream.thread) || std::exchange(has_complained_, true)) return;
      log_line(fmt::format("some threads get no samples: {}", error.what()));
    }
  }

  [[gnu::cold]] void remove(Stream& stream) {
    streams_.erase(std::find(streams_.begin(), streams_.end(), &stream));
    for (Stream* other : streams_) {
      if (other->leader == &stream) other->leader = nullptr;
    }
    source_->disarm(stream);
    stream.vacate();
  }

  [[gnu::cold]] void take_census() {
    const std::vector<Worker> workers = census_.take();
    for (Stream* stream : std::vector<Stream*>{streams_}) {
      if (!stream->has_scopes && census_.has_ended(stream->thread)) remove(*stream);
    }
    for (const Worker& worker : workers) {
      Stream* known = find(worker.thread);
      Stream& stream = known != nullptr ? *known : take_stream(worker.thread);
      stream.worker_argument = worker.argument;
      if (known == nullptr) arm(stream);
    }
  }

  /// LLVM's runtime doesn't say, so there it is the oldest thread that was seen to use OpenMP.
  [[nodiscard]] Stream* leader_of(const Stream& worker) const {
    Stream* oldest = nullptr;
    for (Stream* other : streams_) {
      if (other->worker_argument) continue;
      if (runtime().argument_names_leader()) {
        if (other->stack.holds(*worker.worker_argument)) return other;
      } else if (other->seen_in_runtime) {
        return other;
      } else if (oldest == nullptr) {
        oldest = other;
      }
    }
    return oldest;
  }

  std::unique_ptr<Source> source_;
  std::chrono::nanoseconds period_;
  std::chrono::nanoseconds usual_period_ = period_;
  std::vector<Stream*> streams_;
  Census census_;
  Random random_;
  bool threads_die_young_ = false;
  bool has_complained_ = false;
};

}  // namespace akin::detail::sampler
