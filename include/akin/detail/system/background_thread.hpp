// The threads on which akin works beside the host. What runs on one must take its memory from
// `own::Heap`, throw nothing, use no stdio, and share only a `BackgroundLock` with the host's
// threads, unless `HostThreads::are_several` says that the C library is ready for it.
#pragma once

#include <pthread.h>
#include <sys/prctl.h>

#include <clocale>
#include <cstring>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/doorbell.hpp>
#include <akin/detail/system/host_ids.hpp>
#include <akin/detail/system/quiet_thread.hpp>
#include <akin/detail/system/unlisted_thread.hpp>

namespace akin::detail {

inline constexpr const char* sampler_thread_name = "akin-sampler";
inline constexpr const char* checkpoint_thread_name = "akin-checkpoint";

/// It has to outlive its thread.
class BackgroundThread {
 public:
  BackgroundThread(const char* name, void (*work)(void*), void* argument)
      : name_{name}, work_{work}, argument_{argument} {}

  /// It may start again once its work has returned.
  void start() {
    const bool is_checked = has_sanitizer() || is_under_valgrind();
    // The checkers would take two threads' descriptors of one number for the same.
    gets_own_descriptors_ = !is_checked && is_survivable({close_range_call, -1, -1, 0});
    const auto run_unlisted = [](void* self) { return static_cast<int>(run(self) != nullptr); };
    may_keep_rights_ = HostIds::can_change();
    if (is_checked || HostThreads{}.are_several() || !start_unlisted_thread(run_unlisted, this)) {
      may_keep_rights_ = false;
      pthread_t thread{};
      const int error = create_quiet_thread(thread, run, this);
      if (error != 0) fail("its thread can't start: {}", std::strerror(error));
      pthread_detach(thread);
    }
    // A new thread's first use of a plugin's thread-local variables calls `malloc`.
    has_started_.wait_until(Doorbell::Time::max());
  }

  /// For the thread itself, each time that it wakes. `own_file` changes hands with it.
  void follow_host_ids(const char* own_file = nullptr) const {
    if (!may_keep_rights_) return;
    const HostIds ids;
    if (!ids.differ_from_own()) return;
    if (own_file != nullptr) ids.give_file(own_file);
    ids.take();
  }

 private:
  static constexpr long close_range_call = 436;  // on every CPU; older headers lack it

  static void* run(void* erased) {
    auto& self = *static_cast<BackgroundThread*>(erased);
    const InsideAkin inside;
    // An unlisted thread has no character tables until this call. `isdigit` would crash without
    // them, and `from_chars` calls it before GCC 12.
    uselocale(LC_GLOBAL_LOCALE);
    prctl(PR_SET_NAME, self.name_);
    // With a table of its own, its files never meet the host's `close` or `fork`.
    constexpr long unshare_table = 2;  // CLOSE_RANGE_UNSHARE, of Linux 5.9
    if (self.gets_own_descriptors_) syscall(close_range_call, 0L, ~0U, unshare_table);
    self.has_started_.ring();
    self.work_(self.argument_);
    return nullptr;
  }

  const char* name_;
  void (*work_)(void*);
  void* argument_;
  bool gets_own_descriptors_ = false;
  bool may_keep_rights_ = false;
  Doorbell has_started_;
};

}  // namespace akin::detail
