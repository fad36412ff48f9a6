// What a scope calls once there is a collector.
#pragma once

#include <string_view>

#include <akin/collect/reentry.hpp>
#include <akin/collect/registry.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

/// A thread's first scope takes a way of its own, so that the others needn't save registers for it.
[[gnu::cold, gnu::noinline]] inline Ticket begin_first(Name name, const Work* work) noexcept {
  const InsideAkin inside;
  ThreadTable* table = Registry::table();
  return table != nullptr ? table->begin({name.data, name.size}, work) : 0;
}

inline Ticket begin_hook(Name name, const Work* work) noexcept {
  ThreadState& state = ThreadState::here();
  if (__builtin_expect(state.is_inside_akin, false)) return 0;
  ThreadTable* table = state.ready_table;
  if (table == nullptr) return begin_first(name, work);
  const InsideAkin inside{state};
  return table->begin({name.data, name.size}, work);
}

template <class TicketOrName>
void end_scope(TicketOrName scope) noexcept {
  ThreadState& state = ThreadState::here();
  if (__builtin_expect(state.is_inside_akin, false)) return;
  ThreadTable* table = state.ready_table;
  const InsideAkin inside{state};
  if (table == nullptr) table = Registry::table();
  if (table != nullptr) table->end(scope);
}

inline void end_named_hook(Name name) noexcept {
  end_scope(std::string_view{name.data, name.size});
}

inline constexpr Hooks collecting_hooks{begin_hook, end_scope<Ticket>, end_named_hook};

}  // namespace akin::detail
