// The threads on which akin works beside the program. Code on such a thread must allocate from
// `own::Heap`, throw nothing, use no stdio, and share no lock but a `BackgroundLock` with the
// program's threads. These rules lapse once `ProgramThreads::are_several` is true, as the C library
// then takes its locks.
#pragma once

#include <pthread.h>
#include <sys/prctl.h>

#include <clocale>
#include <cstring>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/fork_gate.hpp>
#include <akin/detail/system/futex.hpp>
#include <akin/detail/system/program_ids.hpp>
#include <akin/detail/system/signal_free_thread.hpp>
#include <akin/detail/system/thread_sanitizer.hpp>
#include <akin/detail/system/unlisted_thread.hpp>

namespace akin::detail {

inline constexpr const char* sampler_thread_name = "akin-sampler";
inline constexpr const char* checkpoint_thread_name = "akin-checkpoint";

/// The object has to outlive its thread.
class BackgroundThread {
 public:
  BackgroundThread(const char* name, void (*work)(void*), void* argument)
      : name_{name}, work_{work}, argument_{argument} {}

  /// Starts the thread. It may be started again once its work has returned.
  void start() {
    const bool is_checked = has_sanitizer() || is_under_valgrind();
    // Sanitizers and valgrind would confuse two threads' file descriptors of the same number.
    gets_own_descriptors_ = !is_checked && is_survivable({close_range_call, -1, -1, 0});
    const auto run_unlisted = [](void* self) { return static_cast<int>(run(self) != nullptr); };
    may_keep_rights_ = ProgramIds::can_change();
    if (is_checked || ProgramThreads{}.are_several() ||
        !start_unlisted_thread(run_unlisted, this)) {
      may_keep_rights_ = false;
      pthread_t thread{};
      const int error = create_signal_free_thread(thread, run, this);
      if (error != 0) fail("its thread can't start: {}", std::strerror(error));
      pthread_detach(thread);
    }
    // Waits because a new thread's first use of a plugin's thread-local variables calls `malloc`.
    has_started_.wait_until(WakeEvent::Time::max());
  }

  /// Waits for the event until the deadline. The thread itself calls this, and holds no lock.
  static void sleep(WakeEvent& event, WakeEvent::Time deadline) noexcept {
    ForkGate::end_work();
    event.wait_until(deadline);
    ForkGate::begin_work();
  }

  /// Takes the program's user and group ids if those have changed, and gives `own_file` to the new
  /// user. The thread itself calls this each time that it wakes.
  void follow_program_ids(const char* own_file = nullptr) const {
    if (!may_keep_rights_) return;
    const ProgramIds ids;
    if (!ids.differ_from_own()) return;
    if (own_file != nullptr) ids.give_file(own_file);
    ids.take();
  }

 private:
  static constexpr long close_range_call = 436;  // on every CPU; older headers lack it

  static void* run(void* erased) {
    auto& self = *static_cast<BackgroundThread*>(erased);
    const InsideAkin inside;
    const HiddenFromTsan hidden;
    // An unlisted thread has no character tables until this call. `isdigit` would crash without
    // them, and `from_chars` calls it before GCC 12.
    uselocale(LC_GLOBAL_LOCALE);
    prctl(PR_SET_NAME, self.name_);
    // With its own table of descriptors, the thread's files are safe from the program's `close` and
    // `fork`.
    constexpr long unshare_table = 2;  // CLOSE_RANGE_UNSHARE, of Linux 5.9
    if (self.gets_own_descriptors_) syscall(close_range_call, 0L, ~0U, unshare_table);
    self.has_started_.notify();
    ForkGate::begin_work();
    self.work_(self.argument_);
    ForkGate::end_work();
    return nullptr;
  }

  const char* name_;
  void (*work_)(void*);
  void* argument_;
  bool gets_own_descriptors_ = false;
  bool may_keep_rights_ = false;
  WakeEvent has_started_;
};

}  // namespace akin::detail
