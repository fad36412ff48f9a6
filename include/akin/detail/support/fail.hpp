#pragma once

#include <akin/detail/support/format.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

[[noreturn]] inline void throw_error(fmt::string_view format, fmt::format_args args) {
  throw Error{fmt::vformat(format, args)};
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<const Args&...> format, const Args&... args) {
  throw_error(format, fmt::make_format_args(args...));
}

}  // namespace akin::detail
