#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000  // from here on, fmt::format is no part of the core
#include <fmt/format.h>
#endif

#include <stdexcept>
#include <string>

namespace akin {

/// What every failure outside a scope throws.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A reason to doubt a result: a stable code for programs and a message for people.
struct Warning {
  std::string code;
  std::string message;
};

namespace detail {

[[noreturn]] inline void throw_error(fmt::string_view format, fmt::format_args args) {
  throw Error{fmt::vformat(format, args)};
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<const Args&...> format, const Args&... args) {
  throw_error(format, fmt::make_format_args(args...));
}

}  // namespace detail
}  // namespace akin
