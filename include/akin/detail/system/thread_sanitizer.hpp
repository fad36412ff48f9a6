// Keeps TSan from reporting false races when a program that is built with it links a libakin that
// is not. TSan then sees akin's calls of `new` and `memcpy`, but not the atomics that order them.
#pragma once

namespace akin::detail {

// These references are null in a program without TSan.
static void weak_tsan_acquire(void*) __attribute__((weakref("__tsan_acquire")));
static void weak_tsan_release(void*) __attribute__((weakref("__tsan_release")));
static void weak_tsan_ignore_begin() __attribute__((weakref("__tsan_ignore_thread_begin")));
static void weak_tsan_ignore_end() __attribute__((weakref("__tsan_ignore_thread_end")));

/// Only a libakin that is built without TSan defines this function.
[[gnu::weak, gnu::visibility("hidden")]] void libakin_lacks_tsan();

inline void tell_tsan_of_lock(void* lock) noexcept {
  if (&weak_tsan_acquire != nullptr) weak_tsan_acquire(lock);
}

inline void tell_tsan_of_unlock(void* lock) noexcept {
  if (&weak_tsan_release != nullptr) weak_tsan_release(lock);
}

/// While it lives, TSan ignores the thread's reads and writes, unless akin itself is built with
/// TSan.
class HiddenFromTsan {
 public:
  HiddenFromTsan() noexcept {
    if (is_needed()) weak_tsan_ignore_begin();
  }
  ~HiddenFromTsan() {
    if (is_needed()) weak_tsan_ignore_end();
  }
  HiddenFromTsan(const HiddenFromTsan&) = delete;
  HiddenFromTsan& operator=(const HiddenFromTsan&) = delete;

 private:
  static bool is_needed() noexcept {
    return &libakin_lacks_tsan != nullptr && &weak_tsan_ignore_begin != nullptr;
  }
};

}  // namespace akin::detail
