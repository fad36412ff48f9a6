// Keeps GCC from moving a kernel out of its scope. Clang needs none of this.
//
// GCC moves the call of a function that touches no memory to the branch that uses its result, past
// any barrier. So a scope tests one condition both before and after the kernel. GCC then copies the
// call into the path of each outcome, and leaves both copies where they are. It can't copy a call
// that follows a loop in the same scope, so such a call may still move.
//
// `-fno-tree-sink` would hold every call, but changes the program's other code too. As a pragma, it
// also makes GCC before version 12 drop flags such as `-fno-strict-aliasing`.
//
// tests/package/check_motion and check_vectorisation show whether a change here works.
#pragma once

namespace akin::detail {

#if defined(__GNUC__) && !defined(__clang__)
inline constexpr bool compiler_is_gcc = true;
#else
inline constexpr bool compiler_is_gcc = false;
#endif

/// Goes on both paths from the first test to the kernel, and makes GCC think that the program might
/// end there. Without it, GCC merges the copies of a call and hoists them above the scope, and
/// versions 12 to 14 no longer vectorise a loop that the scope starts with.
[[gnu::always_inline]] inline void keep_paths_apart() noexcept {
  if constexpr (compiler_is_gcc) {
    int ends = 0;
    asm volatile("" : "+r"(ends));
    if (ends != 0) __builtin_trap();
  }
}

/// The condition for `begin_scope` and `end_scope`, which share no variable to test. GCC can't tell
/// that it is false, but knows that every call returns the same.
[[gnu::const, gnu::noinline, gnu::visibility("hidden")]] inline bool opaque_false() noexcept {
  int zero = 0;
  asm("" : "+r"(zero));
  return zero != 0;
}

/// The test that `begin_scope` makes before the kernel. Both outcomes do the same, since all that
/// matters is that there are two paths.
[[gnu::always_inline]] inline void test_before_kernel() noexcept {
  if constexpr (compiler_is_gcc) {
    if (opaque_false()) {
      keep_paths_apart();
      return;
    }
    keep_paths_apart();
  }
}

/// The test that `end_scope` makes after the kernel.
[[gnu::always_inline]] inline void test_after_kernel() noexcept {
  if constexpr (compiler_is_gcc) {
    if (opaque_false()) keep_paths_apart();
  }
}

}  // namespace akin::detail
