// Profiles another program, with or without scopes, as `akin run` does.
#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <string>

#include <akin/detail/api.hpp>
#include <akin/io/parts_folder.hpp>

namespace akin {

namespace detail {
class ProgramWatcher;
}

/// What the kernels of a program are.
enum class KernelKind {
  automatic,  ///< Its scopes and Kokkos kernels if it has any, and otherwise its functions.
  scopes,     ///< Its scopes and Kokkos kernels.
  functions,  ///< Its hot functions, each with the small functions that it calls.
  loops       ///< Its hot loop nests, each with the small functions that it calls.
};

/// The options of a `ProgramRun`.
struct ProgramOptions {
  KernelKind kernels = KernelKind::automatic;  ///< What a kernel is.
  /// The path of `libakin-preload.so`, which samples functions and loops where perf is refused.
  std::string preload_library = {};
};

/// One run of a program, which leaves its profile in a `PartsFolder`. The caller forks, calls
/// `attach`, lets the child set the `variables` and execute the program, waits for it, and calls
/// `finish`.
class ProgramRun {
 public:
  /// Adds a repeat to `folder`. `program` is the name that the child will pass to `execvp`. Throws
  /// `Error` if functions or loops are asked for and can't be sampled here.
  AKIN_API ProgramRun(PartsFolder& folder, const std::string& program,
                      const ProgramOptions& options = {});
  ProgramRun(const ProgramRun&) = delete;             ///< A run has one owner.
  ProgramRun& operator=(const ProgramRun&) = delete;  ///< A run has one owner.
  AKIN_API ~ProgramRun();                             ///< Stops the sampling.

  /// Returns the variables to add to the program's environment. They include `AKIN_OUTPUT` if
  /// scopes could give its kernels.
  [[nodiscard]] AKIN_API std::map<std::string, std::string> variables() const;

  /// Samples a child process and its descendants from its next `exec` on. A thread of this process
  /// analyses the samples. Throws like the constructor.
  AKIN_API void attach(pid_t child);

  /// Writes the functions or loops to the folder, unless scopes give the kernels. It returns an
  /// empty string if the run has left a profile, and otherwise the reason.
  AKIN_API std::string finish();

 private:
  std::unique_ptr<detail::ProgramWatcher> watcher_;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/startup/program_run.ipp>
#endif
