// Collects the warnings of the `cupti` back end.
#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/log.hpp>

namespace akin::detail::cupti {

inline constexpr const char* work_has_failed =
    "some launches may be missing, as the GPU's work ended with an error";

/// Each warning is printed once on stderr, and kept for the back end's status in the profile.
class WarningLog {
 public:
  void add(std::string_view warning) noexcept try {
    const std::lock_guard<std::mutex> guard{lock_};
    if (std::find(all_.begin(), all_.end(), warning) != all_.end()) return;
    log_line("cupti: " + all_.emplace_back(warning));
  } catch (...) {  // without memory, there is no way to report it
  }

  void append_to(std::string& status) const {
    const std::lock_guard<std::mutex> guard{lock_};
    for (const std::string& warning : all_) append_item(status, warning, "; ");
  }

 private:
  mutable std::mutex lock_;
  std::vector<std::string> all_;
};

}  // namespace akin::detail::cupti
