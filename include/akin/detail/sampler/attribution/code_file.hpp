// Identifies the files that a program's code comes from, so that an address can be named later.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <new>
#include <optional>
#include <string_view>
#include <tuple>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// A file's inode, size and time of modification, which tell it from an earlier or a later build.
using FileStamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;

/// Returns the stamp of the file at `path`, or with an empty path that of the open `descriptor`.
inline std::optional<FileStamp> stamp_of(const char* path, int descriptor = AT_FDCWD) {
  struct stat file {};
  if (syscall(SYS_newfstatat, descriptor, path, &file, AT_EMPTY_PATH) != 0) return std::nullopt;
  return FileStamp{file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

/// An executable or a shared library, as it was when it was found in a process. There is one object
/// for each such file, and it is never freed, since samples refer to it after it is unloaded.
struct CodeFile {
  /// `mapped_path` is a path as /proc/PID/maps and perf give it.
  static const CodeFile* at(std::string_view mapped_path) {
    constexpr std::string_view mark = " (deleted)";
    const bool is_deleted = ends_with(mapped_path, mark);
    const own::String path{
        mapped_path.substr(0, mapped_path.size() - (is_deleted ? mark.size() : 0))};
    const auto stamp = is_deleted || path.front() != '/' ? std::nullopt : stamp_of(path.c_str());
    static std::atomic<const CodeFile*> latest{nullptr};
    for (const CodeFile* known = latest; known != nullptr; known = known->earlier) {
      if (known->stamp == stamp && known->path == path) return known;
    }
    auto* file = new (own::Allocator<CodeFile>{}.allocate(1)) CodeFile{path, stamp, latest};
    while (!latest.compare_exchange_weak(file->earlier, file)) continue;
    return file;
  }

  own::String path;
  std::optional<FileStamp> stamp;  // absent if the file was already gone
  const CodeFile* earlier;
};

/// The place of an instruction, which stays the same wherever its file is loaded.
struct CodePlace {
  const CodeFile* file = nullptr;  // null if the code is generated, or was gone when it was sought
  std::uint64_t offset = 0;        // in the file

  friend bool operator<(const CodePlace& a, const CodePlace& b) {
    return std::tie(a.file, a.offset) < std::tie(b.file, b.offset);
  }
};

}  // namespace akin::detail::sampler
