// Tells whether a program would load the preloaded library. Any other must not get the variables: a
// static or setuid program would keep them, and another loader would complain or fail. This file
// needs nothing but libc, and all but `own_loader` is safe after `vfork`.
#pragma once

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>

#include <akin/detail/system/with_file.hpp>

namespace akin::detail::sampler {

using PathBuffer = std::array<char, PATH_MAX>;

/// Returns a file's status, which is all zeros if the file can't be reached.
inline struct stat status_of(const char* path) noexcept {
  struct stat status {};
  syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0);
  return status;
}

/// The dynamic loader of this process, which stands for the libc that the library works with.
inline struct stat own_loader() noexcept {
  Dl_info loader{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const bool is_known = dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader) != 0;
  return status_of(is_known ? loader.dli_fname : "/lib64/ld-linux-x86-64.so.2");
}

/// Returns the file that `execvp` would run for a name, or an empty string. `folders` is the value
/// of PATH, or null if that is not set.
inline const char* find_program(const char* name, const char* folders, PathBuffer& path) noexcept {
  if (std::strchr(name, '/') != nullptr) return name;
  const std::size_t name_size = std::strlen(name) + 1;
  for (const char* folder = folders != nullptr ? folders : "/bin:/usr/bin";; ++folder) {
    const std::size_t size = std::strcspn(folder, ":");
    if (size + 1 + name_size <= path.size()) {
      char* end = std::copy_n(folder, size, path.data());
      if (size > 0) *end++ = '/';
      std::copy_n(name, name_size, end);
      if (S_ISREG(status_of(path.data()).st_mode) && access(path.data(), X_OK) == 0)
        return path.data();
    }
    folder += size;
    if (*folder == '\0') return "";
  }
}

/// What the start of an executable file says about the program that runs it.
class ProgramStart {
 public:
  explicit ProgramStart(const char* path) noexcept {
    with_file(path, O_RDONLY, [&](int file) {
      if (syscall(SYS_pread64, file, text_.data(), text_.size() - 1, 0L) < 0) return;
      is_elf_ = std::memcmp(text_.data(), ELFMAG, SELFMAG) == 0;
      interpreter_ = is_elf_ ? read_loader(file) : script_interpreter();
    });
  }
  ProgramStart(const ProgramStart&) = delete;
  ProgramStart& operator=(const ProgramStart&) = delete;

  [[nodiscard]] bool is_elf() const noexcept { return is_elf_; }

  /// The path of an x86-64 program's loader or of a script's interpreter, or else an empty string.
  [[nodiscard]] const char* interpreter() const noexcept { return interpreter_; }

 private:
  const char* script_interpreter() noexcept {
    if (text_[0] != '#' || text_[1] != '!') return "/bin/sh";  // as `execvp` assumes
    char* name = &text_[2] + std::strspn(&text_[2], " \t");
    name[std::strcspn(name, " \t\n")] = '\0';
    return name;
  }

  const char* read_loader(int file) noexcept {
    Elf64_Ehdr header{};
    std::memcpy(&header, text_.data(), sizeof header);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_X86_64) return "";
    for (std::size_t i = 0; i < header.e_phnum; ++i) {
      Elf64_Phdr segment{};
      syscall(SYS_pread64, file, &segment, sizeof segment, header.e_phoff + i * sizeof segment);

      if (segment.p_type != PT_INTERP) continue;
      if (syscall(SYS_pread64, file, text_.data(), text_.size() - 1, segment.p_offset) > 0)
        return text_.data();
    }
    return "";
  }

  std::array<char, 512> text_{};
  const char* interpreter_ = "";
  bool is_elf_ = false;
};

/// Whether the program at `path` runs under `loader`, and gains no rights. Linux follows scripts
/// that name scripts only a few times.
inline bool is_preloadable(const char* path, const struct stat& loader,
                           int scripts_left = 4) noexcept {
  const struct stat status = status_of(path);
  if (!S_ISREG(status.st_mode)) return false;
  const ProgramStart start{path};
  if (!start.is_elf())
    return scripts_left > 0 && is_preloadable(start.interpreter(), loader, scripts_left - 1);
  const struct stat wanted = status_of(start.interpreter());
  return wanted.st_ino != 0 && wanted.st_ino == loader.st_ino && wanted.st_dev == loader.st_dev &&
         (status.st_mode & (S_ISUID | S_ISGID)) == 0 &&
         syscall(SYS_getxattr, path, "security.capability", nullptr, 0L) < 0;
}

}  // namespace akin::detail::sampler
