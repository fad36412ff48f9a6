// Writes a report to a file as safely as `save` writes a profile.
#pragma once

#include <string>
#include <string_view>

#include <akin/detail/api.hpp>

namespace akin {

/// Writes the text of a report, such as a page or a table, whole or not at all. The path may also
/// be a pipe or a device. Throws if that fails, and an existing file is then unchanged.
AKIN_API void save_report(std::string_view text, const std::string& path);

/// Throws if a report or a profile can't be written to the path, and leaves the file unchanged.
/// Call it before long work whose result would otherwise be lost.
AKIN_API void check_writable(const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/report_file.ipp>
#endif
