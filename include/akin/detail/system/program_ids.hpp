// Lets a background thread follow the program's changes of user and group. Each thread has ids of
// its own, and glibc's `setuid` changes only those of the threads that glibc knows. An unlisted
// thread must not keep rights that the program has given up.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <charconv>
#include <string_view>

#include <akin/detail/system/bare_file.hpp>

namespace akin::detail {

/// The ids of the program's main thread.
class ProgramIds {
 public:
  /// Whether the calling thread is able to change its ids at all.
  static bool can_change() noexcept {
    uid_t real = 0;
    uid_t effective = 0;
    uid_t saved = 0;
    getresuid(&real, &effective, &saved);
    return effective == 0 || real != effective || real != saved || getgid() != getegid();
  }

  [[nodiscard]] bool differ_from_own() const {
    const own::String mine = BareFile{"/proc/thread-self/status"}.read_all();
    const auto differs = [&](const char* name) {
      return status_field(mine, name) != status_field(status_, name);
    };
    return !mine.empty() && !status_.empty() &&
           (differs("Uid") || differs("Gid") || differs("Groups"));
  }

  /// Changes a file's owner to these ids, so that the program can still replace a file that was
  /// made before it changed its user.
  void give_file(const char* path) const {
    syscall(SYS_fchownat, AT_FDCWD, path, ids("Uid")[1], ids("Gid")[1], AT_SYMLINK_NOFOLLOW);
  }

  /// Gives the calling thread these ids.
  void take() const {
    const own::Vector<id_t> users = ids("Uid");
    const own::Vector<id_t> groups = ids("Gid");
    const own::Vector<id_t> more_groups = ids("Groups");
    syscall(SYS_setresuid, -1L, 0L, -1L);  // after a `seteuid`, the next two need it
    syscall(SYS_setgroups, more_groups.size(), more_groups.data());
    syscall(SYS_setresgid, groups[0], groups[1], groups[2]);
    syscall(SYS_setresuid, users[0], users[1], users[2]);
  }

 private:
  /// Parses a field of the status file. "Uid" and "Gid" give the real, the effective and the saved
  /// id.
  [[nodiscard]] own::Vector<id_t> ids(const char* name) const {
    own::Vector<id_t> all;
    const std::string_view text = status_field(status_, name);
    const char* const end = text.data() + text.size();
    for (const char* next = text.data(); next < end && *next != ' '; ++next)
      next = std::from_chars(next, end, all.emplace_back()).ptr;
    return all;
  }

  own::String status_ = BareFile{"/proc/self/status"}.read_all();
};

}  // namespace akin::detail
