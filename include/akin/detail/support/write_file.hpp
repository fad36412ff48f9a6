// Writes a file whole or not at all. This runs in an exit handler, so it uses no statics.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

[[noreturn]] inline void fail_with_errno() { throw Error{std::strerror(errno)}; }

inline void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail_with_errno();
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
}

struct OpenFile {
  explicit OpenFile(int opened) : descriptor{opened} {
    if (descriptor < 0) fail_with_errno();
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor); }

  int descriptor;
};

/// Returns the path's folder with its closing slash, or an empty string for a bare name.
inline std::string folder_of(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// Resolves symbolic links. Unlike realpath, this also follows a link to a file that doesn't exist
/// yet.
inline std::string behind_links(std::string path) {
  std::string target(PATH_MAX, '\0');
  for (ssize_t size = 0; (size = ::readlink(path.c_str(), target.data(), target.size())) > 0;) {
    path = target.front() == '/' ? "" : folder_of(path);
    path.append(target, 0, static_cast<std::size_t>(size));
  }
  return path;
}

/// Creates a temporary file. Unlike mkstemp, this gives the file the mode that the umask asks for.
inline int create_beside(const std::string& path, std::string& created) {
  for (int attempt = 0;; ++attempt) {
    created = fmt::format("{}.akin-{}-{}.tmp", folder_of(path), ::getpid(), attempt);
    const int descriptor = ::open(created.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

inline void replace_file(const std::string& path, const struct stat* old, std::string_view text) {
  std::string temporary;
  const OpenFile file{create_beside(path, temporary)};
  try {
    if (old != nullptr) {
      // Only root may give a file away, and some file systems have no modes. Neither is worth the
      // loss of a profile.
      [[maybe_unused]] const int ignored = ::fchown(file.descriptor, old->st_uid, old->st_gid);
      ::fchmod(file.descriptor, old->st_mode & 0777);
    }
    write_all(file.descriptor, text);
    if (::fsync(file.descriptor) != 0 && errno != EINVAL) fail_with_errno();
    if (::rename(temporary.c_str(), path.c_str()) != 0) fail_with_errno();
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

/// Returns standard output or error if it is redirected to this file. Replacing the file would then
/// lose what the program printed.
inline std::FILE* standard_stream_to(const struct stat& file) {
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat status {};
    if (::fstat(::fileno(stream), &status) != 0) continue;
    if (status.st_dev == file.st_dev && status.st_ino == file.st_ino) return stream;
  }
  return nullptr;
}

/// Throws if the file is read-only. This has to be checked, since a rename would replace it anyway.
inline void refuse_read_only(const std::string& path, const struct stat& file) {
  if ((file.st_mode & 0222) == 0 || ::access(path.c_str(), W_OK) != 0)
    throw Error{"the file is read-only"};
}

inline void write_by_kind(const std::string& path, std::string_view text) {
  struct stat old {};
  if (::stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT) fail_with_errno();  // also ends a loop of links
    replace_file(behind_links(path), nullptr, text);
  } else if (std::FILE* stream = standard_stream_to(old)) {
    std::fflush(stream);
    write_all(::fileno(stream), text);
  } else if (!S_ISREG(old.st_mode) || old.st_nlink == 0) {
    const OpenFile file{::open(path.c_str(), O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC)};
    write_all(file.descriptor, text);
  } else {
    refuse_read_only(path, old);
    replace_file(behind_links(path), &old, text);
  }
}

/// Writes a trial file, since permissions don't show a full disk, an exhausted quota or a file
/// system that takes no new files.
inline void try_file_beside(const std::string& path) {
  std::string temporary;
  const OpenFile file{create_beside(behind_links(path), temporary)};
  ::unlink(temporary.c_str());
  write_all(file.descriptor, "\n");
}

/// Writes no bytes, which a full device refuses too.
inline void try_device(int descriptor) {
  if (::write(descriptor, "", 0) < 0 && errno != EAGAIN && errno != EINTR) fail_with_errno();
}

/// Takes the same steps as `write_by_kind`, as far as it can without changing anything.
inline void try_by_kind(const std::string& path) {
  struct stat old {};
  if (::stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT) fail_with_errno();
    try_file_beside(path);
  } else if (std::FILE* stream = standard_stream_to(old)) {
    if (::isatty(::fileno(stream)) == 0 && S_ISCHR(old.st_mode)) try_device(::fileno(stream));
  } else if (S_ISFIFO(old.st_mode) || old.st_nlink == 0) {
    // Opening and closing a pipe would end its reader's input.
    if (::access(path.c_str(), W_OK) != 0) fail_with_errno();
  } else if (!S_ISREG(old.st_mode)) {
    const OpenFile file{::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
    try_device(file.descriptor);
  } else {
    refuse_read_only(path, old);
    try_file_beside(path);
  }
}

/// Throws if `write_file` would fail, so that a program can find out before its long work.
inline void require_writable(const std::string& path) {
  try {
    try_by_kind(path);
  } catch (const Error& error) {
    fail("can't write '{}': {}", path, error.what());
  }
}

inline void write_file(const std::string& path, std::string_view text) {
  try {
    write_by_kind(path, text);
  } catch (const Error& error) {
    fail("can't write '{}': {}", path, error.what());
  }
}

}  // namespace akin::detail
