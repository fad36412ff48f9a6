// Finds the kernels whose scopes interleave on one thread, as those of fibers and coroutines do.
// akin doesn't see the context switches, so it can't say which kernel did the work between two
// edges.
#pragma once

#include <akin/detail/collect/tables/record_index.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

class FiberDetector {
 public:
  FiberDetector() = default;
  explicit FiberDetector(Span thread_stack) : thread_stack_{thread_stack} {}

  /// Checks the stack on which a scope begins. Returns whether it is another than the thread's own.
  [[gnu::noinline]] bool note_begin(Record& record, Record* parent) const noexcept {
    constexpr Address most_between_nested = 32'768;  // few fibers have smaller stacks
    const auto here = reinterpret_cast<Address>(__builtin_frame_address(0));
    if (thread_stack_.end == 0 || thread_stack_.holds(here)) {
      record.was_on_thread_stack = true;
      record.ledger.place_on_fiber.store(0, std::memory_order_relaxed);
      return false;
    }
    const Address outer = parent != nullptr ? parent->ledger.place_on_fiber.load() : 0;
    // A scope that a helper function opens lies a little deeper than the code that it encloses.
    constexpr Address leeway = 1024;
    const bool is_on_outer_stack = here <= outer + leeway && here + most_between_nested >= outer;
    if (outer != 0 && !is_on_outer_stack)
      record.ledger.is_interleaved = parent->ledger.is_interleaved = true;
    if (!record.was_on_thread_stack) record.ledger.place_on_fiber = here;
    return true;
  }

  /// Called at the end of a scope that the end of an outer scope had closed already. A `longjmp`
  /// would have skipped this end, so the scopes that ended out of order were interleaved.
  [[gnu::cold, gnu::noinline]] static void note_late_end(const RecordIndex& records) noexcept {
    for (const auto& record : records.all()) {
      if (record->ended_out_of_order) record->ledger.is_interleaved = true;
    }
  }

 private:
  Span thread_stack_;
};

}  // namespace akin::detail
