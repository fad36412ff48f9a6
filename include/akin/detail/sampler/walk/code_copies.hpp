// A sample's code is read some time after the sample, and by then a just-in-time compiler may have
// put other code in its place. So a thread that runs such code copies it at the end of the call.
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
  /// For the analysis, once it has met generated code.
  void ask() {
    if (slots_ == nullptr) slots_ = new (own::Allocator<Slots>{}.allocate(1)) Slots;
    are_wanted = true;
  }

  /// For the ring's own thread, at an edge. The samples before `settled` have had theirs.
  [[gnu::noinline]] void take(const Ring& ring, std::uint64_t settled) noexcept {
    const KeepErrno keep_errno;
    ring.for_each_place([&](std::uint64_t position, Address ip) {
      if (position < settled) return;
      slot_of(position).position = position;
      slot_of(position).code.read(this_thread_id(), ip);
    });
  }

  /// For a sample whose call has ended. Null if that was before copies were asked for.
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
  using Slots = std::array<Slot, 128>;  // more than the ring holds samples

  Slot& slot_of(std::uint64_t position) noexcept {
    return (*slots_)[position / sizeof(Sample) % slots_->size()];
  }

  Slots* slots_ = nullptr;
};

}  // namespace akin::detail::sampler
