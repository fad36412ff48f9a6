// Starts an unlisted thread, which is one that glibc doesn't know of. After the first
// `pthread_create`, `malloc`, stdio and `shared_ptr` take locks for the rest of the run, which
// makes them several times as slow in a program with one thread.
#pragma once

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <akin/detail/system/call_trial.hpp>
#include <akin/detail/system/stack_mapping.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

// For a statically linked glibc, where `dlsym` finds nothing. It is hidden so that a dynamically
// linked program doesn't come to depend on glibc's private symbols.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] char* _dl_allocate_tls(void*);

/// glibc's storage for a thread: its thread-local variables, such as `errno`, and its descriptor.
class ThreadStorage {
 public:
  /// The calling thread's thread pointer. It is null on a CPU whose layout of this storage is
  /// unknown.
  static char* here() noexcept {
    char* pointer = nullptr;
#if defined(__x86_64__)
    asm("mov %%fs:0, %0" : "=r"(pointer));
#elif defined(__aarch64__)
    asm("mrs %0, tpidr_el0" : "=r"(pointer));
#endif
    return pointer;
  }

  /// Allocates the storage for a new thread. Returns null where glibc doesn't offer that.
  static char* make() noexcept {
    auto* allocate = reinterpret_cast<char* (*)(void*)>(dlsym(RTLD_DEFAULT, "_dl_allocate_tls"));
    if (allocate == nullptr) {
      dlerror();
      allocate = &_dl_allocate_tls;
    }
    char* storage = allocate != nullptr ? allocate(nullptr) : nullptr;
#ifdef __x86_64__
    if (storage == nullptr) return nullptr;
    std::memcpy(storage + guards, here() + guards, 2 * sizeof(void*));
    for (const std::size_t place : {std::size_t{0}, own_address})
      std::memcpy(storage + place, static_cast<void*>(&storage), sizeof storage);
    storage[multiple_threads] = 1;
#endif
    return storage;
  }

  /// The offset of a thread's id from its thread pointer, or zero if it isn't found. Recursive
  /// locks, such as the dynamic linker's, identify their owner by that id.
  static std::ptrdiff_t place_of_id() noexcept {
    constexpr std::size_t words_to_search = 256;
    const auto* descriptor = reinterpret_cast<const pid_t*>(pthread_self());  // NOLINT(*-to-ptr)
    const pid_t id = this_thread_id();
    for (const pid_t* word = descriptor; word != descriptor + words_to_search; ++word) {
      if (*word == id) return reinterpret_cast<const char*>(word) - here();
    }
    return 0;
  }

  // These offsets in glibc's `tcbhead_t` are fixed, as compilers and debuggers use them.
  static constexpr std::size_t own_address = 0x10;
  static constexpr std::size_t multiple_threads = 0x18;
  static constexpr std::size_t guards = 0x28;  // the stack canary and the pointer guard
};

// glibc has it from version 2.32 on.
static char weak_single_threaded __attribute__((weakref("__libc_single_threaded")));

/// Tells whether the program has ever had a second thread. It must be constructed on one of the
/// program's threads, and can then be asked on any.
class ProgramThreads {
 public:
  /// Once this is true, the program's heap has locks, and an unlisted thread may use it too.
  [[nodiscard]] __attribute__((no_sanitize("thread"))) bool are_several() const noexcept {
    const volatile char* is_single = &weak_single_threaded;
    if (is_single != nullptr) return *is_single == 0;
#if defined(__x86_64__) && defined(__GLIBC__)
    return storage_[ThreadStorage::multiple_threads] != 0;
#else
    static_cast<void>(storage_);
    return true;
#endif
  }

 private:
  const volatile char* storage_ = ThreadStorage::here();
};

/// Returns whether the thread has started. It blocks all signals, and ends with the process.
inline bool start_unlisted_thread(int (*run)(void*), void* argument) noexcept {
  constexpr std::size_t stack_size = std::size_t{1} << 21U;
  constexpr int as_a_thread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                              CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID;
  if (ThreadStorage::here() == nullptr) return false;
  const std::ptrdiff_t place_of_id = ThreadStorage::place_of_id();
  char* storage = place_of_id != 0 ? ThreadStorage::make() : nullptr;
  if (storage == nullptr) return false;
  char* stack = map_stack(stack_size);
  if (stack == nullptr) return false;
  const AllSignalsBlocked blocked;
  return clone(run, stack + stack_size, as_a_thread, argument, storage + place_of_id, storage) > 0;
}

}  // namespace akin::detail
