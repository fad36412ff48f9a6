// Tells OpenMP's workers from a program's other threads, without calling into the runtime: libgomp
// has no tools interface, and a parallel region of akin's own would change the program's pool.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <vector>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/memory.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

// The shared libgomp hides this function, so the reference is null unless it is linked statically.
static void weak_gomp_team_start() __attribute__((weakref("gomp_team_start")));

class OpenMpRuntime {
 public:
  /// Finds the runtime's code. It reads /proc, since a fork during dl_iterate_phdr would leave the
  /// loader locked in the child.
  void locate() {
    code_.clear();
    if (&weak_gomp_team_start != nullptr) {
      constexpr Address same_object_file = 4096;  // the workers' start routine lies just before it
      const auto anchor = reinterpret_cast<Address>(&weak_gomp_team_start);
      code_.push_back({anchor - same_object_file, anchor + same_object_file});
    }
    for_each_line("/proc/thread-self/maps", [&](std::string_view line) {
      const std::string_view file = line.substr(line.rfind('/') + 1);
      if (line.find(" r-xp ") == std::string_view::npos || !is_runtime(file)) return;
      char* dash = nullptr;
      const Address begin = std::strtoull(line.data(), &dash, 16);
      code_.push_back({begin, std::strtoull(dash + 1, nullptr, 16)});
      is_gnu_ = starts_with(file, "libgomp");
    });
  }

  [[nodiscard]] bool is_located() const { return !code_.empty(); }

  [[nodiscard]] bool holds(Address code) const {
    return std::any_of(code_.begin(), code_.end(), [&](Span span) { return span.holds(code); });
  }

  /// Whether a worker's start argument identifies its leader. With libgomp, it points into the
  /// leader's stack.
  [[nodiscard]] bool argument_names_leader() const { return is_gnu_; }

  /// Returns the start argument of a thread that the runtime started, and nothing for any other
  /// thread. glibc's thread descriptor holds the start routine and its argument, a little after
  /// `descriptor`.
  [[nodiscard]] std::optional<Address> worker_argument(Address descriptor) const {
    std::array<Address, 160> words{};
    read_memory(this_thread_id(), descriptor, words.data(), sizeof words);
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (holds(words[i])) return words[i + 1];
    }
    return std::nullopt;
  }

  /// Returns an address inside glibc's descriptor of a thread: that of its list of robust mutexes.
  /// It is zero if the thread has only just started, and has not registered the list yet.
  static Address descriptor_of(pid_t thread) {
    Address list = 0;
    std::size_t size = 0;
    syscall(SYS_get_robust_list, long{thread}, &list, &size);
    return list;
  }

  /// Whether a file of this name is an OpenMP runtime.
  static bool is_runtime(std::string_view file) {
    return starts_with_any(file,
                           {"libgomp", "libomp.", "libomp-", "libiomp", "libnvomp", "libcraymp"});
  }

 private:
  std::vector<Span> code_;
  bool is_gnu_ = true;
};

}  // namespace akin::detail
