// Recognises the samples of a thread that is spin-waiting.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

// The bytes that are examined begin `spin_lead` before the sample's address.
inline constexpr std::size_t spin_lead = 15;
inline constexpr std::size_t spin_window = 22;

/// A spinning thread's samples land next to a `pause`, or in libc's few bytes for `sched_yield`.
inline bool shows_spinning(std::string_view code) {
  constexpr std::string_view pause{"\xf3\x90"};
  constexpr std::string_view yield{"\xb8\x18\0\0\0\x0f\x05", 7};  // mov $24,%eax; syscall
  return code.substr(spin_lead - pause.size(), pause.size()) == pause ||
         code.substr(spin_lead, pause.size()) == pause ||
         code.substr(0, spin_window).find(yield) != std::string_view::npos;
}

inline bool is_spinning(pid_t reader, Address ip) {
  std::array<char, spin_window> bytes{};
  read_memory(reader, ip - spin_lead, bytes.data(), bytes.size());
  return shows_spinning({bytes.data(), bytes.size()});
}

}  // namespace akin::detail::sampler
