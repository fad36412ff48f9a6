#pragma once

#include <sys/syscall.h>

#include <charconv>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/background_thread.hpp>
#include <akin/detail/system/bare_file.hpp>

namespace akin::detail::sampler {

/// What Linux says of a thread at this moment.
class ThreadStatus {
 public:
  explicit ThreadStatus(pid_t thread) : thread_{thread}, text_{read("status")} {}

  [[nodiscard]] bool is_running() const { return starts_with(field("State"), "R"); }
  [[nodiscard]] bool is_asleep() const { return starts_with(field("State"), "S"); }

  /// How often it has gone to sleep.
  [[nodiscard]] long pauses() const { return number_in(field("voluntary_ctxt_switches")); }

  /// Joins, futures, semaphores and condition variables all wait on a futex. Where Linux won't name
  /// the system call, any sleep may be such a wait.
  [[nodiscard]] bool waits_for_thread() const {
    if (!is_asleep()) return false;
    const own::String call = read("syscall");
    return call.empty() || number_in(call) == SYS_futex;
  }

  [[nodiscard]] bool is_akins() const {
    return field("Name") == sampler_thread_name || field("Name") == checkpoint_thread_name;
  }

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
