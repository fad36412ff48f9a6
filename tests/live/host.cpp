// A program for the tests of whole processes. Each argument is a step, such as `scope=name`.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <akin/similarity.hpp>

#include "library.hpp"
#include "loads.hpp"

namespace {

void call_plugin(const std::string& path) {
  void* plugin = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (plugin == nullptr) {
    std::fprintf(stderr, "%s\n", dlerror());
    std::exit(3);
  }
  reinterpret_cast<void (*)()>(dlsym(plugin, "run_plugin"))();
  dlclose(plugin);
}

void fork_a_child() {
  if (fork() == 0) {
    { AKIN_SCOPE("child"); }
    std::exit(0);
  }
  wait(nullptr);
}

/// Its file is linked before the collector's, so it is constructed first.
struct Global {
  Global() {
    if (is_marked) AKIN_SCOPE("constructor");
  }
  ~Global() {
    if (is_marked) AKIN_SCOPE("destructor");
  }
  bool is_marked = std::getenv("MARK_GLOBAL") != nullptr;
} global;

void measure_a_pool() {
  std::thread{[] { loads::hash_for(60); }}.detach();
  static_cast<void>(akin::measure("waiting", [] { usleep(1000); }));
}

void take_steps(long calls) {
  for (long call = 0; call < calls; ++call) {
    AKIN_SCOPE("step");
    loads::divide_for(0.001);
  }
}

void allocate(long calls) {
  for (long call = 0; call < calls; ++call) {
    AKIN_SCOPE("allocate");
    std::vector<std::string> blocks(2000, std::string(2000, 'x'));
  }
}

void fork_workers(int workers) {
  for (int worker = 0; worker < workers; ++worker) {
    if (fork() != 0) continue;
    take_steps(100);
    std::exit(0);
  }
  while (wait(nullptr) > 0) continue;
}

void fork_brief_worker() {
  if (fork() == 0) {
    AKIN_SCOPE("brief");
    _exit(0);
  }
  wait(nullptr);
}

void use_up_address_space() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_AS, &none);
}

void become_nobody() {
  constexpr id_t nobody = 65'534;
  if (setgid(nobody) != 0 || setuid(nobody) != 0) std::exit(3);
}

/// Waits for two changes, since the first may be of a checkpoint that was begun earlier. An open
/// scope makes each differ from the last.
void await_checkpoint(const std::string& path) {
  AKIN_SCOPE("waiting");
  std::error_code not_yet;
  auto last = std::filesystem::last_write_time(path, not_yet);
  for (int changes = 0; changes < 2;) {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    const auto now = std::filesystem::last_write_time(path, not_yet);
    changes += std::exchange(last, now) != now ? 1 : 0;
  }
}

/// The parent ends once its child has a file. The child then goes on with the remaining steps.
void leave_child_behind() {
  const pid_t parent = getpid();
  if (fork() == 0) {
    AKIN_SCOPE("waiting");
    while (getppid() == parent) usleep(1000);
    return;
  }
  const auto count_profiles = [] {
    const std::filesystem::directory_iterator files{"."};
    return std::count_if(begin(files), end(files),
                         [](const auto& file) { return file.path().extension() == ".json"; });
  };
  while (count_profiles() < 2) usleep(1000);
  usleep(100'000);  // the child counts its file just after it has written it
  std::exit(0);
}

void exit_on_alarm() {
  std::signal(SIGALRM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler): as hosts do
  const itimerval soon{{}, {0, 30'000}};
  setitimer(ITIMER_REAL, &soon, nullptr);
}

void take_last_step(const std::string& step, const std::string& value) {
  if (step == "exit") std::exit(0);
  if (step == "_exit") _exit(0);
  if (step == "quick-exit") std::quick_exit(0);
  if (step == "abort") std::abort();
  if (step == "raise") std::raise(std::stoi(value));
  if (step == "exit-on-thread") std::thread{[] { std::exit(0); }}.join();
  if (step == "exec") execl("/proc/self/exe", "host", value.c_str(), nullptr);
}

void take_step(const std::string& step, const std::string& value) {
  take_last_step(step, value);
  if (step == "steps") take_steps(std::stol(value));
  if (step == "allocate") allocate(std::stol(value));
  if (step == "workers") fork_workers(std::stoi(value));
  if (step == "brief-worker") fork_brief_worker();
  if (step == "leave-child") leave_child_behind();
  if (step == "no-memory") use_up_address_space();
  if (step == "become-nobody") become_nobody();
  if (step == "await") await_checkpoint(value);
  if (step == "exit-on-alarm") exit_on_alarm();
  if (step == "shell" && std::system(value.c_str()) != 0) std::exit(3);
  if (step == "is-single" && __libc_single_threaded == 0) std::exit(3);
  if (step == "measure") static_cast<void>(akin::measure("body", [] { loads::hash(10'000); }));
  if (step == "scope") AKIN_SCOPE(value);
  if (step == "begin") akin::begin_scope(value);
  if (step == "end") akin::end_scope(value);
  if (step == "divide") loads::divide_for();
  if (step == "measure-pool") measure_a_pool();
  if (step == "measure-nothing") {
    akin::detail::service().measure("nothing", {nullptr, loads::repeat_nothing});
  }
  if (step == "library") run_library();
  if (step == "plugin") call_plugin(value);
  if (step == "load" && dlopen(value.c_str(), RTLD_NOW) == nullptr) std::exit(3);
  if (step == "fork") fork_a_child();
  if (step == "cd" && chdir(value.c_str()) != 0) std::exit(3);
  if (step == "print") std::puts(value.c_str());
  if (step == "idle-thread") std::thread{pause}.detach();
  if (step == "busy-thread") {
    std::thread{[] {
      for (;;) AKIN_SCOPE("busy");
    }}.detach();
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the abort fails the test
int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const std::size_t equals = argument.find('=');
    take_step(argument.substr(0, equals), argument.substr(equals + 1));
  }
}
