// This machine's profile of the reference suite, which is measured at its first use and then
// cached.
#pragma once

#include <dirent.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include <akin/backends/doctor.hpp>
#include <akin/collect/machine.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/model/feature_set.hpp>

#include "common/messages.hpp"
#include "common/values.hpp"
#include "process/supervisor.hpp"

namespace akin::command {

inline std::filesystem::path cache_folder() {
  const std::string cache = variable("XDG_CACHE_HOME");
  const std::string home = variable("HOME");
  if (cache.empty() && home.empty())
    throw Error{"there is no folder for the suite's profile; set XDG_CACHE_HOME"};
  std::filesystem::path folder = (cache.empty() ? home + "/.cache" : cache) + "/akin";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) refuse("can't create '{}': {}; set XDG_CACHE_HOME", folder.native(), error.message());
  return folder;
}

/// Unsets akin's variables. They were set for an application, and must not affect a profile that is
/// cached for all.
inline void forget_settings() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name{*entry, std::strcspn(*entry, "=")};
    if (name.rfind("AKIN_", 0) == 0 && name != "AKIN_SUITE") names.push_back(name);
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

inline std::set<std::string> available_backends() {
  std::set<std::string> names;
  for (const BackendStatus& backend : akin::doctor()) {
    if (backend.available) names.insert(backend.name);
  }
  return names;
}

/// The nodes of a cluster share a home folder, so the name is a hash of all that affects the
/// features: the CPU, the back ends and the suite's executable.
inline std::string cache_name(const std::string& program, const std::set<std::string>& backends) {
  const std::string key = fmt::format(
      "{};{};{};{}", machine_name(), fmt::join(backends, ", "), std::filesystem::file_size(program),
      std::filesystem::last_write_time(program).time_since_epoch().count());
  return fmt::format("suite-{:016x}.akin.json", std::hash<std::string>{}(key));
}

inline void measure_suite(const std::string& program, const std::string& path) {
  note("measuring the reference suite once for this machine, which takes about 40 s");
  const int code =
      Supervisor{}.run({program, "--quiet", "-o", path}, {}, Output::to_stderr).exit_code;
  if (code != 0) refuse("'{}' ended with exit code {}", program, code);
}

/// The suite's profile, to compare `profile` with. Messages suggest `flag`, which names other files
/// to compare with.
inline Profile suite_for(const Profile& profile, const FeatureNames& features, const char* flag) {
  forget_settings();
  const std::set<std::string> backends = available_backends();
  if (features.empty() && !can_measure_like(profile, backends)) {
    refuse(
        "the kernels have no features that the reference suite would have on this machine; "
        "name a file with {}, which may be the same one",
        flag);
  }
  std::string program = variable("AKIN_SUITE");
  if (program.empty()) program = suite_path();
  if (program.empty()) refuse("akin-suite isn't beside akin; set AKIN_SUITE, or give {}", flag);
  if (!std::filesystem::is_regular_file(program))
    refuse("AKIN_SUITE is '{}', which is no file", program);
  const std::string path = cache_folder() / cache_name(program, backends);
  // Two suites at once would disturb each other's measurements, so the folder is locked.
  const std::unique_ptr<DIR, int (*)(DIR*)> folder{opendir(cache_folder().c_str()), closedir};
  if (folder == nullptr)
    refuse("can't open '{}': {}", cache_folder().native(), std::strerror(errno));
  if (flock(dirfd(folder.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    note("waiting for another akin, which has the reference suite");
    flock(dirfd(folder.get()), LOCK_EX);
  }
  try {
    if (std::filesystem::exists(path)) return load(path);
  } catch (const Error& damaged) {
    note(damaged.what());
  }
  measure_suite(std::filesystem::absolute(program), path);
  Profile suite = load(path);
  note("it is kept in " + path);
  return suite;
}

}  // namespace akin::command
