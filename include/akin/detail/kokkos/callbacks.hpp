// Turns the events of Kokkos Tools into scopes. The interface is plain C, so this needs no header
// of Kokkos, and one build serves all its versions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <akin/collect/measure.hpp>
#include <akin/detail/kokkos/fences.hpp>
#include <akin/detail/kokkos/names.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/scope.hpp>

namespace akin::detail::kokkos {

inline void (*fence)(std::uint32_t device) = nullptr;

/// Begins a scope. Unlike `begin_scope`, this doesn't count the tool's compiler among those of the
/// kernels.
inline Ticket open_scope(std::string_view name) noexcept {
  const Hooks* hooks = current_hooks();
  return hooks != nullptr ? hooks->begin(name, nullptr) : 0;
}

/// The scopes that Kokkos has open on one thread. They are kept since Kokkos passes no name when a
/// region ends. The class has no destructor, since static destructors may still use Kokkos.
class OpenScopes {
 public:
  static OpenScopes& here() noexcept {
    static thread_local OpenScopes scopes;
    return scopes;
  }

  void begin_region(std::string_view name) noexcept { push({begin(name), 0, Kind::region, false}); }

  /// Begins a kernel's scope, and returns its level of nesting.
  std::size_t begin_kernel(std::string_view name, std::uint32_t device) noexcept {
    Open* region = innermost_region_named(name);
    if (region == nullptr) return push({begin(name), device, Kind::kernel, false});
    // A region and a kernel of the same name count as one kernel, with a call for each launch. The
    // first launch continues the region's scope, and each further one replaces it with a new scope.
    if (std::exchange(region->has_own_launch, true)) {
      if (const Hooks* hooks = current_hooks()) hooks->end(region->ticket);
      region->ticket = begin(name);
    }
    return push({0, device, Kind::kernel_of_region, false});
  }

  void end(std::size_t level) noexcept {
    if (level >= depth_) return;
    depth_ = level;
    const Hooks* hooks = current_hooks();
    if (level >= open_.size() || hooks == nullptr) return;
    const Open& open = open_[level];
    if (open.ticket != 0 || open.kind == Kind::kernel_of_region) wait_for(open.device);
    hooks->end(open.ticket);
  }

  /// Ends the innermost region, even if a kernel inside it threw and so never ended.
  void end_region() noexcept {
    for (std::size_t level = depth_; level-- > 0;) {
      if (level >= open_.size() || open_[level].kind == Kind::region) return end(level);
    }
    end_scope("Kokkos::Profiling::popRegion");  // which is not open, so it counts as misplaced
  }

 private:
  enum class Kind : std::uint8_t { region, kernel, kernel_of_region };

  struct Open {
    Ticket ticket;
    std::uint32_t device;
    Kind kind;
    bool has_own_launch;  // whether a kernel with the region's label has run
  };

  [[nodiscard]] Ticket begin(std::string_view name) const noexcept {
    return depth_ < open_.size() ? open_scope(name) : 0;
  }

  std::size_t push(const Open& open) noexcept {
    if (depth_ < open_.size()) open_[depth_] = open;
    return depth_++;
  }

  /// Returns the thread's innermost scope if it is a region of this name, and otherwise null. The
  /// program's own scopes count as inner ones.
  Open* innermost_region_named(std::string_view name) noexcept {
    if (depth_ == 0 || depth_ >= open_.size()) return nullptr;
    Open& top = open_[depth_ - 1];
    if (top.kind != Kind::region || top.ticket == 0) return nullptr;
    return current_service()->is_innermost(top.ticket, name) ? &top : nullptr;
  }

  static void wait_for(std::uint32_t device) noexcept {
    try {
      if (fence != nullptr && needs_fence(device)) fence(device);
    } catch (...) {  // the program's own next fence reports a device's error
    }
  }

  std::array<Open, 256> open_;  // deeper scopes count as their parents
  std::size_t depth_;
};

inline void begin_kernel(const char* label, std::uint32_t device, std::uint64_t* id) noexcept {
  std::string_view name = label;
  try {
    const KeepErrno keep_errno;
    name = kernel_name(name);
  } catch (...) {  // without memory, the mangled name will do
  }
  *id = OpenScopes::here().begin_kernel(name, device);
}

inline void end_kernel(std::uint64_t id) noexcept { OpenScopes::here().end(id); }
inline void push_region(const char* name) noexcept { OpenScopes::here().begin_region(name); }
inline void pop_region() noexcept { OpenScopes::here().end_region(); }
inline void begin_deep_copy() noexcept { open_scope("Kokkos::deep_copy"); }
inline void end_deep_copy() noexcept { akin::end_scope("Kokkos::deep_copy"); }

}  // namespace akin::detail::kokkos
