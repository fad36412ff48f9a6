// Allocates a stack for a thread or a signal handler.
#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace akin::detail {

inline constexpr std::size_t stack_guard_size = std::size_t{1} << 16U;

/// Maps a stack with guard pages below it, and returns its lowest address, or null. Only the pages
/// that get used take memory.
inline char* map_stack(std::size_t size) noexcept {
  void* pages = mmap(nullptr, stack_guard_size + size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, stack_guard_size + size, MADV_NOHUGEPAGE);
  mprotect(pages, stack_guard_size, PROT_NONE);
  return static_cast<char*>(pages) + stack_guard_size;
}

inline void unmap_stack(char* stack, std::size_t size) noexcept {
  munmap(stack - stack_guard_size, stack_guard_size + size);
}

}  // namespace akin::detail
