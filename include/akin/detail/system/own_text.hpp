// Formats text without the program's heap.
#pragma once

#include <fmt/compile.h>

#include <iterator>

#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::own {

/// Appends strings and numbers to `text`. The format is compiled, since Clang can't link the
/// `format_to` of a libfmt 9 that GCC has built.
template <class... Pieces>
void append(String& text, const Pieces&... pieces) {
  (fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), pieces), ...);
}

}  // namespace akin::detail::own
