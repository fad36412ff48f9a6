// Names the files that a process and its forked workers write. Together, these processes are a
// family.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <akin/detail/collect/launcher.hpp>
#include <akin/detail/collect/store/output_file.hpp>
#include <akin/detail/profile/metadata_keys.hpp>

namespace akin::detail {

/// A seed that differs between the processes of a job, even if they start at once on identical
/// nodes.
inline std::uint64_t seed_of_process() {
  const std::string text = fmt::format("{} {} {}", getpid(), mpi_rank(),
                                       std::chrono::system_clock::now().time_since_epoch().count());
  return std::hash<std::string>{}(text);
}

/// A hash of the process's id and start time. Unlike `seed_of_process`, it stays the same through
/// an `exec`.
inline std::size_t identity_of_process() {
  constexpr int fields_before_start = 20;  // counted from the end of the process's name
  const own::String status = BareFile{"/proc/self/stat"}.read_all();
  std::istringstream fields{std::string{std::string_view{status}.substr(status.rfind(')') + 1)}};
  std::string start;
  for (int field = 0; field < fields_before_start; ++field) fields >> start;
  return std::hash<std::string>{}(fmt::format("{} {}", getpid(), start));
}

class OutputNames {
 public:
  explicit OutputNames(std::string pattern) : pattern_{std::move(pattern)} {}

  [[nodiscard]] const std::string& family() const { return family_; }
  [[nodiscard]] bool is_worker() const { return getpid() != first_process_; }
  [[nodiscard]] bool has_first_process_ended() const { return kill(first_process_, 0) != 0; }
  [[nodiscard]] bool adds_rank() const { return with_rank(pattern_) != pattern_; }
  [[nodiscard]] std::string wanted() const { return folder_ / output_path(pattern_); }

  /// Whether all processes of the family want the same file, so that the first has to add up their
  /// profiles.
  [[nodiscard]] bool shares_name() const { return !has_field(pattern_, 'p') && !is_stream_; }
  [[nodiscard]] bool adds_workers() const { return shares_name() && !is_worker(); }

  /// Returns this process's file. An existing file with this process's id in its name is never
  /// replaced: it comes from before an `exec`, or from another machine.
  [[nodiscard]] OutputFile file() const {
    const auto [stem, ending] = spare_name_parts();
    const std::string own = fmt::format("{}{}{}", stem, getpid(), ending);
    // An earlier worker may have had the same id.
    const std::string second =
        fmt::format("{}{}-{:x}{}", stem, getpid(), seed_of_process(), ending);
    if (is_worker() && shares_name()) return {own, second, {}};
    return {wanted(), own, shares_name() ? version_at_start_ : std::nullopt};
  }

  [[nodiscard]] std::vector<std::string> files_of_workers() const {
    const std::string stem = spare_name_parts().first;
    std::vector<std::string> files;
    std::error_code no_files;
    for (const auto& entry : std::filesystem::directory_iterator{folder_of(stem), no_files}) {
      if (starts_with(entry.path().native(), stem)) files.push_back(entry.path());
    }
    std::sort(files.begin(), files.end());
    return files;
  }

 private:
  /// The version of the wanted file, if an earlier run left it. It is empty if the file is this
  /// process's own checkpoint from before an `exec`.
  [[nodiscard]] FileVersion version_of_earlier_run() const {
    constexpr std::size_t size_of_head = 16'384;
    if (is_stream_) return std::nullopt;
    std::string head(size_of_head, ' ');
    const bool is_own =
        pread(BareFile{wanted().c_str()}.descriptor(), head.data(), head.size(), 0) > 0 &&
        head.find(fmt::format(R"("{}":"{}-)", family_key, identity_)) != std::string::npos;
    return is_own ? std::nullopt : version_of(wanted().c_str());
  }

  /// The two parts of a process's spare name, between which its id goes.
  [[nodiscard]] std::pair<std::string, std::string> spare_name_parts() const {
    const std::string path = wanted();
    const std::size_t dot = std::min(path.find('.', path.rfind('/') + 2), path.size());
    return {fmt::format("{}.{}-", path.substr(0, dot), family_), path.substr(dot)};
  }

  std::string pattern_;
  std::error_code no_folder_;
  std::filesystem::path folder_ = std::filesystem::current_path(no_folder_);  // before any chdir
  pid_t first_process_ = getpid();
  std::string identity_ = fmt::format("{:08x}", identity_of_process() >> 32U);
  std::string family_ = fmt::format("{}-{:06x}", identity_, seed_of_process() >> 40U);
  bool is_stream_ = OutputFile::is_stream_at(wanted());
  FileVersion version_at_start_ = version_of_earlier_run();
};

}  // namespace akin::detail
