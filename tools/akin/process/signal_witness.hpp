// Tells a signal that the whole job received from one that was sent to the command alone. Nothing
// in a signal says which it is, and only the second kind must be passed on to the program.
#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>

namespace akin::command {

/// Makes a forked process end with its parent, even if that is killed by SIGKILL.
inline void die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
}

/// An idle process beside the program, which reports each signal that it gets. Nobody addresses it,
/// so it gets just those that go to the process group or to every process of a batch job. If it
/// can't be started it reports nothing, and all signals are passed on.
class SignalWitness {
 public:
  /// The caller must have blocked all signals.
  SignalWitness() {
    std::ifstream file{"/proc/self/cmdline"};
    const std::string command_line{std::istreambuf_iterator<char>{file}, {}};
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return;
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ == 0) {
      die_with(parent);
      drop_name(command_line);
      report_signals(ends[1]);
    }
    close(ends[1]);
    reports_ = ends[0];
  }
  SignalWitness(const SignalWitness&) = delete;
  SignalWitness& operator=(const SignalWitness&) = delete;
  ~SignalWitness() {
    if (reports_ >= 0) close(reports_);
    if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
  }

  /// The next signal that the witness has reported, if any. This doesn't wait.
  [[nodiscard]] std::optional<siginfo_t> next_report() const {
    siginfo_t signal{};
    if (read(reports_, &signal, sizeof signal) != sizeof signal) return std::nullopt;
    return signal;
  }

  /// Continues the witness. A job may be stopped as a whole, and then only the command be
  /// continued.
  void resume() const {
    if (process_ > 0) kill(process_, SIGCONT);
  }

 private:
  /// Hides that the witness is a copy of akin. Otherwise `pkill akin` and `pidof akin` would find
  /// it too, and their signal would be taken for one that the program already has.
  static void drop_name(const std::string& command_line) {
    prctl(PR_SET_NAME, "signal-witness");
    prctl(PR_SET_DUMPABLE, 0);  // This hides the link to the executable.
    if (std::strcmp(program_invocation_name, command_line.c_str()) == 0)
      std::memset(program_invocation_name, 0, command_line.size());
  }

  [[noreturn]] static void report_signals(int pipe) {
    sigset_t all;
    sigfillset(&all);
    for (siginfo_t signal{};;) {
      if (sigwaitinfo(&all, &signal) < 0) continue;
      if (write(pipe, &signal, sizeof signal) < 0 && errno != EAGAIN) _exit(1);
    }
  }

  pid_t process_ = -1;
  int reports_ = -1;
};

}  // namespace akin::command
