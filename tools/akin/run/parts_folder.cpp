// The folder of parts. It shares the collector's code for the names and locks of files.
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

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/store/output_file.hpp>
#include <akin/detail/formats/merge_files.hpp>
#include <akin/io/merge_files.hpp>

#include "common/messages.hpp"
#include "run/parts_folder.hpp"

namespace akin::command {

namespace {

/// Whether the path is one such as /dev/stdout, beside which no folder belongs.
bool is_device(const std::string& path) {
  using detail::starts_with;
  return starts_with(path, "/proc/") ||
         (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

}  // namespace

std::string output_path_for(const std::string& pattern) { return detail::output_path(pattern); }

PartsFolder::PartsFolder(const std::string& output) {
  const std::filesystem::path file = output;
  constexpr std::size_t longest_name = 200;
  const std::string name = file.filename().native().substr(0, longest_name);
  const std::filesystem::path stem = is_device(output) ? "akin" : file.parent_path() / name;
  path_ = std::filesystem::absolute(stem).native() + ".parts-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr)
    refuse("can't create '{}': {}", path_, std::strerror(errno));
}

PartsFolder::~PartsFolder() {
  for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) rmdir(folder_of(repeat).c_str());
  rmdir(path_.c_str());
}

std::string PartsFolder::add_repeat() {
  const std::string folder = folder_of(++repeats_);
  if (mkdir(folder.c_str(), 0777) != 0)
    refuse("can't create '{}': {}", folder, std::strerror(errno));
  std::string pattern;
  for (const char c : folder) pattern.append(c == '%' ? 2 : 1, c);
  return pattern + "/%r-%p.json";
}

bool PartsFolder::has_parts() const {
  for (std::size_t repeat = 1; repeat <= repeats_; ++repeat) {
    if (!detail::parts_in(folder_of(repeat)).empty()) return true;
  }
  return false;
}

bool PartsFolder::has_writers() const {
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

Profile PartsFolder::merged() const {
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

void PartsFolder::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string PartsFolder::folder_of(std::size_t repeat) const {
  return detail::repeat_folder(path_, repeat);
}

}  // namespace akin::command
