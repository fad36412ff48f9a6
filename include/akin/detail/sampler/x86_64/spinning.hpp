// Recognises the samples of a thread that is spin-waiting.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

/// A spinning thread's samples land next to a `pause`, or in libc's few bytes for `sched_yield`.
inline bool is_spinning(pid_t reader, Address ip) {
  constexpr std::string_view pause{"\xf3\x90"};
  constexpr std::string_view yield{"\xb8\x18\0\0\0\x0f\x05", 7};  // mov $24,%eax; syscall
  constexpr std::size_t before = 15;
  std::array<char, before + yield.size()> bytes{};
  read_memory(reader, ip - before, bytes.data(), bytes.size());
  const std::string_view code{bytes.data(), bytes.size()};
  return code.substr(before - pause.size(), pause.size()) == pause ||
         code.substr(before, pause.size()) == pause || code.find(yield) != std::string_view::npos;
}

}  // namespace akin::detail::sampler
