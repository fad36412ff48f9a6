// Runs a task that needs more stack than a fiber or a small thread has.
#pragma once

#include <ucontext.h>

#include <cstddef>

#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/stack_mapping.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

/// The task must not throw. It doesn't run if there is no memory for its stack. A sanitizer can't
/// follow a change of stacks, so under one the task always runs in place.
template <class Task>
void run_on_large_stack(Task task) noexcept {
  constexpr std::size_t size = std::size_t{1} << 20U;
  const auto here = reinterpret_cast<Address>(__builtin_frame_address(0));
  const Span own = this_thread_stack();
  if (has_sanitizer() || (own.holds(here) && here - own.begin >= size)) return task();
  char* stack = map_stack(size);
  if (stack == nullptr) return;
  static thread_local Task* current = nullptr;
  current = &task;
  ucontext_t caller{};
  ucontext_t context{};
  getcontext(&context);
  context.uc_stack = {stack, 0, size};
  context.uc_link = &caller;
  makecontext(
      &context, [] { (*current)(); }, 0);
  swapcontext(&caller, &context);
  current = nullptr;
  unmap_stack(static_cast<char*>(context.uc_stack.ss_sp), size);
}

}  // namespace akin::detail
