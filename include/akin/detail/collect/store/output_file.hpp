// The file that one process writes its profile to. It never replaces the file of a process that
// runs at the same time, but takes a spare name instead. Once constructed, it needs no heap.
#pragma once

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <akin/detail/support/write_file.hpp>
#include <akin/detail/system/bare_file.hpp>

namespace akin::detail {

/// A file's inode and modification time, which change when it is written or replaced. It is empty
/// if there is no file.
using FileVersion = std::optional<std::tuple<ino_t, time_t, long>>;

inline std::optional<struct stat> status_of_file(const char* path) noexcept {
  struct stat status {};
  if (syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) != 0) return std::nullopt;
  return status;
}

inline FileVersion version_of(const char* path) noexcept {
  const auto status = status_of_file(path);
  if (!status) return std::nullopt;
  return std::tuple{status->st_ino, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
}

/// Returns false if another process holds the file's lock, by which a process shows that it still
/// runs. On a file system without locks it returns true.
inline bool take_lock(const BareFile& file) noexcept {
  return syscall(SYS_flock, file.descriptor(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

class OutputFile {
 public:
  /// `replaceable` is the version of the wanted file that is known to come from an earlier run.
  OutputFile(const std::string& wanted, std::string spare, FileVersion replaceable)
      : wanted_{is_stream_at(wanted) ? wanted : behind_links(wanted)},
        spare_{std::move(spare)},
        replaceable_{std::move(replaceable)} {}

  /// Whether the path is a device, a pipe or the program's own output. Those can be written only
  /// once.
  static bool is_stream_at(const std::string& path) {
    const auto status = status_of_file(path.c_str());
    return status && (!S_ISREG(status->st_mode) || status->st_nlink == 0 ||
                      standard_stream_to(*status) != nullptr);
  }

  [[nodiscard]] bool is_stream() const { return is_stream_; }
  [[nodiscard]] bool is_claimed() const { return is_claimed_; }
  [[nodiscard]] bool uses_spare() const { return uses_spare_; }
  [[nodiscard]] const std::string& path() const { return uses_spare_ ? spare_ : wanted_; }

  /// Replaces the file's contents. A failure leaves the file as it was.
  void write(std::string_view text) noexcept {
    if (is_stream_) {
      static_cast<void>(BareFile{wanted_.c_str(), O_WRONLY | O_APPEND | O_NOCTTY}.write_all(text));
      return;
    }
    // A program that has given up root can't replace what it wrote before.
    if (is_claimed_ && access(path().c_str(), W_OK) != 0 && errno == EACCES) uses_spare_ = true;
    const auto old = status_of_file(path().c_str());
    if (old && ((old->st_mode & 0222) == 0 || access(path().c_str(), W_OK) != 0)) return;
    const BareFile file{temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL};
    if (!file.is_open()) return;
    if (old) copy_rights(*old, file.descriptor());
    take_lock(file);
    if (file.write_all(text) && put_in_place()) keep_lock(file);
    syscall(SYS_unlinkat, AT_FDCWD, temporary_.c_str(), 0);
  }

 private:
  static void copy_rights(const struct stat& old, int descriptor) noexcept {
    syscall(SYS_fchown, descriptor, old.st_uid, old.st_gid);
    syscall(SYS_fchmod, descriptor, old.st_mode & 0777);
  }

  /// Gives the temporary file its name. The first time, that claims the wanted name, or else the
  /// spare one.
  bool put_in_place() noexcept {
    if (!is_claimed_ && !uses_spare_) {
      // Unlike a rename, a link fails if another process has made the file meanwhile.
      if (syscall(SYS_linkat, AT_FDCWD, temporary_.c_str(), AT_FDCWD, wanted_.c_str(), 0) == 0) {
        is_claimed_ = true;
        return true;
      }
      // The old file's lock is held until the rename, so that only one process replaces it.
      const BareFile old{wanted_.c_str(), O_RDWR};
      uses_spare_ =
          old.is_open() && (!take_lock(old) || version_of(wanted_.c_str()) != replaceable_);
      is_claimed_ = rename_to_path();
      return is_claimed_;
    }
    if (!rename_to_path()) return false;
    is_claimed_ = true;
    return true;
  }

  [[nodiscard]] bool rename_to_path() const noexcept {
    return syscall(SYS_renameat, AT_FDCWD, temporary_.c_str(), AT_FDCWD, path().c_str()) == 0;
  }

  /// Holds the file's lock through a mapping, so that no descriptor stays open for the program to
  /// see or close. These are direct system calls, as TSan would report a race on a descriptor that
  /// it never saw opened.
  void keep_lock(const BareFile& file) noexcept {
    if (lock_ != -1) syscall(SYS_munmap, lock_, 1L);
    lock_ =
        syscall(SYS_mmap, 0L, 1L, long{PROT_NONE}, long{MAP_PRIVATE}, long{file.descriptor()}, 0L);
    if (lock_ != -1) syscall(SYS_madvise, lock_, 1L, long{MADV_DONTFORK});
  }

  std::string wanted_;
  std::string spare_;
  std::string temporary_ = folder_of(wanted_) + '.' + spare_.substr(spare_.rfind('/') + 1) + ".tmp";
  FileVersion replaceable_;
  bool is_stream_ = is_stream_at(wanted_);
  bool is_claimed_ = false;
  bool uses_spare_ = false;
  long lock_ = -1;  // the address of that mapping
};

}  // namespace akin::detail
