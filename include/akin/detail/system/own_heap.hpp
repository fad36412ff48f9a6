// A heap and containers for background threads. They can't use the program's heap: it has no locks
// while the program has one thread, and a signal may have stopped the program in the middle of
// changing it.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/futex.hpp>

namespace akin::detail::own {

/// An allocator with four size classes per doubling. A freed block is kept for the next request of
/// its class.
class AKIN_SHARED_STATE Heap {
 public:
  /// Under a sanitizer this uses `new`, since a sanitizer checks only its own blocks, and its
  /// allocator is safe on any thread.
  [[gnu::noinline]] static void* allocate(std::size_t bytes) {
    if (has_sanitizer()) return ::operator new(bytes);
    const std::lock_guard<BackgroundLock> guard{lock};
    FreeBlock*& free_list = free_list_for(bytes);
    return free_list != nullptr ? std::exchange(free_list, free_list->next)
                                : allocate_new(rounded(bytes));
  }

  [[gnu::noinline]] static void deallocate(void* block, std::size_t bytes) noexcept {
    if (has_sanitizer()) return ::operator delete(block);
    const std::lock_guard<BackgroundLock> guard{lock};
    FreeBlock*& free_list = free_list_for(bytes);
    free_list = new (block) FreeBlock{free_list};
  }

  /// Empties the free lists. This is for a forked child, where a thread of the parent may have been
  /// changing them.
  static void start_afresh() noexcept {
    new (&lock) BackgroundLock;
    free_lists = {};
    room = 0;
  }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };

  static std::size_t doublings_in(std::size_t bytes) noexcept {
    return static_cast<std::size_t>(63 - __builtin_clzll(bytes));
  }

  static std::size_t rounded(std::size_t bytes) noexcept {
    constexpr std::size_t least = 4 * alignof(std::max_align_t);
    if (bytes <= least) return least;
    const std::size_t step = std::size_t{1} << (doublings_in(bytes) - 2);
    return (bytes + step - 1) / step * step;
  }

  static FreeBlock*& free_list_for(std::size_t bytes) noexcept {
    const std::size_t size = rounded(bytes);
    return free_lists[4 * doublings_in(size) + (size >> (doublings_in(size) - 2)) % 4];
  }

  static void* allocate_new(std::size_t bytes) {
    constexpr std::size_t chunk = std::size_t{1} << 18U;
    if (bytes >= chunk / 4) return map(bytes);
    if (room < bytes) {
      start_of_room = map(chunk);
      room = chunk;
    }
    room -= bytes;
    return start_of_room + room;
  }

  static char* map(std::size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED) return static_cast<char*>(pages);
    if (bytes > reserve.size() - reserve_used) throw std::bad_alloc{};
    char* block = &reserve[reserve_used];
    reserve_used += bytes;
    return block;
  }

  static inline BackgroundLock lock;
  static inline std::array<FreeBlock*, 256> free_lists{};
  static inline char* start_of_room = nullptr;
  static inline std::size_t room = 0;
  /// Memory for when `mmap` fails. A program that uses up its address space is about to die, and
  /// then needs its checkpoints most.
  alignas(std::max_align_t) static inline std::array<char, std::size_t{2} << 20U> reserve;
  static inline std::size_t reserve_used = 0;
};

template <class T>
struct Allocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name

  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) noexcept {}

  // NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
  T* allocate(std::size_t count) { return static_cast<T*>(Heap::allocate(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) noexcept {
    Heap::deallocate(static_cast<void*>(items), count * sizeof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  bool operator==(const Allocator& /*other*/) const noexcept { return true; }
  bool operator!=(const Allocator& /*other*/) const noexcept { return false; }
};

struct Deleter {
  template <class T>
  void operator()(T* object) const noexcept {
    object->~T();
    Allocator<T>{}.deallocate(object, 1);
  }
};

template <class T>
using Box = std::unique_ptr<T, Deleter>;

template <class T>
Box<T> make_box(const T& value) {
  return Box<T>{new (Allocator<T>{}.allocate(1)) T(value)};
}

using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;
template <class T>
using Vector = std::vector<T, Allocator<T>>;
template <class T>
using Deque = std::deque<T, Allocator<T>>;
template <class Key, class T>
using Map = std::map<Key, T, std::less<>, Allocator<std::pair<const Key, T>>>;
template <class Key, class T>
using HashMap =
    std::unordered_map<Key, T, std::hash<Key>, std::equal_to<>, Allocator<std::pair<const Key, T>>>;
template <class Key>
using HashSet = std::unordered_set<Key, std::hash<Key>, std::equal_to<>, Allocator<Key>>;

}  // namespace akin::detail::own
