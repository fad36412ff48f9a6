// Errors and warnings as text and as JSON.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include <akin/report/messages.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/support/printable.hpp>

namespace akin {

AKIN_API std::string to_string(const std::exception& error) {
  return detail::printable(error.what());
}

AKIN_API std::string to_string(const std::vector<Warning>& warnings) {
  return detail::warning_lines(warnings);
}

AKIN_API std::string json_report(const std::vector<Warning>& warnings) {
  return detail::json_text({{"warnings", detail::warnings_report(warnings)}});
}

}  // namespace akin
