// This process's side of the file in memory through which it passes samples to the reader.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include <akin/detail/sampler/program/preloadable.hpp>
#include <akin/detail/sampler/program/shared_layout.hpp>
#include <akin/detail/system/with_file.hpp>

namespace akin::preload {

using namespace detail;
using namespace detail::sampler;

/// It keeps no descriptor, since the program may list or close its descriptors.
class Connection {
 public:
  /// A slot that this process has claimed, and its ring. Both are null if there was none.
  struct Claim {
    Slot* slot = nullptr;
    perf_event_mmap_page* ring = nullptr;
  };

  /// Takes the value of `shared_file_variable`.
  void set_address(const char* address) {
    char* colon = nullptr;
    inode_ = std::strtoull(address, &colon, 10);
    if (*colon == ':' && std::strlen(colon) < path_.size())
      std::copy_n(colon + 1, std::strlen(colon), path_.data());
  }

  /// Whether the reader still has the file, and lets this process open it.
  [[nodiscard]] bool is_reachable() const {
    if (is_closed_) return false;
    const struct stat status = status_of(path_.data());
    return S_ISREG(status.st_mode) && status.st_nlink == 0 && status.st_ino == inode_;
  }

  /// Makes this process a member. A forked child has none of its parent's mappings, and joins anew.
  void join() {
    process_ = 0;
    if (!is_reachable()) return;
    with_file(path_.data(), O_RDWR, [&](int file) {
      table_ = static_cast<SharedTable*>(map_shared(file, 0, sizeof(SharedTable)));
      if (table_ == nullptr) return;
      member_ = member_of(table_->reader.take_sequence(), getpid());
      if (status_of("/proc/self/ns/pid").st_ino == table_->process_namespace &&
          become_present(file, member_))
        process_ = process_of(member_);
    });
  }

  /// Whether this process is a member, and its samples are wanted. Only then may the functions
  /// below be called. A child of `vfork` or of a bare `clone` is no member.
  [[nodiscard]] bool is_open() const {
    return !is_closed_ && process_ == getpid() && table_->reader.process != 0;
  }

  /// From now on, neither this process nor a forked child of it makes a system call for the reader.
  void close() { is_closed_ = true; }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  [[nodiscard]] pid_t process() const { return process_; }
  [[nodiscard]] OutsideReader& reader() const { return table_->reader; }
  [[nodiscard]] std::chrono::nanoseconds period() const { return table_->period; }
  void report(Obstacle obstacle) const { table_->obstacles |= bit_of(obstacle); }

  [[nodiscard]] Claim claim() const {
    Claim claim;
    if (!is_reachable()) return claim;
    with_file(path_.data(), O_RDWR, [&](int file) {
      for (std::size_t i = 0; i < table_->slot_count; ++i) {
        Slot& slot = table_->slots[i];
        Member nobody = 0;
        if (slot.owner != 0 || !slot.owner.compare_exchange_strong(nobody, member_)) continue;
        if (void* ring = map_shared(file, SharedTable::ring_offset(i), RingLayout::mapped_size))
          claim = {&slot, static_cast<perf_event_mmap_page*>(ring)};
        return;
      }
    });
    return claim;
  }

 private:
  std::array<char, 64> path_{};
  ino_t inode_ = 0;
  SharedTable* table_ = nullptr;
  Member member_ = 0;
  pid_t process_ = 0;
  std::atomic<bool> is_closed_{false};
};

}  // namespace akin::preload
