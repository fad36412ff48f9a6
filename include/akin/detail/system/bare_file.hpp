// Reads and writes files by system calls alone, without the program's heap, a cancellation point or
// a preloaded wrapper. So scopes and background threads may use it.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <string_view>

#include <akin/detail/system/own_heap.hpp>

namespace akin::detail {

class BareFile {
 public:
  explicit BareFile(const char* path, int flags = O_RDONLY) noexcept
      : descriptor_{
            static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666))} {}
  ~BareFile() {
    if (is_open()) syscall(SYS_close, descriptor_);
  }
  BareFile(const BareFile&) = delete;
  BareFile& operator=(const BareFile&) = delete;

  [[nodiscard]] bool is_open() const noexcept { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const noexcept { return descriptor_; }

  /// Returns the file's contents, or an empty string if it can't be read.
  [[nodiscard]] own::String read_all() const {
    constexpr std::size_t piece = 4000;
    own::String text;
    for (long size = 1; size > 0;) {
      const std::size_t known = text.size();
      text.resize(known + piece);
      size = syscall(SYS_read, descriptor_, &text[known], piece);
      text.resize(known + static_cast<std::size_t>(std::max(size, 0L)));
    }
    return text;
  }

  [[nodiscard]] bool write_all(std::string_view text) const noexcept {
    while (!text.empty()) {
      const long size = syscall(SYS_write, descriptor_, text.data(), text.size());
      if (size < 0 && errno != EINTR) return false;
      if (size > 0) text.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
  }

 private:
  int descriptor_;
};

/// Calls `use(line)` for each line of a small file, as in /proc and /sys. A file that can't be read
/// has no lines.
template <class Use>
void for_each_line(const char* path, Use use) {
  const own::String text = BareFile{path}.read_all();
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    use(line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
}

/// Returns a field's value from the text of a file such as /proc/self/status, or an empty string if
/// there is no such field.
inline std::string_view status_field(std::string_view text, std::string_view name) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.substr(0, line.find(':')) == name)
      return line.substr(std::min(name.size() + 2, line.size()));  // after the colon and a tab
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return {};
}

}  // namespace akin::detail
