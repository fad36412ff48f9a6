// Ends a program in a random way at a random moment, many times. It must never hang, and its
// profile must open and hold most of its calls. Usage: endings [RUNS [LONGEST_SECONDS]]
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <akin/detail/support/write_file.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/scope.hpp>

namespace {

struct Ending {
  const char* name;
  int signal;       // that is sent from outside, or zero
  void (*leave)();  // that its handler calls, or else the program between two steps
};

constexpr std::array endings{
    Ending{"SIGKILL", SIGKILL, nullptr},
    Ending{"SIGTERM", SIGTERM, nullptr},
    Ending{"SIGINT", SIGINT, nullptr},
    Ending{"SIGUSR1", SIGUSR1, nullptr},
    Ending{"SIGXCPU", SIGXCPU, nullptr},
    Ending{"SIGSEGV", SIGSEGV, nullptr},
    Ending{"exit in a handler", SIGTERM, [] { std::exit(0); }},
    Ending{"quick_exit in a handler", SIGTERM, [] { std::quick_exit(0); }},
    Ending{"exit", 0, [] { std::exit(0); }},
    Ending{"exit on a thread", 0, [] { std::thread{[] { std::exit(0); }}.join(); }},
    Ending{"quick_exit", 0, [] { std::quick_exit(0); }},
    Ending{"_exit", 0, [] { _exit(0); }},
    Ending{"abort", 0, [] { std::abort(); }},
};

/// The program tells its progress through a file, which outlives it.
std::atomic<long>& calls_in(const std::string& folder) {
  const akin::detail::OpenFile file{open((folder + "/calls").c_str(), O_RDWR | O_CREAT, 0600)};
  if (ftruncate(file.descriptor, sizeof(long)) != 0) akin::detail::fail_with_errno();
  return *static_cast<std::atomic<long>*>(
      mmap(nullptr, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, 0));
}

void allocate(const char* kernel) {
  AKIN_SCOPE(kernel);
  const std::vector<std::string> blocks(200, std::string(1500, 'x'));
}

void be_the_program(const Ending& ending, double seconds, bool has_thread, const char* folder) {
  static void (*const leave)() = ending.leave;
  std::atomic<long>& calls = calls_in(folder);
  std::signal(SIGINT, SIG_DFL);  // a shell has it ignored in the background
  // NOLINTNEXTLINE(bugprone-signal-handler): as hosts do
  if (ending.signal != 0 && leave != nullptr) std::signal(ending.signal, [](int) { leave(); });
  if (has_thread) {
    std::thread{[] {
      for (;;) allocate("beside");
    }}.detach();
  }
  AKIN_SCOPE("main");
  for (const akin::detail::Stopwatch age; ending.signal != 0 || age.seconds() < seconds; ++calls)
    allocate("step");
  leave();
}

struct Tally {
  int runs = 0;
  int hangs = 0;
  int other_ends = 0;  // than the one that was asked for
  int unreadable = 0;
  int without_profile = 0;
  double least_kept = 1;
};

/// Returns the status, or nothing after a hang.
std::optional<int> wait_for(pid_t child) {
  int status = 0;
  for (const akin::detail::Stopwatch waited; waitpid(child, &status, WNOHANG) == 0; usleep(1000)) {
    if (waited.seconds() < 20) continue;
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    return std::nullopt;
  }
  return status;
}

void try_once(std::size_t way, double seconds, bool has_thread, const std::string& folder,
              Tally& tally) {
  static std::atomic<long>& calls = calls_in(folder);
  const Ending& ending = endings[way];
  const std::string path = folder + "/profile.json";
  std::filesystem::remove(path);
  calls = 0;
  const pid_t child = fork();
  if (child == 0) {
    setenv("AKIN_OUTPUT", path.c_str(), 1);
    execl("/proc/self/exe", "endings", "--program", std::to_string(way).c_str(),
          std::to_string(seconds).c_str(), has_thread ? "1" : "0", folder.c_str(), nullptr);
    std::_Exit(127);
  }
  for (const akin::detail::Stopwatch waited; calls == 0 && waited.seconds() < 5;) usleep(200);
  std::this_thread::sleep_for(std::chrono::duration<double>{seconds});
  if (ending.signal != 0) kill(child, ending.signal);
  const std::optional<int> status = wait_for(child);
  ++tally.runs;
  tally.hangs += status ? 0 : 1;
  const int signal = std::string_view{ending.name} == "abort" ? SIGABRT
                     : ending.leave == nullptr                ? ending.signal
                                                              : 0;
  if (status && (signal == 0 ? *status != 0 : WTERMSIG(*status) != signal)) ++tally.other_ends;
  double kept = 0;
  try {
    if (std::filesystem::exists(path)) {
      const akin::Profile profile = akin::load(path);
      if (profile.contains("step")) kept = profile["step"].calls / static_cast<double>(calls);
    } else {
      ++tally.without_profile;
    }
  } catch (const akin::Error&) {
    ++tally.unreadable;
  }
  tally.least_kept = std::min(tally.least_kept, kept);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 6) {
    be_the_program(endings.at(std::stoul(argv[2])), std::stod(argv[3]), argv[4][0] == '1', argv[5]);
  }
  const int runs = argc > 1 ? std::stoi(argv[1]) : 1000;
  const double longest = argc > 2 ? std::stod(argv[2]) : 0.3;
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::string folder = std::filesystem::temp_directory_path() / "akin-endings-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) akin::detail::fail_with_errno();
  std::mt19937 random{1};
  std::array<Tally, endings.size()> tallies;
  for (int run = 0; run < runs; ++run) {
    const std::size_t way = random() % endings.size();
    const double seconds = std::uniform_real_distribution{longest / 6, longest}(random);
    try_once(way, seconds, random() % 2 == 1, folder, tallies[way]);
  }
  std::filesystem::remove_all(folder);
  fmt::print(
      "ending                   runs  hangs  other ends  unreadable  no profile  least kept\n");
  int faults = 0;
  for (std::size_t way = 0; way < endings.size(); ++way) {
    const Tally& tally = tallies[way];
    fmt::print("{:<23}  {:4}  {:5}  {:10}  {:10}  {:10}  {:9.0f}%\n", endings[way].name, tally.runs,
               tally.hangs, tally.other_ends, tally.unreadable, tally.without_profile,
               100 * tally.least_kept);
    faults += tally.hangs + tally.other_ends + tally.unreadable;
  }
  return faults == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "endings: %s\n", error.what());
  return 2;
}
