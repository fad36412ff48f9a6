// Implements `PartsFolder`, with the names and locks that the collector uses for its files.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <akin/io/merge_files.hpp>
#include <akin/io/parts_folder.hpp>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/store/output_file.hpp>
#include <akin/detail/formats/merge_files.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

/// Whether the path is one such as /dev/stdout, beside which no folder belongs.
inline bool is_device_path(const std::string& path) {
  return starts_with(path, "/proc/") ||
         (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string output_path_for(const std::string& pattern) {
  return detail::output_path(pattern);
}

AKIN_API PartsFolder::PartsFolder(const std::string& output) {
  const std::filesystem::path file = output;
  constexpr std::size_t longest_name = 200;
  const std::string name = file.filename().native().substr(0, longest_name);
  const std::filesystem::path stem =
      detail::is_device_path(output) ? "akin" : file.parent_path() / name;
  path_ = std::filesystem::absolute(stem).native() + ".parts-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr)
    detail::fail("can't create '{}': {}", path_, std::strerror(errno));
}

AKIN_API PartsFolder::~PartsFolder() {
  for (std::size_t repeat = 1; repeat <= repeats_; ++repeat)
    rmdir(detail::repeat_folder(path_, repeat).c_str());
  rmdir(path_.c_str());
}

AKIN_API std::string PartsFolder::add_repeat() {
  const std::string folder = detail::repeat_folder(path_, ++repeats_);
  if (mkdir(folder.c_str(), 0777) != 0)
    detail::fail("can't create '{}': {}", folder, std::strerror(errno));
  std::string pattern;
  for (const char c : folder) pattern.append(c == '%' ? 2 : 1, c);
  return pattern + "/%r-%p.json";
}

AKIN_API bool PartsFolder::has_parts() const {
  for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) {
    if (!detail::parts_in(detail::repeat_folder(path_, repeat)).empty()) return true;
  }
  return false;
}

AKIN_API bool PartsFolder::has_writers() const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
  for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) {
    for (const std::string& part : detail::parts_in(detail::repeat_folder(path_, repeat))) {
      while (!detail::take_lock(detail::BareFile{part.c_str(), O_RDWR})) {
        if (std::chrono::steady_clock::now() > deadline) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
      }
    }
  }
  return false;
}

AKIN_API Profile PartsFolder::merged() const {
  Profile profile = merge_parts(path_);
  if (!detail::has_other_ranks()) return profile;
  // Under `mpirun akin run`, each command sees only its own rank, and the others are not missing.
  std::vector<Run> runs = profile.runs();
  for (Run& run : runs) {
    if (detail::metadata_value(run, detail::rank_key) == detail::mpi_rank())
      detail::erase_warnings(run, detail::missing_ranks_code);
  }
  return Profile{std::move(runs)};
}

AKIN_API void PartsFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace akin
