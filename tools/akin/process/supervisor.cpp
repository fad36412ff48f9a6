// Starts a program, waits for it, and passes signals on to it.
#include "supervisor.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "common/messages.hpp"
#include "signal_relay.hpp"

namespace akin::command {
namespace {

constexpr timespec no_wait{};
constexpr timespec short_wait{0, 2'000'000};
constexpr timespec long_wait{0, 250'000'000};  // Finite, so that the witness's reports expire.

bool would_terminate(int number) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  return action.sa_handler != SIG_IGN && !is_stop_signal(number) && number != SIGCONT &&
         number != SIGCHLD && number != SIGURG && number != SIGWINCH;
}

/// Whether the signal concerns only the command, such as the SIGCHLD of its child or the SIGPIPE of
/// its own write.
bool is_about_command(const siginfo_t& signal) {
  if (signal.si_signo == SIGCHLD) return signal.si_code > 0;
  return signal.si_code == SI_USER && signal.si_pid == getpid();
}

[[noreturn]] void fail_to_run(const std::string& program, int error) {
  refuse("can't run '{}': {}", program, std::strerror(error));
}

std::string beside_command(const char* as_installed, const char* as_built) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* relative : {as_installed, as_built}) {
    if (std::filesystem::is_regular_file(folder / relative))
      return (folder / relative).lexically_normal();
  }
  return {};
}

}  // namespace

Supervisor::Supervisor() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &old_mask_);
  const struct sigaction by_default {};  // An ignored SIGCHLD would discard the exit code.
  sigaction(SIGCHLD, &by_default, &old_child_action_);
}

Supervisor::~Supervisor() {
  while (next_signal(no_wait)) continue;
  sigaction(SIGCHLD, &old_child_action_, nullptr);
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

int Supervisor::terminating_signal() {
  while (next_signal(no_wait)) continue;
  return terminating_signal_;
}

std::optional<siginfo_t> Supervisor::next_signal(const timespec& timeout) {
  sigset_t all;
  sigfillset(&all);
  siginfo_t signal{};
  if (sigtimedwait(&all, &signal, &timeout) < 0) return std::nullopt;
  if (terminating_signal_ == 0 && !is_about_command(signal) && would_terminate(signal.si_signo))
    terminating_signal_ = signal.si_signo;
  return signal;
}

/// Runs in the child. It waits until the parent shuts the channel, and then executes the program.
/// If that fails, it sends errno back.
void Supervisor::become_program(char* const* argv, Output output, int channel) const {
  if (output == Output::to_stderr) dup2(STDERR_FILENO, STDOUT_FILENO);
  sigaction(SIGCHLD, &old_child_action_, nullptr);
  int error = 0;
  recv(channel, &error, sizeof error, 0);
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  execvp(argv[0], argv);
  error = errno;
  send(channel, &error, sizeof error, MSG_NOSIGNAL);
  _exit(127);
}

Ending Supervisor::wait_for(pid_t program, SignalRelay& relay) {
  bool is_stopped = false;
  for (;;) {
    int status = 0;
    const pid_t changed = waitpid(program, &status, WNOHANG | WUNTRACED | WCONTINUED);
    if (changed < 0) refuse("can't wait for the program: {}", std::strerror(errno));
    if (changed > 0) {
      if (WIFEXITED(status)) return {WEXITSTATUS(status), false};
      if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), true};
      is_stopped = WIFSTOPPED(status);
    }
    if (is_stopped) relay.stop_with_program();
    auto signal = next_signal(relay.is_idle() ? long_wait : short_wait);
    for (; signal; signal = next_signal(no_wait)) {
      if (!is_about_command(*signal)) relay.hold(*signal);
    }
    relay.send_those_due();
  }
}

Ending Supervisor::run(std::vector<std::string> words, const Variables& variables, Output output,
                       const std::function<void(pid_t)>& prepare) {
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  const SignalWitness witness;
  std::array<int, 2> channel{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) != 0)
    fail_to_run(words[0], errno);
  const pid_t command = getpid();
  const pid_t program = fork();
  if (program == 0) {
    die_with(command);
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    become_program(argv.data(), output, channel[1]);
  }
  int error = program < 0 ? errno : 0;
  close(channel[1]);
  SignalRelay relay{program, witness};
  if (program > 0) {
    try {
      if (prepare) prepare(program);
    } catch (...) {
      kill(program, SIGKILL);
      waitpid(program, nullptr, 0);
      close(channel[0]);
      throw;
    }
    // The child still blocks all signals, so one that is pending there too is delivered only once.
    while (const auto signal = next_signal(no_wait)) {
      if (!is_about_command(*signal)) relay.hold(*signal);
    }
    relay.send_all_now();
    shutdown(channel[0], SHUT_WR);
  }
  const Ending ending = program > 0 ? wait_for(program, relay) : Ending{};
  recv(channel[0], &error, sizeof error, MSG_DONTWAIT);
  close(channel[0]);
  if (error != 0) fail_to_run(words[0], error);
  return ending;
}

std::string kokkos_tool_path() {
  return beside_command(AKIN_LIBRARY_FOLDER "/libakin-kokkos.so", "../kokkos/libakin-kokkos.so");
}

std::string preload_library_path() {
  return beside_command(AKIN_LIBRARY_FOLDER "/libakin-preload.so", "../preload/libakin-preload.so");
}

std::string suite_path() {
  return beside_command("akin-suite", "../../benchmarks/suite/akin-suite");
}

}  // namespace akin::command
