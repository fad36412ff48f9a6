// Marks the kernels of a program with scopes. This header is all that a kernel's source file needs;
// the scopes do nothing unless one file of the program includes <akin/akin.hpp>.
//
// Define `AKIN_DISABLE` before this header, as with `-DAKIN_DISABLE`, to compile the macros
// `AKIN_SCOPE`, `AKIN_BEGIN` and `AKIN_END` out. They then evaluate no argument. `Scope` objects,
// `begin_scope` and `end_scope` still work, and files built with and without it can be linked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include <akin/detail/marking/optimiser.hpp>

/// The first number of akin's version, MAJOR.MINOR.PATCH, as an integer that `#if` can test.
#define AKIN_VERSION_MAJOR 0
/// The second number of akin's version.
#define AKIN_VERSION_MINOR 1
/// The third number of akin's version.
#define AKIN_VERSION_PATCH 0

// Before GCC 10 and Clang 10, this attribute on a constructor draws a warning of its own.
#if __has_cpp_attribute(nodiscard) >= 201907
#define AKIN_DETAIL_NO_TEMPORARY [[nodiscard]]
#else
#define AKIN_DETAIL_NO_TEMPORARY
#endif

namespace akin {

/// The work of one call of a kernel, as its author counts it. From it akin gives the kernel's
/// GFLOP/s and GB/s, and its place on the roofline.
struct Work {
  /// Declares no flops and no bytes.
  Work() = default;

  /// Takes numbers of any type, since braces would refuse to narrow an integer to `double`.
  template <class Flops, class Bytes = double>
  constexpr Work(Flops flop_count, Bytes byte_count = 0) noexcept
      : flops{static_cast<double>(flop_count)}, bytes{static_cast<double>(byte_count)} {}

  /// Floating-point operations.
  double flops = 0;
  /// Bytes that are read or written.
  double bytes = 0;
};

namespace detail {

/// A view of any kind of string, without the cost of including <string_view>.
struct Name {
  const char* data;
  std::size_t size;

  Name(const char* text) noexcept
      : data{text != nullptr ? text : "(null)"}, size{__builtin_strlen(data)} {}

  template <class String, class = decltype(static_cast<const String*>(nullptr)->size())>
  Name(const String& text) noexcept : data{text.data()}, size{text.size()} {}
};

/// Identifies one open scope. Zero stands for a scope that is not being recorded.
using Ticket = std::uint64_t;

/// The functions that begin and end scopes.
struct Hooks {
  Ticket (*begin)(Name, const Work*) noexcept;  // the work is null if none is declared
  void (*end)(Ticket) noexcept;                 // ignores zero
  void (*end_named)(Name) noexcept;
};

class Service;

/// The names of the compilers that built the files with scopes. They are copies, since a plugin may
/// be unloaded.
struct CompilerNames {
  std::size_t size;
  char text[1024];  // NOLINT(modernize-avoid-c-arrays): each name ends with a null
};

/// What scopes and `measure` know of the collector.
struct Link {
  const Hooks* hooks;  // null when scopes are off
  Service* service;    // null without a collector
  CompilerNames compilers;
  void (*note_openmp)(int (*omp_get_level)()) noexcept;  // null without a collector
};

inline Ticket begin_without_collector(Name name, const Work* work) noexcept;
inline void end_without_collector(Ticket ticket) noexcept;

inline constexpr Hooks hooks_without_collector{begin_without_collector, end_without_collector,
                                               [](Name) noexcept {}};

extern "C" {
// The one symbol that a program and its libraries share. Users' link flags name it, so its name
// stays even if its layout changes: all parts of a process must be built with one release.
__attribute__((visibility("default"))) inline Link akin_link_v1{
    &hooks_without_collector, nullptr, {}, nullptr};

// Starts the collector, for a scope in a library's constructor. Null without <akin/akin.hpp>.
__attribute__((weak, visibility("default"))) void akin_link_start() noexcept;
}

// A weak reference is null in a program without OpenMP. Unlike a weak declaration, it leaves the
// program's own references to the function as they are.
[[maybe_unused]] static int weak_omp_get_level() __attribute__((weakref("omp_get_level")));

inline const Hooks* current_hooks() noexcept {
  return __atomic_load_n(&akin_link_v1.hooks, __ATOMIC_ACQUIRE);
}

/// Begins the scope of a `Scope`, unless `hooks` is null.
[[gnu::always_inline]] inline Ticket begin_if_on(const Hooks* hooks, Name name,
                                                 const Work* work) noexcept {
  if (hooks == nullptr) {
    keep_paths_apart();
    return 0;
  }
  const Ticket ticket = hooks->begin(name, work);
  keep_paths_apart();
  return ticket;
}

inline Service* current_service() noexcept {
  return __atomic_load_n(&akin_link_v1.service, __ATOMIC_ACQUIRE);
}

/// Adds a name to the list. It takes no lock, so it is only for static constructors, which the
/// loader runs one at a time.
inline void add_compiler(Name name) noexcept {
  CompilerNames& names = akin_link_v1.compilers;
  for (std::size_t at = 0; at < names.size; at += __builtin_strlen(names.text + at) + 1) {
    if (__builtin_strcmp(names.text + at, name.data) == 0) return;
  }
  const std::size_t size = names.size + name.size + 1;
  if (size > sizeof names.text) return;
  __builtin_memcpy(names.text + names.size, name.data, name.size + 1);
  __atomic_store_n(&names.size, size, __ATOMIC_RELEASE);
}

/// Tells the collector of the OpenMP runtime that this source file sees. A plugin may bring one
/// that the collector can't see, as it was loaded earlier.
static inline void announce_openmp() noexcept {
  if (akin_link_v1.note_openmp != nullptr) akin_link_v1.note_openmp(&weak_omp_get_level);
}

template <class Unused>
inline constexpr int first_priority = 101;

/// Records the compiler and the OpenMP runtime of a source file when that is loaded, before the
/// collector starts. Every function that marks a kernel is a template that instantiates this one,
/// so files without scopes are left out, and a scope pays nothing at run time.
template <class Unused>
#if defined(__clang__) || defined(__EDG__)
[[gnu::constructor(101)]]
#else  // GCC drops a template's priority unless that depends on a parameter
[[gnu::constructor(first_priority<Unused>)]]
#endif
static void
announce_this_file() noexcept {
  announce_openmp();
#ifdef __clang__
  add_compiler(__VERSION__);
#else
  add_compiler("GCC " __VERSION__);
#endif
}

inline void complain_without_collector() {
  if (current_service() != nullptr) return;
  std::fputs(
      "akin: AKIN_OUTPUT is set, but these scopes have no collector, so nothing was written for "
      "them. Include <akin/akin.hpp> in one source file of the program.\n",
      stderr);
}

inline Ticket begin_without_collector(Name name, const Work* work) noexcept {
  const Hooks* seen = current_hooks();
  if (current_service() != nullptr || seen == nullptr) return 0;
  const bool first = __atomic_compare_exchange_n(&akin_link_v1.hooks, &seen, nullptr, false,
                                                 __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  if (!first) return 0;
  if (&akin_link_start != nullptr) {
    akin_link_start();
    const Hooks* hooks = current_hooks();
    return hooks != nullptr ? hooks->begin(name, work) : 0;
  }
  const char* output = std::getenv("AKIN_OUTPUT");
  // The warning waits until exit, since a library that is loaded later may bring a collector.
  if (output != nullptr && *output != '\0') std::atexit(complain_without_collector);
  return 0;
}

inline void end_without_collector(Ticket ticket) noexcept {
  const Hooks* hooks = current_hooks();
  if (ticket != 0 && hooks != nullptr) hooks->end(ticket);
}

}  // namespace detail

/// Charges what its thread does, from construction to destruction, to the named kernel. The name is
/// a C string, `std::string` or `std::string_view`, and is copied when it is first seen.
class [[nodiscard]] Scope {
 public:
  /// Begins a call of the kernel `name`.
  template <class Unused = void>
  AKIN_DETAIL_NO_TEMPORARY [[gnu::always_inline]] explicit Scope(detail::Name name) noexcept
      : hooks_{detail::current_hooks()}, ticket_{detail::begin_if_on(hooks_, name, nullptr)} {
    static_cast<void>(&detail::announce_this_file<Unused>);
  }

  /// Begins a call of the kernel `name`, which does `work`.
  template <class Unused = void>
  AKIN_DETAIL_NO_TEMPORARY
      [[gnu::always_inline]] Scope(detail::Name name, const Work& work) noexcept
      : hooks_{detail::current_hooks()}, ticket_{detail::begin_if_on(hooks_, name, &work)} {
    static_cast<void>(&detail::announce_this_file<Unused>);
  }

  /// Ends the scope.
  [[gnu::always_inline]] ~Scope() {
    // Repeating the constructor's test keeps GCC from moving the kernel; optimiser.hpp says how.
    if (hooks_ != nullptr) hooks_->end(ticket_);
  }

  /// A scope can't be copied or moved.
  Scope(const Scope&) = delete;
  /// A scope can't be assigned.
  Scope& operator=(const Scope&) = delete;
  /// A scope can't be on the heap, since scopes must end in the reverse order of their beginnings.
  static void* operator new(std::size_t) = delete;
  /// An array of scopes can't be on the heap either.
  static void* operator new[](std::size_t) = delete;

 private:
  const detail::Hooks* hooks_;
  detail::Ticket ticket_;
};

/// Begins a scope where a `Scope` object doesn't fit. `end_scope` with the same name ends it, on
/// the same thread.
template <class Unused = void>
inline void begin_scope(detail::Name name) noexcept {
  static_cast<void>(&detail::announce_this_file<Unused>);
  if (const detail::Hooks* hooks = detail::current_hooks()) hooks->begin(name, nullptr);
  detail::test_before_kernel();
}

/// Like the other `begin_scope`, for a call that does `work`.
template <class Unused = void>
inline void begin_scope(detail::Name name, const Work& work) noexcept {
  static_cast<void>(&detail::announce_this_file<Unused>);
  if (const detail::Hooks* hooks = detail::current_hooks()) hooks->begin(name, &work);
  detail::test_before_kernel();
}

/// Ends the calling thread's innermost scope of this name. If other scopes are open inside it, they
/// end too. That, or an end without a scope, gives the profile a warning.
inline void end_scope(detail::Name name) noexcept {
  detail::test_after_kernel();
  if (const detail::Hooks* hooks = detail::current_hooks()) hooks->end_named(name);
}

}  // namespace akin

// AKIN_DISABLE changes the macros alone, so files built with and without it can be linked together.
#ifdef AKIN_DISABLE
#define AKIN_SCOPE(...) static_cast<void>(sizeof(::akin::Scope{__VA_ARGS__}))
#define AKIN_BEGIN(...) AKIN_SCOPE(__VA_ARGS__)
#define AKIN_END(name) AKIN_SCOPE(name)
#else
#define AKIN_DETAIL_PASTE(a, b) a##b
#define AKIN_DETAIL_LOCAL(number) AKIN_DETAIL_PASTE(akin_scope_, number)
// From Clang 22 on, -Wpedantic would warn of __COUNTER__ at each of the user's scopes.
#if defined(__clang__) && __clang_major__ >= 22
#define AKIN_DETAIL_NEW_LOCAL                                                         \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wpedantic\"") \
      AKIN_DETAIL_LOCAL(__COUNTER__) _Pragma("clang diagnostic pop")
#else
#define AKIN_DETAIL_NEW_LOCAL AKIN_DETAIL_LOCAL(__COUNTER__)
#endif
// The object is not const, since GCC would then keep it in memory.
/// Marks the rest of the enclosing block as one call of a kernel. It takes the kernel's name, and
/// may also take its `Work`, as in `AKIN_SCOPE("triad", {2 * n, 24 * n})`. `AKIN_DISABLE` compiles
/// it out.
#define AKIN_SCOPE(...) \
  ::akin::Scope AKIN_DETAIL_NEW_LOCAL { __VA_ARGS__ }
/// Begins a scope that doesn't match a block, by calling `begin_scope`. It takes the same arguments
/// as `AKIN_SCOPE`, and `AKIN_DISABLE` compiles it out.
#define AKIN_BEGIN(...) ::akin::begin_scope(__VA_ARGS__)
/// Ends the scope that `AKIN_BEGIN` began under this name on the same thread, by calling
/// `end_scope`. `AKIN_DISABLE` compiles it out.
#define AKIN_END(name) ::akin::end_scope(name)
#endif
