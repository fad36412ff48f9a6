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

/// What went wrong since the start. Each is said once on stderr, and kept for the profile.
class Remarks {
 public:
  void add(std::string_view remark) noexcept try {
    const std::lock_guard<std::mutex> guard{lock_};
    if (std::find(all_.begin(), all_.end(), remark) != all_.end()) return;
    log_line("cupti: " + all_.emplace_back(remark));
  } catch (...) {  // without memory, there is no way to say it
  }

  void append_to(std::string& status) const {
    const std::lock_guard<std::mutex> guard{lock_};
    for (const std::string& remark : all_) append_item(status, remark, "; ");
  }

 private:
  mutable std::mutex lock_;
  std::vector<std::string> all_;
};

}  // namespace akin::detail::cupti
