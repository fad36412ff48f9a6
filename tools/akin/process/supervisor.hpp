// Finds and starts the programs that the command works with.
#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace akin::command {

using Variables = std::map<std::string, std::string>;

class SignalRelay;

/// Where a program's standard output goes.
enum class Output { kept, to_stderr };

/// How a program ended.
struct Ending {
  int exit_code = 0;  ///< As in a shell: 128 plus the signal's number, if one ended it.
  bool is_by_signal = false;
};

/// Runs programs in the command's place. While it exists the command survives every signal that can
/// be caught, and the running program receives each of them once.
class Supervisor {
 public:
  Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Runs the program `words[0]` with these variables added to the environment, and waits for it.
  /// `prepare` gets its process before it begins. Throws if it can't be started.
  Ending run(std::vector<std::string> words, const Variables& variables, Output output,
             const std::function<void(pid_t)>& prepare = {});

  /// The first signal so far that would have ended the command, or zero. Call it between programs.
  int terminating_signal();

 private:
  std::optional<siginfo_t> next_signal(const timespec& timeout);
  [[noreturn]] void become_program(char* const* argv, Output output, int channel) const;
  Ending wait_for(pid_t program, SignalRelay& relay);

  sigset_t old_mask_{};
  struct sigaction old_child_action_ {};
  int terminating_signal_ = 0;
};

/// The paths of the Kokkos tool, of the preloaded sampler and of akin-suite, which lie near the
/// command as it was built or installed. A path is empty if the file isn't there.
std::string kokkos_tool_path();
std::string preload_library_path();
std::string suite_path();

}  // namespace akin::command
