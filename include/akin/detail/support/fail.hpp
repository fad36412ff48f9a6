// Throws errors with formatted messages.
#pragma once

#include <akin/detail/support/format.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

/// Throws an `Error` with the formatted message.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<const Args&...> format, const Args&... args) {
  throw Error{fmt::format(format, args...)};
}

}  // namespace akin::detail
