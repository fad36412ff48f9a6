// PAPI's state for the process, which akin shares with a program that uses PAPI itself.
#pragma once

#include <papi.h>
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include <akin/detail/support/fail.hpp>
#include <akin/detail/system/signal_free_thread.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::papi {

inline std::string error_text(int code) {
  const char* text = PAPI_strerror(code);
  return text != nullptr ? text : fmt::format("error {}", code);
}

inline void check(int code, const char* call) {
  if (code != PAPI_OK) fail("{} failed: {}", call, error_text(code));
}

/// Creates empty event sets that a thread can run beside the program's own. PAPI runs one set for
/// each thread that *created* sets, so these are created on a short-lived thread.
inline std::vector<int> make_event_sets(std::size_t count) {
  struct Job {
    std::vector<int> sets;
    int result;
  } job{std::vector<int>(count, PAPI_NULL), PAPI_OK};
  const auto make = [](void* erased) -> void* {
    Job& own = *static_cast<Job*>(erased);
    for (int& set : own.sets) {
      if (own.result == PAPI_OK) own.result = PAPI_create_eventset(&set);
    }
    return nullptr;
  };
  // The stack is never freed, so that no later thread gets this one's `pthread_t`, by which PAPI
  // identifies it.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t size = 0;
  pthread_attr_getstacksize(&attributes, &size);
  void* stack = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  pthread_attr_setstack(&attributes, stack, size);
  pthread_t thread{};
  const int error =
      stack == MAP_FAILED ? ENOMEM : create_signal_free_thread(thread, make, &job, &attributes);
  pthread_attr_destroy(&attributes);
  if (error != 0) fail("a thread can't start: {}", std::strerror(error));
  pthread_join(thread, nullptr);
  check(job.result, "PAPI_create_eventset");
  return job.sets;
}

/// Initialises PAPI, or joins the program's use of it. akin never shuts PAPI down.
class Library {
 public:
  Library() {
    const PAPI_component_info_t* cpu = PAPI_get_component_info(0);
    const bool was_started = cpu != nullptr && cpu->num_native_events > 0;
    // PAPI 7.0 crashes if it is started a second time.
    if (was_started && PAPI_is_initialized() == PAPI_NOT_INITED) fail_after_shutdown();
    const int version = PAPI_library_init(PAPI_VER_CURRENT);
    if (version == PAPI_EINVAL || (version > 0 && version != PAPI_VER_CURRENT)) {
      throw Error{"the loaded PAPI is not the version of its headers; build the program again"};
    }
    if (version < 0) check(version, "PAPI_library_init");
    check(PAPI_thread_init(pthread_self), "PAPI_thread_init");
    check(PAPI_register_thread(), "PAPI_register_thread");
    sentinel_set_ = make_event_sets(1).front();
  }

  /// Whether the program has not called PAPI_shutdown. After that call, the handles of akin's event
  /// sets crash PAPI or refer to the program's new sets. akin's oldest set stays empty, so events
  /// in it reveal the latter.
  [[nodiscard]] bool is_alive() const {
    return PAPI_is_initialized() != PAPI_NOT_INITED && PAPI_num_events(sentinel_set_) == 0;
  }

  void require_alive() const {
    if (!is_alive()) fail_after_shutdown();
  }

  [[noreturn]] static void fail_after_shutdown() {
    throw Error{
        "the program called PAPI_shutdown; leave that call out, or make it after the last "
        "scope has ended"};
  }

  /// Returns an empty string if PAPI's component for the CPU's counters is on.
  static std::string why_cpu_component_is_off() {
    const PAPI_component_info_t* cpu = PAPI_get_component_info(0);
    if (cpu == nullptr || cpu->disabled == 0) return {};
    return fmt::format("PAPI's {} component is off ({}); see papi_component_avail", cpu->name,
                       cpu->disabled_reason);
  }

 private:
  int sentinel_set_ = PAPI_NULL;
};

}  // namespace akin::detail::papi
