// The library that `akin run` preloads into a program where perf is refused. It samples each thread
// with a CPU-time timer, for a `SignalFeed` in the command. This file holds its start, and the
// functions of libc that it replaces.
#include <pthread.h>
#include <spawn.h>
#include <sys/prctl.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include <akin/detail/system/keep_errno.hpp>

#include "code_list.hpp"
#include "connection.hpp"
#include "next_function.hpp"
#include "thread_starts.hpp"
#include "timed_threads.hpp"
#include "variables.hpp"

namespace akin::preload {
namespace {

using Words = char* const*;
using Spawn = int(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*,
                  Words, Words);

// All of these are initialised without code, since other libraries' constructors may run first.
Next<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)> next_pthread_create{
    "pthread_create"};
Next<int(pthread_t*, int (*)(void*), void*)> next_thrd_create{"thrd_create"};
Next<int(void*)> next_dlclose{"dlclose"};
Next<void(int)> next_exit{"_exit"};
Next<int(const char*, Words, Words)> next_execve{"execve"};
Next<int(const char*, Words, Words)> next_execvpe{"execvpe"};
Next<int(int, Words, Words)> next_fexecve{"fexecve"};
Next<Spawn> next_posix_spawn{"posix_spawn"};
Next<Spawn> next_posix_spawnp{"posix_spawnp"};
Next<int(const char*)> next_system{"system"};
Next<FILE*(const char*, const char*)> next_popen{"popen"};

Variables variables;
Connection connection;
TimedThreads threads{connection};
ThreadStarts starts;
bool has_started = false;

void start_process() {
  if (connection.is_closed()) return;
  const KeepErrno keep_errno;
  connection.join();
  threads.restart();
  if (!connection.is_open()) return;
  TimerSignal::keep_handler();
  TimerSignal::unblock();
  threads.enter();
}

/// Runs before the program's second thread starts. A sanitizer may start one before libc has set
/// `environ`, which is too early.
[[gnu::constructor]] void start() {
  if (has_started || environ == nullptr) return;
  has_started = true;
  const KeepErrno keep_errno;
  const auto find = [](auto&... functions) { (functions.find(), ...); };
  find(next_exit, next_execve, next_execvpe, next_fexecve);
  if (!variables.take()) return;
  connection.set_address(variables.address());
  pthread_atfork(nullptr, nullptr, start_process);
  start_process();
}

/// A thread gets its signal stack before any of the program's code runs on it, since that may
/// switch to a stack without room for a signal frame.
template <class Result>
Result run_thread(void* entry) {
  const ThreadStarts::Start start = ThreadStarts::take(*static_cast<ThreadStarts::Entry*>(entry),
                                                       reinterpret_cast<void*>(run_thread<Result>));
  if (const KeepErrno keep_errno; connection.is_open()) {
    TimerSignal::keep_handler();
    threads.enter();
  }
  return reinterpret_cast<Result (*)(void*)>(start.routine)(start.argument);
}

/// Calls `create(routine, argument)` so that the thread is sampled.
template <class Result, class Create>
int create_thread(Result (*routine)(void*), void* argument, Create create) {
  start();
  if (!connection.is_open()) return create(routine, argument);
  ThreadStarts::Entry* entry = starts.add({reinterpret_cast<void*>(routine), argument});
  if (entry == nullptr) connection.report(Obstacle::ring);
  const int error =
      entry != nullptr ? create(run_thread<Result>, entry) : create(routine, argument);
  if (error != 0 && entry != nullptr) entry->is_used = false;
  // glibc installs its own handler when it creates the first thread.
  const KeepErrno keep_errno;
  TimerSignal::keep_handler();
  return error;
}

/// A seccomp filter may kill the process for any system call that this library makes. So sampling
/// ends for good, also in the process's children.
void before_sandbox() {
  if (!connection.is_open()) return;
  const KeepErrno keep_errno;
  if (threads.has_new_samples()) send_code_list(connection);
  connection.report(Obstacle::sandbox);
  threads.stop();
  connection.close();
}

/// The reader may look at a sample only once its code has gone.
[[gnu::destructor]] void before_code_goes() {
  const KeepErrno keep_errno;
  if (connection.is_open() && threads.has_new_samples()) send_code_list(connection);
}

bool is_to_be_sampled(const char* program, Words entries) {
  const KeepErrno keep_errno;
  return connection.is_reachable() && variables.suit(program, entries);
}

/// Calls `run(entries)`, with akin's variables if the program can be sampled. `run` returns an
/// error number, or zero.
template <class Run>
int run_program(const char* program, Words entries, Run run) {
  if (!is_to_be_sampled(program, entries)) return run(entries);
  const int error = variables.with_added(entries, run);
  return error == E2BIG ? run(entries) : error;
}

template <class Exec>
int replace_program(const char* program, Words entries, Exec exec) {
  before_code_goes();
  errno = run_program(program, entries, [&](Words chosen) {
    exec(chosen);
    return errno;
  });
  return -1;
}

const char* on_path(const char* name, PathBuffer& path) {
  const KeepErrno keep_errno;
  return find_program(name, value_of(environ, "PATH"), path);
}

/// Returns a path for what `execveat` takes, or an empty string.
const char* path_at(int folder, const char* name, PathBuffer& path) {
  if (*name == '/' || folder == AT_FDCWD) return name;
  if (std::strlen(name) > path.size() - 64) return "";
  char* end = write_texts(path.data(), {"/proc/thread-self/fd/"});
  end = std::to_chars(end, end + 16, folder).ptr;
  write_texts(end, {*name != '\0' ? "/" : "", name});
  return path.data();
}

int exec_file(const char* program, Words words, Words entries) {
  return replace_program(program, entries,
                         [&](Words chosen) { next_execve.find()(program, words, chosen); });
}

int exec_on_path(const char* name, Words words, Words entries) {
  PathBuffer path;
  return replace_program(on_path(name, path), entries,
                         [&](Words chosen) { next_execvpe.find()(name, words, chosen); });
}

/// Calls `exec` with the arguments of an `execl` as an array, and leaves `rest` after their end.
template <class Exec>
int with_words(const char* first, std::va_list& rest, Exec exec) {
  std::va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, const char*)) ++count;
  va_end(counted);
  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) words[i] = va_arg(rest, char*);
  return exec(words);
}

template <class Run>
auto run_command(const char* command, Run run) {
  if (command == nullptr || !is_to_be_sampled("/bin/sh", environ)) return run(command);
  return variables.with_command(command, run);
}

[[noreturn]] void exit_at_once(int code) {
  before_code_goes();
  next_exit.find()(code);
  __builtin_unreachable();
}

}  // namespace
}  // namespace akin::preload

using namespace akin::preload;

// NOLINTBEGIN(modernize-avoid-variadic-functions)
extern "C" {

int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*run)(void*),
                   void* argument) noexcept {
  return create_thread(run, argument, [&](auto* routine, void* value) {
    return next_pthread_create.find()(handle, attributes, routine, value);
  });
}

int thrd_create(pthread_t* handle, int (*run)(void*), void* argument) {
  return create_thread(run, argument, [&](auto* routine, void* value) {
    return next_thrd_create.find()(handle, routine, value);
  });
}

int sigaltstack(const stack_t* next, stack_t* former) noexcept {
  if (!connection.is_open()) return static_cast<int>(syscall(SYS_sigaltstack, next, former));
  const int before = errno;
  const int error = threads.change_signal_stack(next, former);
  errno = error != 0 ? error : before;
  return error != 0 ? -1 : 0;
}

/// libseccomp installs its filter without this function, but first calls it to give up privileges.
int prctl(int option, ...) noexcept {
  std::va_list rest;
  va_start(rest, option);
  std::array<unsigned long, 4> values{};
  for (unsigned long& value : values) value = va_arg(rest, unsigned long);
  va_end(rest);
  if (option == PR_SET_SECCOMP || option == PR_SET_NO_NEW_PRIVS) before_sandbox();
  return static_cast<int>(syscall(SYS_prctl, option, values[0], values[1], values[2], values[3]));
}

int dlclose(void* library) noexcept {
  before_code_goes();
  return next_dlclose.find()(library);
}

void _exit(int code) { exit_at_once(code); }
void _Exit(int code) noexcept { exit_at_once(code); }

int execve(const char* program, Words words, Words entries) noexcept {
  return exec_file(program, words, entries);
}

int execv(const char* program, Words words) noexcept { return exec_file(program, words, environ); }

int execvpe(const char* name, Words words, Words entries) noexcept {
  return exec_on_path(name, words, entries);
}

int execvp(const char* name, Words words) noexcept { return exec_on_path(name, words, environ); }

int execl(const char* program, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  with_words(first, rest, [&](Words words) { return exec_file(program, words, environ); });
  va_end(rest);
  return -1;
}

int execle(const char* program, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  with_words(first, rest,
             [&](Words words) { return exec_file(program, words, va_arg(rest, Words)); });
  va_end(rest);
  return -1;
}

int execlp(const char* name, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  with_words(first, rest, [&](Words words) { return exec_on_path(name, words, environ); });
  va_end(rest);
  return -1;
}

int fexecve(int file, Words words, Words entries) noexcept {
  PathBuffer path;
  return replace_program(path_at(file, "", path), entries,
                         [&](Words chosen) { next_fexecve.find()(file, words, chosen); });
}

/// glibc has this function only from 2.34 on.
int execveat(int folder, const char* name, Words words, Words entries, int flags) noexcept {
  PathBuffer path;
  return replace_program(path_at(folder, name, path), entries, [&](Words chosen) {
    constexpr long execveat_call = 322;  // older headers lack it
    syscall(execveat_call, folder, name, words, chosen, flags);
  });
}

int posix_spawn(pid_t* child, const char* program, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, Words words, Words entries) {
  return run_program(program, entries, [&](Words chosen) {
    return next_posix_spawn.find()(child, program, actions, attributes, words, chosen);
  });
}

int posix_spawnp(pid_t* child, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, Words words, Words entries) {
  PathBuffer path;
  return run_program(on_path(name, path), entries, [&](Words chosen) {
    return next_posix_spawnp.find()(child, name, actions, attributes, words, chosen);
  });
}

int system(const char* command) { return run_command(command, next_system.find()); }

FILE* popen(const char* command, const char* mode) {
  return run_command(command, [&](const char* chosen) { return next_popen.find()(chosen, mode); });
}

}  // extern "C"
// NOLINTEND(modernize-avoid-variadic-functions)
