// Identifies the files that a program's code comes from, so that an address can be named later.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <new>
#include <optional>
#include <string_view>
#include <tuple>

#include <akin/detail/sampler/attribution/code_mapping.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/detail/system/own_text.hpp>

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
  /// `thread` belongs to the process that has mapped the code, or is zero for this process.
  static const CodeFile* of(const CodeMapping& code, pid_t thread) {
    constexpr std::string_view mark = " (deleted)";
    const bool is_deleted = ends_with(code.path, mark);
    const own::String path{code.path.substr(0, code.path.size() - (is_deleted ? mark.size() : 0))};
    const bool may_exist = !is_deleted && path.front() == '/';
    const own::String route = may_exist ? route_to(path, code.inode, thread) : own::String{};
    const auto stamp = route.empty() ? std::nullopt : stamp_of(route.c_str());
    static std::atomic<const CodeFile*> latest{nullptr};
    for (const CodeFile* known = latest; known != nullptr; known = known->earlier) {
      // The root of a process that has ended is out of reach, but another may have had the file.
      const bool is_same = known->stamp == stamp || (may_exist && !stamp && known->route != path &&
                                                     has_inode(known->stamp, code.inode));
      if (is_same && known->path == path) return known;
    }
    auto* file = new (own::Allocator<CodeFile>{}.allocate(1))
        CodeFile{path, stamp && route != path ? lasting(route) : route, stamp, latest};
    while (!latest.compare_exchange_weak(file->earlier, file)) continue;
    return file;
  }

  own::String path;                // as its process sees it
  own::String route;               // the path by which this process can open it
  std::optional<FileStamp> stamp;  // absent if the file was already gone
  const CodeFile* earlier;

 private:
  static bool has_inode(const std::optional<FileStamp>& stamp, std::uint64_t inode) {
    return stamp && std::get<0>(*stamp) == inode;
  }

  /// Whether the file's inode in a mapping may be that of another file beneath it.
  static bool is_layered(const own::String& path) {
    constexpr long overlayfs = 0x794c7630;
    constexpr long fuse = 0x65735546;
    struct statfs system {};
    return syscall(SYS_statfs, path.c_str(), &system) == 0 &&
           (system.f_type == overlayfs || system.f_type == fuse);
  }

  /// Returns an empty string if the file is out of reach. In a container or a chroot, the same path
  /// may lead to another file than it does here. Devices aren't compared, since btrfs and overlayfs
  /// report others for a mapping than for its file.
  static own::String route_to(const own::String& path, std::uint64_t inode, pid_t thread) {
    if (thread == 0) return path;
    own::String inside = "/proc/";
    own::append(inside, thread, "/root");
    inside += path;
    const std::optional<FileStamp> here = stamp_of(path.c_str());
    const std::optional<FileStamp> there = stamp_of(inside.c_str());
    if (there && there == here) return path;
    // The process may have changed its root since it mapped the file.
    if (has_inode(here, inode) && !has_inode(there, inode)) return path;
    if (there) return inside;
    return is_layered(path) ? path : own::String{};
  }

  /// A route through a process ends with it, so the file is held open while descriptors are plenty.
  static own::String lasting(const own::String& route) {
    const long descriptor = syscall(SYS_openat, AT_FDCWD, route.c_str(), O_PATH | O_CLOEXEC);
    if (descriptor < 0) return route;
    if (descriptor >= sysconf(_SC_OPEN_MAX) / 2) {
      syscall(SYS_close, descriptor);
      return route;
    }
    own::String held = "/proc/self/fd/";
    own::append(held, descriptor);
    return held;
  }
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
