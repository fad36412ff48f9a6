// What a scope calls once there is a collector.
#pragma once

#include <string_view>

#include <akin/collect/reentry.hpp>
#include <akin/collect/registry.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

inline Ticket begin_hook(Name name, Work work) noexcept {
  const InsideAkin inside;
  ThreadTable* table = inside.reentered() ? nullptr : Registry::table();
  return table != nullptr ? table->begin({name.data, name.size}, work) : 0;
}

template <class TicketOrName>
void end_scope(TicketOrName scope) noexcept {
  const InsideAkin inside;
  ThreadTable* table = inside.reentered() ? nullptr : Registry::table();
  if (table != nullptr) table->end(scope);
}

inline void end_named_hook(Name name) noexcept {
  end_scope(std::string_view{name.data, name.size});
}

inline constexpr Hooks collecting_hooks{begin_hook, end_scope<Ticket>, end_named_hook};

}  // namespace akin::detail
