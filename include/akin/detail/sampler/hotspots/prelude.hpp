// Records the part of a run before its first scope, when the sampler has yet to start.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include <akin/detail/sampler/sources/address_ring.hpp>
#include <akin/detail/system/cpu_time.hpp>
#include <akin/detail/system/futex.hpp>

namespace akin::detail::sampler {

/// A forked child has a prelude of its own. Any of the program's threads may call this class.
class Prelude {
 public:
  struct Record {
    double seconds = 0;  // in user mode
    /// Whether this is a child that was forked within a scope, whose time the prelude then is.
    bool is_in_scope = false;
    own::Map<Address, double> samples;  // as `AddressRing` gives them
  };

  void set_sampling(bool is_on) {
    const std::lock_guard guard{lock_};
    if (is_on && !record_) return ring_.open();
    ring_.close();
  }

  void reset() {
    const std::lock_guard guard{lock_};
    start_ = {getpid(), CpuTime::of_process(), CpuTime::of_thread(getpid()), {}};
    ring_.take_samples();
    if (record_) record_ = Record{};
  }

  void end() {
    const std::lock_guard guard{lock_};
    if (record_) return;
    record_ = {seconds_so_far(), is_in_scope_, ring_.take_samples()};
    ring_.close();
  }

  /// Ends the prelude, and hands its record over.
  Record take() {
    end();
    const std::lock_guard guard{lock_};
    return std::exchange(*record_, {});
  }

  /// A thread of the parent may have been changing the members, so they are not destroyed.
  void begin_in_child(bool is_in_scope) noexcept {
    new (&lock_) BackgroundLock;
    new (&record_) std::optional<Record>;
    is_in_scope_ = is_in_scope;
  }

 private:
  /// The clocks at the last reset.
  struct Start {
    pid_t process = 0;
    CpuTime of_all;
    CpuTime of_main_thread;
    Stopwatch stopwatch;
  };

  /// Threads that run side by side count as one, since they may be an OpenMP team.
  [[nodiscard]] double seconds_so_far() const {
    // A forked child's clocks start at zero.
    const Start start = start_.process == getpid() ? start_ : Start{};
    const double of_all = (CpuTime::of_process() - start.of_all).user_seconds();
    const double of_main_thread =
        (CpuTime::of_thread(getpid()) - start.of_main_thread).user_seconds();
    return std::max(of_main_thread, std::min(of_all, start_.stopwatch.seconds()));
  }

  BackgroundLock lock_;
  AddressRing ring_;
  Start start_;
  bool is_in_scope_ = false;
  std::optional<Record> record_;  // set once the prelude has ended
};

}  // namespace akin::detail::sampler
