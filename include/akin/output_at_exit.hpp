// Writes the profile that AKIN_OUTPUT asks for.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>
#include <string_view>

#include <akin/collect/environment.hpp>
#include <akin/collect/log.hpp>
#include <akin/collect/registry.hpp>
#include <akin/collect/service.hpp>
#include <akin/io/json_profile.hpp>

namespace akin::detail {

[[gnu::cold]] inline std::string expand_output_pattern(std::string_view pattern) {
  std::string path;
  while (!pattern.empty()) {
    const std::string_view next = pattern.substr(0, 2);
    const bool is_field = next == "%p" || next == "%r";
    if (next == "%p") path += std::to_string(getpid());
    if (next == "%r") path += mpi_rank().empty() ? "0" : mpi_rank();
    if (!is_field) path += next.front();
    pattern.remove_prefix(is_field ? 2 : 1);
  }
  return path;
}

class OutputAtExit {
 public:
  [[gnu::cold]] static void arrange() {
    if (environment("AKIN_OUTPUT").empty()) return;
    instance = new OutputAtExit;  // never destroyed, so it needs no other static to be alive
    std::atexit([] { instance->write(); });
  }

 private:
  [[gnu::cold]] void write() const noexcept {
    try {
      if (getpid() != process_ && pattern_.find("%p") == std::string::npos) return;
      Registry::close_open_scopes();  // `exit` unwinds no stack
      const Profile profile = snapshot();
      if (profile.kernels().empty()) return;
      save(profile, (folder_ / expand_output_pattern(pattern_)).native());
      for (const Warning& warning : profile.warnings()) log_line(warning.message);
    } catch (const std::exception& error) {
      log_line(error.what());
    }
  }

  static inline OutputAtExit* instance = nullptr;

  std::string pattern_ = environment("AKIN_OUTPUT");
  std::error_code no_folder_;
  std::filesystem::path folder_ = std::filesystem::current_path(no_folder_);  // before any chdir
  pid_t process_ = getpid();
};

}  // namespace akin::detail
