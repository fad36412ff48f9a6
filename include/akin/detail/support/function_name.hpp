// Shortens the name of a GPU kernel's function.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// A GPU kernel returns void, though it may say so through `enable_if`.
inline std::string_view without_return_type(std::string_view signature) {
  if (starts_with(signature, "void ")) return signature.substr(5);
  const std::string_view first_name = signature.substr(0, signature.find('<'));
  if (first_name.find("enable_if") == std::string_view::npos) return signature;
  int parentheses = 0;
  int angles = 0;
  for (std::size_t i = first_name.size(); i < signature.size(); ++i) {
    const char c = signature[i];
    parentheses += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    if (parentheses == 0) angles += (c == '<' ? 1 : 0) - (c == '>' ? 1 : 0);
    if (angles == 0 && c == ' ') return signature.substr(i + 1);
  }
  return signature;
}

/// A kernel's name without its return type, namespaces, template arguments and parameters. It is
/// read from the left, since the brackets in Nsight Compute's shortened names don't balance.
inline std::string function_name(std::string_view signature) {
  for (std::string_view rest = without_return_type(signature);;) {
    const bool is_unnamed = starts_with(rest, "<unnamed>") || starts_with(rest, "(anonymous ");
    const std::size_t end = rest.find_first_of(is_unnamed ? ":" : ":<([");
    if (end == std::string_view::npos || rest.substr(end, 2) != "::") {
      return std::string{trimmed(rest.substr(0, end))};
    }
    rest.remove_prefix(end + 2);
  }
}

}  // namespace akin::detail
