// The functions that a scope calls once there is a collector. Each tries the fast path of the
// thread's table first.
#pragma once

#include <string_view>

#include <akin/detail/collect/reentry.hpp>
#include <akin/detail/collect/tables/registry.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

[[gnu::noinline]] inline Ticket begin_slow_path(Name name, const Work* work) noexcept {
  ThreadState& state = ThreadState::here();
  if (__builtin_expect(state.is_inside_akin, false)) return 0;
  const InsideAkin inside{state};
  ThreadTable* table = state.ready_table != nullptr ? state.ready_table : Registry::table();
  return table != nullptr ? table->begin({name.data, name.size}, work) : 0;
}

template <class TicketOrName>
[[gnu::noinline]] void end_slow_path(TicketOrName scope) noexcept {
  ThreadState& state = ThreadState::here();
  if (__builtin_expect(state.is_inside_akin, false)) return;
  const InsideAkin inside{state};
  ThreadTable* table = state.ready_table != nullptr ? state.ready_table : Registry::table();
  if (table != nullptr) table->end(scope);
}

inline Ticket begin_hook(Name name, const Work* work) noexcept {
  ThreadState& state = ThreadState::here();
  if (ThreadTable* table = state.ready_table; table != nullptr && !state.is_inside_akin) {
    const InsideAkin inside{state};
    if (const Ticket ticket = table->try_begin({name.data, name.size}, work)) return ticket;
  }
  return begin_slow_path(name, work);
}

inline void end_hook(Ticket ticket) noexcept {
  ThreadState& state = ThreadState::here();
  if (ThreadTable* table = state.ready_table; table != nullptr && !state.is_inside_akin) {
    const InsideAkin inside{state};
    if (table->try_end(ticket)) return;
  }
  end_slow_path(ticket);
}

inline void end_named_hook(Name name) noexcept {
  end_slow_path(std::string_view{name.data, name.size});
}

inline constexpr Hooks collecting_hooks{begin_hook, end_hook, end_named_hook};

}  // namespace akin::detail
