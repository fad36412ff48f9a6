// Keeps the thread's state at the first call of each of its newest kernels. A kernel may be called
// only once, and by the time that its samples show that it matters, that call has begun.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include <akin/detail/collect/tables/ledger.hpp>
#include <akin/detail/sampler/x86_64/call_start.hpp>

namespace akin::detail::sampler {

class FirstCalls {
 public:
  struct Slot {
    enum State : std::uint8_t { free, offered, claimed };

    std::atomic<State> state{free};
    const Ledger* kernel = nullptr;
    unsigned clear_count = 0;
    CallStart start;

    bool change(State from, State to) noexcept { return state.compare_exchange_strong(from, to); }
  };

  /// Returns a watch for a kernel's first call, on the kernel's own thread. Takes a free slot, or
  /// else that of the shortest call that has ended.
  CallWatch* offer(const Ledger& kernel) noexcept {
    Slot* best = nullptr;
    for (Slot& slot : slots_) {
      if (slot.state == Slot::free) return fill(slot, kernel);
      if (slot.state != Slot::offered || slot.start.ticks == 0) continue;
      if (best == nullptr || slot.start.ticks < best->start.ticks) best = &slot;
    }
    if (best == nullptr || !best->change(Slot::offered, Slot::free)) return nullptr;
    return fill(*best, kernel);
  }

  /// Takes the kernel's slot for the analysis, which frees it once the call has ended.
  Slot* claim(const Ledger& kernel) noexcept {
    for (Slot& slot : slots_) {
      if (!slot.change(Slot::offered, Slot::claimed)) continue;
      if (slot.kernel == &kernel && slot.clear_count == kernel.clear_count()) return &slot;
      slot.state = Slot::offered;
    }
    return nullptr;
  }

 private:
  static CallWatch* fill(Slot& slot, const Ledger& kernel) noexcept {
    slot.start.clear();
    slot.kernel = &kernel;
    slot.clear_count = kernel.clear_count();
    slot.state = Slot::offered;
    return &slot.start;
  }

  std::array<Slot, 6> slots_;
};

}  // namespace akin::detail::sampler
