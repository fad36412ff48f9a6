// Gives each thread of this process a timer, a ring and a signal stack.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <optional>
#include <utility>

#include <akin/detail/sampler/sources/thread_timer.hpp>
#include <akin/detail/system/call_trial.hpp>
#include <akin/detail/system/stack_mapping.hpp>

#include "connection.hpp"

namespace akin::preload {

/// Nothing tells it of a thread's end. It looks for threads that have ended whenever it adds one,
/// and reuses their rings and stacks. All but `restart` need an open connection.
class TimedThreads {
 public:
  constexpr explicit TimedThreads(const Connection& connection) : connection_{connection} {}

  /// Forgets all threads, at the start of a process or in a forked child. The child keeps its
  /// parent's signal stacks, and its one thread may be running on one of them.
  void restart() {
    const void* in_use = signal_stack().ss_sp;
    for (std::size_t i = 0; i < count_; ++i) {
      Thread& thread = threads_[i];
      thread = {{nullptr, 0, thread.target.stack}};
      if (in_use != nullptr && thread.target.stack == in_use)
        std::swap(thread.target.stack, threads_[0].target.stack);
    }
    is_locked_ = false;
    if (stack_size_ != 0) return;
    // Under a limit on address space, large stacks would take what the program needs.
    rlimit space{};
    getrlimit(RLIMIT_AS, &space);
    stack_size_ = space.rlim_cur == RLIM_INFINITY ? SignalTarget{}.stack_size : small_stack_size;
  }

  /// Starts to sample the calling thread, and gives it a signal stack.
  void enter() {
    if (Thread* thread = pause()) resume(*thread);
  }

  /// Does the work of `sigaltstack`, and returns its error or zero. The program doesn't see akin's
  /// stack, which it might unmap, and no sample arrives on a stack of the program's that is too
  /// small.
  int change_signal_stack(const stack_t* next, stack_t* former) {
    Thread* thread = pause();
    const int error = syscall(SYS_sigaltstack, next, former) == 0 ? 0 : errno;
    if (thread == nullptr) return error;
    if (error == 0 && former != nullptr && former->ss_sp == thread->target.stack)
      *former = {nullptr, SS_DISABLE, 0};
    resume(*thread);
    return error;
  }

  /// Ends the sampling of all threads.
  void stop() {
    const Lock lock{is_locked_};
    for (std::size_t i = 0; i < count_; ++i) {
      delete_timer(threads_[i].timer);
      threads_[i].target.thread = 0;
    }
  }

  /// Whether any thread has had a sample since the last call.
  bool has_new_samples() {
    const Lock lock{is_locked_};
    bool has_any = false;
    for (std::size_t i = 0; i < count_; ++i) {
      Thread& thread = threads_[i];
      if (thread.target.ring == nullptr) continue;
      const std::uint64_t head = head_of(thread);
      has_any = std::exchange(thread.seen_head, head) != head || has_any;
    }
    return has_any;
  }

 private:
  static constexpr std::size_t small_stack_size = std::size_t{256} << 10U;

  /// An entry is free if its target has no thread. It is all zeros at first, so that the entries
  /// take no room in the library's file.
  struct Thread {
    SignalTarget target{nullptr, 0, nullptr, 0, 0};
    std::optional<int> timer{};
    std::uint64_t seen_head = 0;
  };

  /// Signals are blocked while it is held, since a handler may call `sigaltstack` or `_exit`. It is
  /// no pthread mutex, which TSan would take for the program's own synchronisation.
  class Lock {
   public:
    explicit Lock(std::atomic<bool>& is_locked) : is_locked_{is_locked} {
      const timespec moment{0, 10'000};
      while (is_locked_.exchange(true)) syscall(SYS_nanosleep, &moment, nullptr);
    }
    ~Lock() { is_locked_ = false; }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    AllSignalsBlocked blocked_;
    std::atomic<bool>& is_locked_;
  };

  static std::uint64_t head_of(const Thread& thread) {
    return __atomic_load_n(&thread.target.ring->data_head, __ATOMIC_RELAXED);
  }

  [[nodiscard]] bool is_alive(pid_t id) const {
    return syscall(SYS_tgkill, connection_.process(), id, 0) == 0 || errno != ESRCH;
  }

  Thread* find(pid_t id) {
    Thread* end = threads_.data() + count_;
    Thread* found = std::find_if(threads_.data(), end,
                                 [&](const Thread& thread) { return thread.target.thread == id; });
    return found != end ? found : nullptr;
  }

  /// Returns the calling thread's entry with its timer stopped, or null if it can't be sampled.
  Thread* pause() {
    const Lock lock{is_locked_};
    const pid_t id = this_thread_id();
    Thread* thread = find(id);
    // The timer of a thread that has ended can't be set, and Linux may have reused that thread's
    // id.
    return thread != nullptr && set_timer(*thread->timer, {}, {}) ? thread : equip(thread, id);
  }

  void resume(Thread& thread) {
    if (!provide_signal_stack(thread.target)) return connection_.report(Obstacle::small_stack);
    const Lock lock{is_locked_};
    if (thread.timer) start_timer(thread);
  }

  Thread* free_entry() {
    // Several checks for each new thread keep the entries few, at a constant cost.
    constexpr std::size_t checks = 4;
    for (std::size_t i = 0; i < std::min(checks, count_); ++i) {
      Thread& thread = threads_[next_to_check_++ % count_];
      if (thread.target.thread == 0 || is_alive(thread.target.thread)) continue;
      delete_timer(thread.timer);
      thread.target.thread = 0;
    }
    if (Thread* thread = find(0)) return thread;
    return count_ < threads_.size() ? &threads_[count_++] : nullptr;
  }

  /// Gives a thread all but a running timer, in `entry` or else a free one. Returns null on
  /// failure.
  Thread* equip(Thread* entry, pid_t id) {
    if (entry == nullptr) entry = free_entry();
    const auto refuse = [&](Obstacle obstacle) {
      connection_.report(obstacle);
      if (entry != nullptr) entry->target.thread = 0;
      return nullptr;
    };
    if (entry == nullptr) return refuse(Obstacle::ring);
    SignalTarget& target = entry->target;
    delete_timer(entry->timer);
    if (target.ring == nullptr) {
      target.ring = connection_.claim().ring;
      if (target.ring == nullptr) return refuse(Obstacle::ring);
      entry->seen_head = head_of(*entry);
    }
    if (target.stack == nullptr) target.stack = map_stack(stack_size_);
    if (target.stack == nullptr) return refuse(Obstacle::stack);
    target = {target.ring,          id, target.stack, recommended_signal_stack(), stack_size_,
              &connection_.reader()};
    entry->timer = make_timer(id, &target);
    return entry->timer ? entry : refuse(Obstacle::timer);
  }

  /// The first sample comes at a random point of the period, so that a thread that runs for less
  /// than a period has its fair chance of one.
  void start_timer(const Thread& thread) const {
    constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
    const std::uint64_t random = connection_.reader().take_sequence() * golden_ratio >> 1U;
    const std::chrono::nanoseconds period = connection_.period();
    set_timer(*thread.timer, period - std::chrono::nanoseconds{random} % period, period);
  }

  const Connection& connection_;
  std::atomic<bool> is_locked_{false};
  std::size_t stack_size_ = 0;
  std::size_t count_ = 0;
  std::size_t next_to_check_ = 0;
  static std::array<Thread, SharedTable::most_slots> threads_;
};

inline std::array<TimedThreads::Thread, SharedTable::most_slots> TimedThreads::threads_{};

}  // namespace akin::preload
