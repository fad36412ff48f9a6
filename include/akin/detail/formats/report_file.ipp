// Writes a report to a file.
#pragma once

#include <string>
#include <string_view>

#include <akin/io/report_file.hpp>

#include <akin/detail/support/write_file.hpp>

namespace akin {

AKIN_API void save_report(std::string_view text, const std::string& path) {
  detail::write_file(path, text);
}

AKIN_API void check_writable(const std::string& path) { detail::require_writable(path); }

}  // namespace akin
