// A piece of code in a process, as perf and /proc/PID/maps describe it.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

struct CodeMapping {
  /// Parses a line such as "1000-2000 r-xp 00001000 fe:00 42 /bin/app". Returns nothing unless the
  /// mapping is executable.
  static std::optional<CodeMapping> parse(std::string_view line) {
    const auto take_field = [&](char end) {
      const std::string_view field = line.substr(0, line.find(end));
      line.remove_prefix(std::min(field.size() + 1, line.size()));
      return field;
    };
    const auto take_number = [&](char end, int base) {
      const std::string_view field = take_field(end);
      std::uint64_t number = 0;
      std::from_chars(field.data(), field.data() + field.size(), number, base);
      return number;
    };
    CodeMapping mapping;
    mapping.span.begin = take_number('-', 16);
    mapping.span.end = take_number(' ', 16);
    if (take_field(' ').find('x') == std::string_view::npos) return std::nullopt;
    mapping.offset = take_number(' ', 16);
    take_field(' ');  // the device
    mapping.inode = take_number(' ', 10);
    mapping.path = line.substr(std::min(line.find_first_not_of(' '), line.size()));
    return mapping;
  }

  Span span;
  std::uint64_t offset = 0;  // in the file
  std::uint64_t inode = 0;
  std::string_view path;
};

}  // namespace akin::detail::sampler
