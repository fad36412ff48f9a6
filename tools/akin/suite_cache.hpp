// This machine's profile of the reference suite, which is measured at its first use.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include <akin/backends/doctor.hpp>
#include <akin/detail/collect/environment.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/support/write_file.hpp>
#include <akin/detail/system/log.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/model/feature_set.hpp>

#include "process.hpp"

namespace akin::command {

inline std::filesystem::path cache_folder() {
  const std::string cache = detail::environment("XDG_CACHE_HOME");
  const std::string home = detail::environment("HOME");
  if (cache.empty() && home.empty())
    throw Error{"there is no folder for the suite's profile; set XDG_CACHE_HOME"};
  std::filesystem::path folder = (cache.empty() ? home + "/.cache" : cache) + "/akin";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    detail::fail("can't create '{}': {}; set XDG_CACHE_HOME", folder.native(), error.message());
  return folder;
}

/// What was set for an application mustn't shape a profile that is kept for all.
inline void forget_settings() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name{*entry, std::strcspn(*entry, "=")};
    if (detail::starts_with(name, "AKIN_") && name != "AKIN_SUITE") names.push_back(name);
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

/// A cluster's nodes share a home, so the name stands for all that changes the features.
inline std::string cache_name(const std::string& program, const std::set<std::string>& backends) {
  const std::string key =
      fmt::format("{};{};{};{}", detail::cpu_name(), detail::joined(backends),
                  std::filesystem::file_size(program),
                  std::filesystem::last_write_time(program).time_since_epoch().count());
  return fmt::format("suite-{:016x}.akin.json", std::hash<std::string>{}(key));
}

inline bool could_compare(const Profile& profile, const std::set<std::string>& backends) {
  return std::any_of(profile.kernels().begin(), profile.kernels().end(), [&](const Kernel& kernel) {
    return detail::can_be_measured_by(kernel, backends);
  });
}

inline void measure_suite(const std::string& program, const std::string& path) {
  detail::log_line("measuring the reference suite once for this machine, which takes about 40 s");
  const int code =
      Supervisor{}.run({program, "--quiet", "-o", path}, {}, Output::to_stderr).exit_code;
  if (code != 0) detail::fail("'{}' ended with exit code {}", program, code);
}

/// `option` is the one that names other references.
inline Profile suite_for(const Profile& profile, const FeatureNames& features, const char* option) {
  forget_settings();
  const std::set<std::string> backends = available_backends();
  if (features.empty() && !could_compare(profile, backends)) {
    detail::fail(
        "the kernels have no features that the reference suite would have on this machine; "
        "name a file with {}, which may be the same one",
        option);
  }
  std::string program = detail::environment("AKIN_SUITE");
  if (program.empty()) program = suite_path();
  if (program.empty())
    detail::fail("akin-suite isn't beside akin; set AKIN_SUITE, or give {}", option);
  if (!std::filesystem::is_regular_file(program))
    detail::fail("AKIN_SUITE is '{}', which is no file", program);
  const std::string path = cache_folder() / cache_name(program, backends);
  // Two suites at once would disturb each other.
  const detail::OpenFile lock{open(cache_folder().c_str(), O_RDONLY | O_CLOEXEC)};
  if (flock(lock.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    detail::log_line("waiting for another akin, which has the reference suite");
    flock(lock.descriptor, LOCK_EX);
  }
  try {
    if (std::filesystem::exists(path)) return load(path);
  } catch (const Error& damaged) {
    detail::log_line(damaged.what());
  }
  measure_suite(std::filesystem::absolute(program), path);
  Profile suite = load(path);
  detail::log_line("it is kept in " + path);
  return suite;
}

}  // namespace akin::command
