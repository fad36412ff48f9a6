// Errors and warnings as text and as JSON.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>

namespace akin {

/// The error's message, safe to print. A message may quote a file, so its control characters and
/// invalid UTF-8 are escaped.
[[nodiscard]] AKIN_API std::string to_string(const std::exception& error);

/// One line for each warning, which starts with "warning: " and is escaped like an error.
[[nodiscard]] AKIN_API std::string to_string(const std::vector<Warning>& warnings);

/// An object whose key `warnings` lists the `code` and the `message` of each.
[[nodiscard]] AKIN_API std::string json_report(const std::vector<Warning>& warnings);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/show/messages.ipp>
#endif
