// The interface through which `ProgramRun` samples an unmodified program.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <akin/model/run.hpp>

namespace akin::detail {

struct RecorderOptions {
  std::string program;  // the name that is passed to `execvp`
  bool are_kernels_loops;
  bool gives_way_to_scopes;
  std::string preload_library;
};

class ProgramRecorder {
 public:
  virtual ~ProgramRecorder() = default;

  /// Returns whether the program, or one that it starts, could have scopes or Kokkos kernels
  /// to which this recorder gives way.
  [[nodiscard]] virtual bool may_have_scopes() const = 0;

  /// Returns the variables that the program needs in order to be sampled.
  [[nodiscard]] virtual std::map<std::string, std::string> variables() const = 0;

  /// Starts to sample a child process from its next `exec` on.
  virtual void attach(pid_t child) = 0;

  /// Analyses the new samples, and returns how long to wait before the next call.
  virtual std::chrono::nanoseconds run_round() = 0;

  /// Returns the runs so far, one for each rank, without hot spots. There are none until there
  /// is a kernel.
  virtual std::vector<Run> checkpoint() = 0;

  /// Returns the whole runs, once the child has been waited for. There are none if they would say
  /// nothing.
  virtual std::vector<Run> finish() = 0;

  /// Returns why `finish` returned no run, and the remedy.
  [[nodiscard]] virtual std::string why_no_kernels() const = 0;
};

/// It is a weak symbol, which is null in a build without Zydis or libdw. It throws the cause and
/// the remedy if no program can be sampled here.
[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<ProgramRecorder> make_program_recorder(
    const RecorderOptions& options);

}  // namespace akin::detail
