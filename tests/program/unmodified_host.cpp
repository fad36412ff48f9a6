// A program that doesn't use akin. Its first argument names what it does.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "spin.hpp"

namespace {

char** arguments;

void require(bool condition, const char* what) {
  if (condition) return;
  std::printf("wrong: %s\n", what);
  std::exit(1);
}

void wait_for_children() {
  for (int status = 0; wait(&status) > 0;) require(status == 0, "a child's status");
}

void print_state() {
  for (char** entry = environ; *entry != nullptr; ++entry) std::puts(*entry);
  DIR* folder = opendir("/proc/self/fd");
  require(folder != nullptr, "opendir");
  while (const dirent* entry = readdir(folder)) std::puts(entry->d_name);
  closedir(folder);
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  std::printf("signal stack: %p %d\n", stack.ss_sp, stack.ss_flags);
  spin();
}

/// Starts this program again to print its state, by the function that the second argument names.
void start_child() {
  const std::string way = arguments[2];
  char* self = arguments[0];
  std::string state = "state";
  std::string own = "OWN=1";
  const std::array<char*, 3> words{self, state.data()};
  const std::array<char*, 2> entries{own.data()};
  const std::string path = self;
  const std::string name = path.substr(path.rfind('/') + 1);
  const std::string folder = path.substr(0, path.rfind('/'));
  setenv("PATH", ("/nowhere:" + folder).c_str(), 1);
  const std::string command = "echo \"$0\" $# 'a  b'; '" + path + "' state; exit 3";
  pid_t child = 0;
  if (way == "execve") execve(self, words.data(), entries.data());
  if (way == "execv") execv(self, words.data());
  if (way == "execvp") execvp(name.c_str(), words.data());
  if (way == "execvpe") execvpe(name.c_str(), words.data(), entries.data());
  if (way == "execl") execl(self, self, "state", nullptr);
  if (way == "execle") execle(self, self, "state", nullptr, entries.data());
  if (way == "execlp") execlp(name.c_str(), self, "state", nullptr);
  if (way == "fexecve") fexecve(open(self, O_RDONLY | O_CLOEXEC), words.data(), entries.data());
  if (way == "posix_spawn") posix_spawn(&child, self, nullptr, nullptr, words.data(), nullptr);
  if (way == "posix_spawnp")
    posix_spawnp(&child, name.c_str(), nullptr, nullptr, words.data(), environ);
  if (way == "system") std::printf("status %d\n", std::system(command.c_str()));
  if (FILE* input = way == "popen" ? popen(command.c_str(), "w") : nullptr)
    std::printf("status %d\n", pclose(input));
  // NOLINTNEXTLINE(*.vfork,*.Vfork,*-unsafe-functions): programs do use it
  if (way == "vfork" && vfork() == 0) _exit(execv(self, words.data()));
  wait_for_children();
}

void run_threads() {
  // The other thread's routine must be as the program gave it, since akin's sampler looks for it.
  static void* (*const run)(void*) = [](void*) -> void* {
    const auto* words = reinterpret_cast<void* const*>(pthread_self());  // NOLINT(*-int-to-ptr)
    require(std::count(words, words + 256, reinterpret_cast<void*>(run)) > 0, "the start routine");
    spin();
    return nullptr;
  };
  pthread_t thread{};
  pthread_create(&thread, nullptr, run, nullptr);
  spin();
  pthread_join(thread, nullptr);
}

void run_forked() {
  if (fork() == 0) {
    run_threads();
    _exit(0);
  }
  spin();
  wait_for_children();
}

long address_space_mb() {
  long pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages;
  return pages / 256;
}

void run_short_threads() {
  for (int i = 0; i < 5000; ++i) {
    std::array<int, 2> ends{};
    require(pipe(ends.data()) == 0, "pipe");
    std::thread thread{[=] { require(write(ends[1], "", 1) == 1, "write"); }};
    char byte = 0;
    require(read(ends[0], &byte, 1) == 1, "read");
    i % 2 == 0 ? thread.join() : thread.detach();
    for (const int end : ends) close(end);
  }
  require(address_space_mb() < 2000, "the address space");
  std::thread{[] { spin(); }}.join();
}

void run_short_processes() {
  for (int i = 0; i < std::stoi(arguments[2]); ++i) {
    if (fork() == 0) _exit(0);
    wait_for_children();
  }
  require(usleep(200'000) == 0, "usleep");
  run_forked();
}

void run_fiber() {
  const auto on_fiber = [] {
    constexpr std::size_t guard = 1 << 16;
    auto* pages = static_cast<char*>(
        mmap(nullptr, 2 * guard, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages, guard, PROT_NONE);
    ucontext_t thread{};
    ucontext_t fiber{};
    getcontext(&fiber);
    fiber.uc_stack = {pages + guard, 0, 768};
    fiber.uc_link = &thread;
    makecontext(
        &fiber, [] { spin(); }, 0);
    swapcontext(&thread, &fiber);
  };
  on_fiber();
  std::thread{on_fiber}.join();
}

/// Switches stacks without libc, as Boost.Context and Argobots do.
void run_hand_made_fiber() {
  std::thread{[] {
    constexpr std::size_t guard = 1 << 16;
    auto* pages = static_cast<char*>(
        mmap(nullptr, 2 * guard, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages, guard, PROT_NONE);
    long steps = 300'000'000;
    asm volatile("xchg %1, %%rsp; 1: dec %0; jnz 1b; xchg %1, %%rsp"
                 : "+&r"(steps)
                 : "r"(pages + guard + 256)
                 : "cc");
  }}.join();
}

/// Looks for its own address and argument where akin's sampler in a program would.
void* find_own_start(void* argument) {
  auto* words = reinterpret_cast<void**>(pthread_self());  // NOLINT(performance-no-int-to-ptr)
  const std::array<void*, 2> own{reinterpret_cast<void*>(find_own_start), argument};
  return std::search(words, words + 256, own.begin(), own.end()) != words + 256 ? argument
                                                                                : nullptr;
}

void check_start_routine() {
  pthread_t thread{};
  int argument = 0;
  void* result = nullptr;
  require(pthread_create(&thread, nullptr, find_own_start, &argument) == 0, "pthread_create");
  require(pthread_join(thread, &result) == 0 && result == &argument, "the start routine");
  spin();
}

/// Lets Linux kill the process for the calls that take a sample or start a thread's timer.
void run_in_sandbox() {
  std::array<sock_filter, 5> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 1, 0),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_timer_create, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{rules.size(), rules.data()};
  spin();
  require(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0, "prctl");
  require(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) == 0, "seccomp");
  run_threads();
  run_forked();
}

void use_small_signal_stack() {
  static std::array<char, 2048> room;
  stack_t stack{room.data(), 0, room.size()};
  require(sigaltstack(&stack, nullptr) == 0, "sigaltstack");
  if (fork() == 0) spin(), _exit(0);
  spin();
  wait_for_children();
  stack.ss_flags = SS_DISABLE;
  sigaltstack(&stack, nullptr);
  spin();
}

/// Closes all descriptors, and blocks and waits for all signals.
void be_withdrawn() {
  for (int file = 0; file < 1024; ++file) close(file);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  run_threads();
  const timespec no_time{};
  require(sigtimedwait(&all, nullptr, &no_time) < 0, "a signal");
}

void sleep_often() {
  const timespec moment{0, 1000};
  for (const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 4; std::clock() < end;) {
    for (int i = 0; i < 100'000; ++i) asm volatile("");
    require(nanosleep(&moment, nullptr) == 0 && ppoll(nullptr, 0, &moment, nullptr) == 0, "EINTR");
  }
}

void run_plugins() {
  for (char** path = arguments + 2; *path != nullptr; ++path) {
    void* plugin = dlopen(*path, RTLD_NOW);
    require(plugin != nullptr, "dlopen");
    reinterpret_cast<void (*)()>(dlsym(plugin, "run"))();
    if (path[1] != nullptr) dlclose(plugin);
  }
  std::raise(SIGSTOP);
}

bool has_running_timer() {
  itimerspec times{};
  for (int timer = 0; timer < 8; ++timer) {
    if (syscall(SYS_timer_gettime, timer, &times) == 0 && times.it_value.tv_nsec != 0) return true;
  }
  return false;
}

/// Stops itself, so that the reader can go away.
void outlive_reader() {
  require(has_running_timer(), "no timer");
  std::raise(SIGSTOP);
  for (int i = 0; i < 100 && has_running_timer(); ++i) spin();
  require(!has_running_timer(), "a timer");
  run_forked();
  execl(arguments[0], arguments[0], "spin", nullptr);
  require(false, "exec");
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the abort fails the test
int main(int /*count*/, char** words) {
  arguments = words;
  const std::map<std::string, void (*)()> actions{
      {"spin", [] { spin(); }},
      {"kill", [] { spin(), std::raise(SIGKILL); }},
      {"_exit", [] { spin(), _exit(7); }},
      {"exec", [] { spin(), execv(arguments[2], arguments + 2); }},
      {"state", print_state},
      {"child", start_child},
      {"threads", run_threads},
      {"fork", run_forked},
      {"short-threads", run_short_threads},
      {"short-processes", run_short_processes},
      {"fiber", run_fiber},
      {"hand-made-fiber", run_hand_made_fiber},
      {"start-routine", check_start_routine},
      {"sandbox", run_in_sandbox},
      {"small-signal-stack", use_small_signal_stack},
      {"withdrawn", be_withdrawn},
      {"sleep", sleep_often},
      {"plugins", run_plugins},
      {"outlive", outlive_reader}};
  actions.at(words[1])();
}
