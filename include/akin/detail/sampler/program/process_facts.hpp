// Reads what Linux says about another process: its variables, its threads and its parent.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include <akin/detail/support/format.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/environment_variable.hpp>
#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

inline own::String process_file(pid_t process, const char* name) {
  return BareFile{fmt::format("/proc/{}/{}", process, name).c_str()}.read_all();
}

inline bool is_alive(pid_t process, pid_t thread) {
  return syscall(SYS_tgkill, long{process}, long{thread}, 0L) == 0 || errno == EPERM;
}

/// Whether Linux forbids this process to read the memory of another.
inline bool is_memory_forbidden(pid_t thread, Address address) {
  char byte = 0;
  return read_memory(thread, address, &byte, 1) == 0 && errno == EPERM;
}

/// Looks up the variables with which a process started. If it has ended, those of this process
/// stand in, since it inherited most of them.
class ProcessVariables {
 public:
  explicit ProcessVariables(pid_t process) : entries_{process_file(process, "environ")} {}

  std::string operator()(const char* variable) const {
    if (entries_.empty()) return environment(variable);
    const std::string start = std::string{variable} + '=';
    for (std::size_t at = 0; at < entries_.size();) {
      const std::string_view entry = &entries_[at];
      if (starts_with(entry, start)) return std::string{entry.substr(start.size())};
      at += entry.size() + 1;
    }
    return {};
  }

 private:
  own::String entries_;
};

/// Returns the parent of a process that was forked and has not called `exec`. The two share pages.
inline std::optional<pid_t> parent_sharing_pages(pid_t process) {
  constexpr unsigned long forked_without_exec = 0x40;  // Linux's PF_FORKNOEXEC
  const own::String status = process_file(process, "stat");
  // The fields follow the program's name, which is in parentheses. See proc(5).
  std::istringstream fields{&status[status.rfind(')') + 1]};
  std::string other;
  pid_t parent = 0;
  unsigned long flags = 0;
  fields >> other >> parent >> other >> other >> other >> other >> flags;
  return (flags & forked_without_exec) != 0 ? std::optional{parent} : std::nullopt;
}

}  // namespace akin::detail::sampler
