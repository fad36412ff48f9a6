// Succeeds if akin's thread has run and may use `errno`, while glibc knows of only one thread.
#include <sys/single_threaded.h>

#include <cerrno>

#include <akin/detail/system/background_thread.hpp>

int main() try {
  static akin::detail::WakeEvent has_run;
  static akin::detail::BackgroundThread thread{"test",
                                               [](void*) {
                                                 errno = EDOM;
                                                 has_run.notify();
                                               },
                                               nullptr};
  thread.start();
  has_run.wait_until(akin::detail::WakeEvent::Time::max());
  return __libc_single_threaded != 0 && errno != EDOM ? 0 : 1;
} catch (const std::exception&) {
  return 2;
}
