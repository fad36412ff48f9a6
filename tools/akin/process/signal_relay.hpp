// Passes the command's signals on to its program, unless the program has received them itself.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <deque>
#include <utility>

#include "signal_witness.hpp"

namespace akin::command {

inline bool is_stop_signal(int number) {
  return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

class SignalRelay {
 public:
  SignalRelay(pid_t program, const SignalWitness& witness) : program_{program}, witness_{witness} {}

  [[nodiscard]] bool is_idle() const { return held_.empty(); }

  /// Holds a signal back until the witness has had time to report it too.
  void hold(const siginfo_t& signal) {
    const int number = signal.si_signo;
    // Stopping and continuing cancel each other while they are pending, in the witness as well.
    if (number == SIGCONT || is_stop_signal(number)) {
      erase_held([&](const Arrival& held) {
        return number == SIGCONT ? is_stop_signal(held.number) : held.number == SIGCONT;
      });
      stop_signal_ = number == SIGCONT ? 0 : number;
    }
    held_.push_back(arrival_of(signal));
  }

  /// Sends all held signals without asking the witness. This is for signals that may have arrived
  /// before the program existed.
  void send_all_now() {
    for (Arrival& held : held_) send(held);
  }

  /// Drops the held signals that the witness got too, and sends the others once their delay is
  /// over.
  void send_those_due() {
    const Clock::time_point now = Clock::now();
    while (const auto report = witness_.next_report()) witnessed_.push_back(arrival_of(*report));
    while (!witnessed_.empty() && witnessed_.front().time + witness_memory < now)
      witnessed_.pop_front();
    // A program that has left the process group no longer gets that group's signals.
    if (getpgid(program_) != getpgrp()) witnessed_.clear();
    for (auto seen = witnessed_.begin(); seen != witnessed_.end();)
      seen = drop_held_like(*seen) ? witnessed_.erase(seen) : seen + 1;
    for (; !held_.empty() && held_.front().time + delay <= now; held_.pop_front())
      send(held_.front());
  }

  /// A shell sees only the command, which must therefore stop when the job was told to and the
  /// program has. Returns once the command is continued.
  void stop_with_program() {
    if (stop_signal_ == 0 || !is_idle()) return;
    sigset_t signals;
    sigpending(&signals);
    if (sigismember(&signals, SIGCONT) == 1) return;
    sigemptyset(&signals);
    sigaddset(&signals, stop_signal_);
    raise(std::exchange(stop_signal_, 0));
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// How long a signal is held. A batch system signals a job's processes one by one, and the
  /// witness may have to wait for a core.
  static constexpr std::chrono::milliseconds delay{100};
  static constexpr std::chrono::milliseconds witness_memory{500};

  struct Arrival {
    int number;
    pid_t sender;  // Zero for a terminal.
    bool has_value;
    sigval value;
    Clock::time_point time;
    bool is_sent;
  };

  static Arrival arrival_of(const siginfo_t& signal) {
    return {signal.si_signo, signal.si_pid, signal.si_code == SI_QUEUE,
            signal.si_value, Clock::now(),  false};
  }

  template <class Predicate>
  void erase_held(Predicate is_erased) {
    held_.erase(std::remove_if(held_.begin(), held_.end(), is_erased), held_.end());
  }

  /// Drops the held signal that matches one that the witness got, and returns whether there was
  /// one. Only real-time signals queue, so for any other signal all matches are dropped: `timeout`
  /// sends its signal to the command, and then again to the process group.
  bool drop_held_like(const Arrival& seen) {
    const auto is_like = [&](const Arrival& held) {
      return held.number == seen.number && held.sender == seen.sender;
    };
    const auto first = std::find_if(held_.begin(), held_.end(), is_like);
    if (first == held_.end()) return false;
    held_.erase(first);
    if (seen.number < SIGRTMIN) erase_held(is_like);
    return true;
  }

  void send(Arrival& held) const {
    if (std::exchange(held.is_sent, true)) return;
    if (held.number == SIGCONT) witness_.resume();
    if (held.has_value) {
      sigqueue(program_, held.number, held.value);
    } else {
      kill(program_, held.number);
    }
  }

  pid_t program_;
  const SignalWitness& witness_;
  std::deque<Arrival> held_;
  std::deque<Arrival> witnessed_;
  int stop_signal_ = 0;  // The last stop signal, unless SIGCONT has followed it.
};

}  // namespace akin::command
