// A copy of a short piece of the program's machine code.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

inline constexpr Address code_page_size = 4096;

/// Holds the code around an address, as far as it lies on the same page.
struct CodeCopy {
  void read(pid_t reader, Address address) noexcept {
    const Address page = address / code_page_size * code_page_size;
    span.begin = std::max(page, address - bytes.size() / 2);
    const std::size_t size =
        std::min<std::size_t>(bytes.size(), page + code_page_size - span.begin);
    bytes.fill(0);
    span.end = span.begin + read_memory(reader, span.begin, bytes.data(), size);
  }

  /// Whether the program's memory still has this code. `address` is the one that was given to
  /// `read`.
  [[nodiscard]] bool is_in_place(pid_t reader, Address address) const noexcept {
    CodeCopy now;
    now.read(reader, address);
    return now.bytes == bytes;
  }

  Span span;
  std::array<unsigned char, 512> bytes{};
};

}  // namespace akin::detail::sampler
