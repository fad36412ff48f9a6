// Keeps copies of generated code for a thread's samples. A sample is analysed some time after it
// was taken, and by then a JIT compiler may have replaced its code. So a thread that runs such code
// copies it at the end of each call.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

#include <akin/detail/sampler/sources/ring.hpp>
#include <akin/detail/sampler/walk/code_copy.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class CodeCopies {
 public:
  /// Asks the thread to make copies from now on. The analysis calls this when it meets generated
  /// code.
  void ask() {
    if (slots_ == nullptr) slots_ = new (own::Allocator<Slots>{}.allocate(1)) Slots;
    are_wanted = true;
  }

  /// Copies the code around each unread sample. Called on the ring's own thread, at an edge. The
  /// samples before `marked_up_to` were handled at an earlier edge.
  [[gnu::noinline]] void take(const Ring& ring, std::uint64_t marked_up_to) noexcept {
    const KeepErrno keep_errno;
    ring.for_each_ip([&](std::uint64_t position, Address ip) {
      if (position < marked_up_to) return;
      slot_of(position).position = position;
      slot_of(position).code.read(this_thread_id(), ip);
    });
  }

  /// Returns the copy for a sample whose call has ended, or null if the call ended before `ask`.
  const CodeCopy* find(std::uint64_t position, Address ip) noexcept {
    const Slot& slot = slot_of(position);
    return slot.position == position && slot.code.span.holds(ip) ? &slot.code : nullptr;
  }

  std::atomic<bool> are_wanted{false};

 private:
  struct Slot {
    std::uint64_t position = 0;
    CodeCopy code;
  };
  using Slots = std::array<Slot, 128>;  // more than the number of samples in a full ring

  Slot& slot_of(std::uint64_t position) noexcept {
    return (*slots_)[position / sizeof(Sample) % slots_->size()];
  }

  Slots* slots_ = nullptr;
};

}  // namespace akin::detail::sampler
