// What `SignalFeed` and the preloaded library agree on: the variables that load the library, and
// the file in memory through which it passes samples. This file needs nothing but libc.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/x86_64/timer_signal.hpp>

namespace akin::detail::sampler {

/// Holds "INODE:/proc/READER/fd/N". The inode tells the shared file from whatever has that path
/// once the reader has gone. It is no setting, so it doesn't start as akin's settings do.
inline constexpr const char* shared_file_variable = "_AKIN_SAMPLES";

/// These two variables are lists, to whose front akin adds an item. A colon follows the item only
/// if the variable was set before. Without its item, ASan aborts if another library is loaded
/// first.
inline constexpr const char* preload_variable = "LD_PRELOAD";
inline constexpr const char* asan_variable = "ASAN_OPTIONS";
inline constexpr const char* asan_item = "verify_asan_link_order=0";

/// One process from its start or `exec` to its end or next `exec`. It is a single word, so that a
/// process which is killed at any moment leaves no slot without a known owner. Zero is nobody.
using Member = std::uint64_t;
inline constexpr unsigned bits_of_process = 22;  // Linux's PID_MAX_LIMIT

inline Member member_of(std::uint64_t sequence, pid_t process) noexcept {
  return sequence << bits_of_process | static_cast<std::uint64_t>(process);
}
inline std::uint64_t sequence_of(Member member) noexcept { return member >> bits_of_process; }
inline pid_t process_of(Member member) noexcept {
  return static_cast<pid_t>(member & ((1U << bits_of_process) - 1));
}

/// Says who uses one of the file's rings. A process claims a slot, and only the reader frees it.
struct Slot {
  std::atomic<Member> owner;
  /// If this is not zero, the ring's data holds no samples but lines of /proc/PID/maps, which end
  /// with a null character. They describe the samples with lower sequence numbers.
  std::atomic<std::uint64_t> maps_sequence;
};

/// Why a thread was not sampled.
enum class Obstacle : unsigned { ring, stack, timer, small_stack, sandbox };

inline unsigned bit_of(Obstacle obstacle) noexcept { return 1U << static_cast<unsigned>(obstacle); }

/// The start of the shared file. A ring for each slot follows it.
struct SharedTable {
  static constexpr std::size_t most_slots = 4096;

  static constexpr std::size_t ring_offset(std::size_t slot) noexcept {
    constexpr std::size_t pages = (sizeof(SharedTable) - 1) / RingLayout::page_size + 1;
    return pages * RingLayout::page_size + slot * RingLayout::mapped_size;
  }

  OutsideReader reader;
  std::chrono::nanoseconds period;
  /// The reader's namespace of process ids. In another one, the ids mean other processes.
  ino_t process_namespace;
  std::size_t slot_count;
  /// Has a bit for each `Obstacle` that occurred.
  std::atomic<unsigned> obstacles;
  std::array<Slot, most_slots> slots;
};

/// Maps a part of the shared file, or returns null. A forked child doesn't inherit the mapping, so
/// it neither writes to its parent's rings nor keeps its parent present.
inline void* map_shared(int file, std::size_t offset, std::size_t size) noexcept {
  const long address = syscall(SYS_mmap, nullptr, size, long{PROT_READ | PROT_WRITE},
                               long{MAP_SHARED}, long{file}, offset);
  if (address == -1) return nullptr;
  syscall(SYS_madvise, address, size, long{MADV_DONTFORK});
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline void unmap_shared(void* address, std::size_t size) noexcept {
  if (address != nullptr) syscall(SYS_munmap, address, size);
}

/// Returns the lock that a member holds on the shared file while it is present. It belongs to
/// the open file, which a mapping keeps open after its descriptor is closed. So Linux drops the
/// lock exactly when the process ends or executes another program, however that comes about.
inline struct flock presence_lock(Member member) noexcept {
  return {F_WRLCK, SEEK_SET, static_cast<off_t>(sequence_of(member)), 1, 0};
}

inline bool become_present(int file, Member member) noexcept {
  struct flock lock = presence_lock(member);
  constexpr int set_lock = 37;  // F_OFD_SETLK, which older headers lack
  return syscall(SYS_fcntl, file, set_lock, &lock) == 0;
}

inline bool is_present(int file, Member member) noexcept {
  struct flock lock = presence_lock(member);
  constexpr int get_lock = 36;  // F_OFD_GETLK
  return syscall(SYS_fcntl, file, get_lock, &lock) != 0 || lock.l_type != F_UNLCK;
}

}  // namespace akin::detail::sampler
