// Reads a thread's scheduling state from /proc.
#pragma once

#include <sys/syscall.h>

#include <charconv>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/background_thread.hpp>
#include <akin/detail/system/bare_file.hpp>

namespace akin::detail::sampler {

inline bool is_name_of_own_thread(std::string_view name) {
  return name == sampler_thread_name || name == checkpoint_thread_name;
}

/// The state of a thread at the moment of construction.
class ThreadStatus {
 public:
  explicit ThreadStatus(pid_t thread) : thread_{thread}, text_{read("status")} {}

  [[nodiscard]] bool is_running() const { return starts_with(field("State"), "R"); }
  [[nodiscard]] bool is_asleep() const { return starts_with(field("State"), "S"); }

  /// The number of times that the thread has gone to sleep.
  [[nodiscard]] long sleeps() const { return number_in(field("voluntary_ctxt_switches")); }

  /// Whether the thread is waiting for another. Joins, futures, semaphores and condition variables
  /// all wait on a futex. If Linux won't name the system call, any sleep counts as such a wait.
  [[nodiscard]] bool waits_for_thread() const {
    if (!is_asleep()) return false;
    const own::String call = read("syscall");
    return call.empty() || number_in(call) == SYS_futex;
  }

  [[nodiscard]] bool is_akins() const { return is_name_of_own_thread(field("Name")); }

 private:
  static long number_in(std::string_view text) {
    long number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  }

  [[nodiscard]] own::String read(const char* file) const {
    return BareFile{fmt::format("/proc/self/task/{}/{}", thread_, file).c_str()}.read_all();
  }

  [[nodiscard]] std::string_view field(std::string_view name) const {
    return status_field(text_, name);
  }

  pid_t thread_;
  own::String text_;
};

}  // namespace akin::detail::sampler
