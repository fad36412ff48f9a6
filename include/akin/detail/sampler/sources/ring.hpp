// The ring buffer that carries one thread's samples from its source to the analysis.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include <akin/detail/sampler/sources/ring_layout.hpp>
#include <akin/detail/sampler/sources/sample.hpp>

namespace akin::detail::sampler {

/// Maps a perf event's buffer, at `place` unless that is null. This is a raw system call, because
/// TSan doesn't see the event being opened or closed. If it saw the mapping, it would report a race
/// with the program's next file that has the same descriptor.
inline void* map_event(int event, std::size_t size, void* place = nullptr) noexcept {
  const long flags = place != nullptr ? MAP_SHARED | MAP_FIXED : MAP_SHARED;
  const long address =
      syscall(SYS_mmap, place, size, long{PROT_READ | PROT_WRITE}, flags, long{event}, 0L);
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline void copy_from_ring(const void* data, std::size_t data_size, std::uint64_t position,
                           void* to, std::size_t size) noexcept {
  const std::size_t offset = position % data_size;
  const std::size_t before_wrap = std::min(size, data_size - offset);
  std::memcpy(to, static_cast<const char*>(data) + offset, before_wrap);
  std::memcpy(static_cast<char*>(to) + before_wrap, data, size - before_wrap);
}

/// A ring has the layout of a perf ring buffer. Other threads read its head without a lock, so it
/// keeps its address for the life of the process.
class Ring : public RingLayout {
 public:
  Ring() : page_{static_cast<perf_event_mmap_page*>(map_own_memory(nullptr, 0))} {
    if (page_ == MAP_FAILED) throw std::bad_alloc{};
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;

  /// Maps a perf event's buffer as this ring. The event lives for as long as it is mapped. Returns
  /// false if there was not enough lockable memory.
  bool connect(int event) noexcept {
    // A fixed mapping that fails leaves a hole, so the locked memory is first claimed elsewhere.
    void* claim = map_event(event, mapped_size);
    if (claim == MAP_FAILED) return false;
    const bool is_connected = map_event(event, mapped_size, page_) != MAP_FAILED;
    if (!is_connected) disconnect();
    munmap(claim, mapped_size);
    return is_connected;
  }

  void disconnect() noexcept { map_own_memory(page_, MAP_FIXED); }

  /// Returns the control page, for the signal handler that writes samples to the slots after it.
  [[nodiscard]] perf_event_mmap_page* page() const noexcept { return page_; }

  [[nodiscard]] const std::uint64_t* head_word() const noexcept {
    return reinterpret_cast<const std::uint64_t*>(&page_->data_head);
  }

  [[nodiscard]] std::uint64_t head() const noexcept {
    return __atomic_load_n(head_word(), __ATOMIC_ACQUIRE);
  }

  /// Calls `use(position, sample)` for each sample before `end`, and frees its space.
  template <class Use>
  void read_up_to(std::uint64_t end, Use use) {
    for_each_record(end, [&](std::uint64_t position, std::uint64_t next, bool is_sample) {
      if (is_sample) {
        Sample sample;
        copy_out(position, &sample, sizeof sample);
        use(position, sample);
      }
      was_full_ = was_full_ || is_full();
      __atomic_store_n(&page_->data_tail, next, __ATOMIC_RELEASE);
    });
  }

  /// Calls `use(position, instruction_pointer)` for each unread sample, and leaves it unread.
  template <class Use>
  void for_each_ip(Use use) const noexcept {
    for_each_record(head(), [&](std::uint64_t position, std::uint64_t, bool is_sample) {
      Address ip = 0;
      copy_out(position + offsetof(Sample, ip), &ip, sizeof ip);
      if (is_sample) use(position, ip);
    });
  }

  [[nodiscard]] std::size_t samples_up_to(std::uint64_t end) const noexcept {
    std::size_t samples = 0;
    for_each_record(
        end, [&](std::uint64_t, std::uint64_t, bool is_sample) { samples += is_sample ? 1 : 0; });
    return samples;
  }

  [[nodiscard]] std::size_t unread_samples() const noexcept { return samples_up_to(head()); }

  /// Whether samples may have been dropped since the last call.
  bool has_overflowed() noexcept { return std::exchange(was_full_, false) || is_full(); }

 private:
  static void* map_own_memory(void* place, int flags) noexcept {
    return mmap(place, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1,
                0);
  }

  /// Calls `visit(position, next_position, is_sample)` for each unread record before `end`.
  template <class Visit>
  void for_each_record(std::uint64_t end, Visit visit) const {
    for (std::uint64_t position = __atomic_load_n(&page_->data_tail, __ATOMIC_ACQUIRE);
         position < end;) {
      perf_event_header header{};
      copy_out(position, &header, sizeof header);
      const std::uint64_t next = header.size > 0 ? position + header.size : end;
      visit(position, next, header.type == PERF_RECORD_SAMPLE && header.size >= sizeof(Sample));
      position = next;
    }
  }

  [[nodiscard]] bool is_full() const noexcept {
    return head() - page_->data_tail + slot_size > data_size;
  }

  [[nodiscard]] unsigned char* data() const noexcept {
    return reinterpret_cast<unsigned char*>(page_) + page_size;
  }

  void copy_out(std::uint64_t position, void* to, std::size_t size) const noexcept {
    copy_from_ring(data(), data_size, position, to, size);
  }

  perf_event_mmap_page* page_;
  bool was_full_ = false;
};

}  // namespace akin::detail::sampler
