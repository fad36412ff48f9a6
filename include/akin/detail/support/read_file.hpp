// Reads a text file, and makes every complaint about it name the file.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include <akin/detail/support/binary_formats.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

inline std::string read_text(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file{std::fopen(path.c_str(), "re"), close};
  if (file == nullptr) throw Error{std::strerror(errno)};
  struct stat status {};
  if (::fstat(::fileno(file.get()), &status) == 0) {
    check_size(static_cast<std::size_t>(status.st_size));
  }
  std::string text;
  std::string chunk(std::size_t{1} << 16, '\0');
  while (std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get());
    // Stopping here spares reading gigabytes of a file that was named by mistake.
    if (chunk.find('\0') < size) {
      refuse_binary_profile(chunk);
      throw Error{"it is binary, compressed or UTF-16, and akin reads UTF-8 text"};
    }
    check_size(text.size() + size);  // a pipe has no size to ask for
    text.append(chunk, 0, size);
  }
  if (std::ferror(file.get()) != 0) throw Error{std::strerror(errno)};
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(text, byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (trimmed(text).empty()) throw Error{"it is empty"};
  return text;
}

inline bool looks_like_json(std::string_view text) { return starts_with(trimmed(text), "{"); }
inline bool looks_like_caliper(std::string_view text) {
  return starts_with(trimmed(text), "__rec=");
}

/// Describes how a file begins, for the error about a file in no known format. That shows the user
/// a title or a comment that stands in the way.
inline std::string beginning_of(std::string_view text) {
  constexpr std::size_t longest_quoted = 30;
  text = trimmed(text).substr(0, longest_quoted);
  return fmt::format("it begins with '{}'", text.substr(0, text.find_first_of("\r\n")));
}

/// Runs `step`, and puts the line's number into its errors.
template <class Step>
void at_line(std::size_t number, Step step) {
  try {
    step();
  } catch (const Error& error) {
    fail("line {}: {}", number, error.what());
  }
}

template <class Parse>
auto parse_file(const std::string& path, Parse parse) {
  try {
    return parse(read_text(path));
  } catch (const Error& error) {
    fail("can't read '{}': {}", path, error.what());
  } catch (const std::bad_alloc&) {
    fail("can't read '{}': there is not enough memory", path);
  }
}

}  // namespace akin::detail
