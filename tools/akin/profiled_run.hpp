// Runs a program with the variables that make it leave a profile.
#pragma once

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/store/output_file.hpp>
#include <akin/detail/formats/merge_files.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/merge_files.hpp>

#include "commands.hpp"
#include "process.hpp"

namespace akin::command {

/// Such as /dev/stdout, beside which no folder belongs.
inline bool is_device(const std::string& path) {
  using detail::starts_with;
  return starts_with(path, "/proc/") ||
         (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

/// Where each process leaves its part. It is beside the output, which other nodes can reach too,
/// and it is removed only if it is empty or on request.
class PartsFolder {
 public:
  explicit PartsFolder(const std::filesystem::path& output) {
    constexpr std::size_t longest_name = 200;
    const std::string name = output.filename().native().substr(0, longest_name);
    const std::filesystem::path stem = is_device(output) ? "akin" : output.parent_path() / name;
    path_ = std::filesystem::absolute(stem).native() + ".parts-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr)
      detail::fail("can't create '{}': {}", path_, std::strerror(errno));
  }
  PartsFolder(const PartsFolder&) = delete;
  PartsFolder& operator=(const PartsFolder&) = delete;
  ~PartsFolder() {
    for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) rmdir(folder_of(repeat).c_str());
    rmdir(path_.c_str());
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Returns the value of AKIN_OUTPUT for it.
  std::string add_repeat() {
    const std::string folder = folder_of(++repeats_);
    if (mkdir(folder.c_str(), 0777) != 0)
      detail::fail("can't create '{}': {}", folder, std::strerror(errno));
    std::string pattern;
    for (const char c : folder) pattern.append(c == '%' ? 2 : 1, c);
    return pattern + "/%r-%p.json";
  }

  [[nodiscard]] bool has_parts() const {
    for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) {
      if (!detail::parts_in(folder_of(repeat)).empty()) return true;
    }
    return false;
  }

  /// Whether processes that the program has left behind still write. A signal that has ended the
  /// program may be ending them too, so they get a moment.
  [[nodiscard]] bool has_writers() const {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) {
      for (const std::string& part : detail::parts_in(folder_of(repeat))) {
        while (!detail::take_lock(detail::BareFile{part.c_str(), O_RDWR})) {
          if (std::chrono::steady_clock::now() > deadline) return true;
          std::this_thread::sleep_for(std::chrono::milliseconds{10});
        }
      }
    }
    return false;
  }

  [[nodiscard]] std::string advice() const {
    return fmt::format("the parts are kept in '{}', which `akin merge` reads", path_);
  }

  void remove() const {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  [[nodiscard]] std::string folder_of(std::size_t repeat) const {
    return detail::repeat_folder(path_, repeat);
  }

  std::string path_;
  std::size_t repeats_ = 0;
};

/// Kokkos reads the first from version 3.7 on, and stops if the two differ.
inline Variables kokkos_variables() {
  const std::string tool = kokkos_tool_path();
  if (tool.empty()) {
    detail::log_line("libakin-kokkos.so is not installed, so Kokkos kernels aren't recorded");
    return {};
  }
  Variables variables{{"KOKKOS_TOOLS_LIBS", tool}, {"KOKKOS_PROFILE_LIBRARY", tool}};
  for (const auto& variable : variables) {
    const std::string other = detail::environment(variable.first.c_str());
    if (other.empty() || other == tool) continue;
    detail::log_line(fmt::format("Kokkos loads one tool, so {} is replaced", variable.first));
  }
  return variables;
}

/// Returns the exit code of a run that a signal ended, or else the first that isn't zero.
inline int run_repeats(const Arguments& arguments, Supervisor& supervisor, PartsFolder& folder) {
  Variables variables = kokkos_variables();
  if (detail::environment("AKIN_CHECKPOINT_SECONDS").empty())
    variables["AKIN_CHECKPOINT_SECONDS"] = "1";
  int exit_code = 0;
  for (std::size_t done = 1;; ++done) {
    variables["AKIN_OUTPUT"] = folder.add_repeat();
    const Ending ending = supervisor.run(arguments.program, variables,
                                         arguments.json ? Output::to_stderr : Output::kept);
    if (exit_code == 0 || ending.is_by_signal) exit_code = ending.exit_code;
    if (done == arguments.repeat) return exit_code;
    std::string cause;
    if (const int signal = supervisor.terminating_signal(); signal != 0 || ending.is_by_signal) {
      cause = fmt::format("signal {}", signal != 0 ? signal : ending.exit_code - 128);
    } else if (ending.exit_code != 0 && !arguments.keeps_going) {
      cause = fmt::format("exit code {}; --keep-going would go on", ending.exit_code);
    }
    if (cause.empty()) continue;
    detail::log_line(
        fmt::format("run {} of {} is the last, after {}", done, arguments.repeat, cause));
    return exit_code;
  }
}

/// Under `mpirun akin run`, each command sees one rank and the others are not missing.
inline Profile without_missing_siblings(const Profile& profile) {
  std::vector<Run> runs = profile.runs();
  for (Run& run : runs) {
    if (detail::entry_in(run, detail::rank_key) == detail::mpi_rank())
      detail::erase_warnings(run, detail::missing_ranks_code);
  }
  return Profile{std::move(runs)};
}

struct ProfiledRun {
  int exit_code = 0;
  Profile profile;  ///< Of all its processes; no runs if none left any.
};

/// Runs the program and saves its profile, if it left one.
inline ProfiledRun run_profiled(const Arguments& arguments, const std::string& output) {
  Supervisor supervisor;  // from the first file that is created until the profile is safe
  detail::require_writable(output);
  PartsFolder folder{output};
  ProfiledRun result;
  bool has_writers = false;
  try {
    result.exit_code = run_repeats(arguments, supervisor, folder);
    has_writers = folder.has_writers();
    result.profile = merge_parts(folder.path());
    if (detail::has_other_ranks()) result.profile = without_missing_siblings(result.profile);
    if (!result.profile.runs().empty()) save(result.profile, output);
  } catch (const std::exception& error) {
    if (!folder.has_parts()) throw;
    detail::fail("{}; {}", error.what(), folder.advice());
  }
  const std::vector<Run>& runs = result.profile.runs();
  const auto lacks_parts = [](const Run& run) {
    return detail::has_warning(run, detail::unreadable_parts_code);
  };
  if (std::any_of(runs.begin(), runs.end(), lacks_parts)) {
    detail::log_line("some parts can't be read; " + folder.advice());
  } else if (has_writers) {
    detail::log_line("some of the program's processes still run; " + folder.advice());
  } else {
    folder.remove();
  }
  return result;
}

}  // namespace akin::command
