// Records the part of a run before its first scope, when the sampler has yet to start.
#pragma once

#include <unistd.h>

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
    double seconds = 0;  // in user mode, on all threads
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
    start_ = CpuTime::of_process();
    process_of_start_ = getpid();
    ring_.take_samples();
    if (record_) record_.emplace();
  }

  void end() {
    const std::lock_guard guard{lock_};
    if (record_) return;
    // A forked child's clock starts at zero.
    const CpuTime time =
        CpuTime::of_process() - (process_of_start_ == getpid() ? start_ : CpuTime{});
    record_ = {time.user_seconds(), is_in_scope_, ring_.take_samples()};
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
  BackgroundLock lock_;
  AddressRing ring_;
  CpuTime start_;
  pid_t process_of_start_ = 0;
  bool is_in_scope_ = false;
  std::optional<Record> record_;  // set once the prelude has ended
};

}  // namespace akin::detail::sampler
