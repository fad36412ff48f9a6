// Allocates a stack for a thread or a signal handler.
#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace akin::detail {

/// Maps a stack with guard pages below it, and returns its lowest address, or null. Only the pages
/// that get used take memory.
inline char* map_stack(std::size_t size) noexcept {
  constexpr std::size_t guard_size = std::size_t{1} << 16U;
  void* pages = mmap(nullptr, guard_size + size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, guard_size + size, MADV_NOHUGEPAGE);
  mprotect(pages, guard_size, PROT_NONE);
  return static_cast<char*>(pages) + guard_size;
}

}  // namespace akin::detail
