// Carries a new thread's start routine to that thread, without the program's heap.
#pragma once

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>

#include <akin/detail/sampler/program/shared_layout.hpp>

namespace akin::preload {

class ThreadStarts {
 public:
  struct Start {
    void* routine;
    void* argument;
  };

  struct Entry {
    Start start{};
    std::atomic<bool> is_used{false};
  };

  /// Returns null if too many threads have yet to start.
  Entry* add(Start start) {
    for (Entry& entry : entries_) {
      if (entry.is_used.exchange(true)) continue;
      entry.start = start;
      return &entry;
    }
    return nullptr;
  }

  /// Called first of all on the new thread, whose start routine is `stand_in`. It puts the
  /// program's routine back in glibc's descriptor of the thread, since akin's own sampler in a
  /// program recognises OpenMP's workers by it.
  static Start take(Entry& entry, void* stand_in) {
    constexpr std::size_t searched_words = 256;  // the descriptor is larger
    const Start start = entry.start;
    auto* words = reinterpret_cast<void**>(pthread_self());  // NOLINT(performance-no-int-to-ptr)
    const std::array<void*, 2> own{stand_in, &entry};
    void** found = std::search(words, words + searched_words, own.begin(), own.end());
    if (found != words + searched_words) {
      found[1] = start.argument;
      __atomic_store_n(found, start.routine, __ATOMIC_RELEASE);
    }
    entry.is_used = false;
    return start;
  }

 private:
  std::array<Entry, detail::sampler::SharedTable::most_slots> entries_{};
};

}  // namespace akin::preload
