// Tells the reader where this process has code, before some of that code goes away.
#pragma once

#include <cstring>

#include "connection.hpp"

namespace akin::preload {

/// Copies the lines of a maps file that describe code, as far as they fit, and ends them with a
/// null character. It needs no buffer of its own, since it may run on a signal handler's small
/// stack.
inline void copy_code_lines(int maps, char* text, std::size_t capacity) {
  char* kept = text;
  char* end = text;
  for (long size = 1; size > 0;) {
    size = syscall(SYS_read, maps, end, text + capacity - 1 - end);
    end += std::max(size, 0L);
    char* line = kept;
    for (char* newline = nullptr; (newline = std::find(line, end, '\n')) != end;
         line = newline + 1) {
      const char* rights = std::find(line, newline, ' ');
      if (newline - rights > 3 && rights[3] == 'x') {
        kept = kept == line ? newline + 1 : std::copy(line, newline + 1, kept);
      }
    }
    if (kept != line) end = std::copy(line, end, kept);
  }
  *kept = '\0';
}

inline void send_code_list(const Connection& connection) {
  const Connection::Claim claim = connection.claim();
  if (claim.ring == nullptr) return;
  char* text = reinterpret_cast<char*>(claim.ring) + RingLayout::page_size;
  *text = '\0';
  with_file("/proc/thread-self/maps", O_RDONLY,
            [&](int maps) { copy_code_lines(maps, text, RingLayout::data_size); });
  claim.slot->maps_sequence = connection.reader().take_sequence();
  unmap_shared(claim.ring, RingLayout::mapped_size);
}

}  // namespace akin::preload
