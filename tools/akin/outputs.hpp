// What commands print and write.
#pragma once

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <system_error>
#include <vector>

#include <akin/detail/portability/results_table.hpp>
#include <akin/detail/support/read_file.hpp>
#include <akin/detail/support/write_file.hpp>
#include <akin/report/diff_json.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/explanation_text.hpp>
#include <akin/report/figure.hpp>
#include <akin/report/json.hpp>
#include <akin/report/portability_json.hpp>
#include <akin/report/portability_text.hpp>
#include <akin/report/text.hpp>

#include "inputs.hpp"

namespace akin::command {

template <class... Result>
std::string printed(const Arguments& arguments, const Result&... result) {
  return arguments.json ? json_report(result...) : to_string(result...);
}

/// For commands that don't pool the runs, and so have no use for `mixed_runs`.
inline std::vector<Warning> warnings_of_runs(const Profile& profile) {
  std::vector<Warning> warnings;
  for (const Run& run : profile.runs()) detail::add_warnings(warnings, run.warnings);
  return warnings;
}

inline bool has_ending(const std::string& path, std::initializer_list<const char*> endings) {
  const std::string name = detail::lower_case(path);
  return std::any_of(endings.begin(), endings.end(),
                     [&](const char* ending) { return detail::ends_with(name, ending); });
}

inline void require_name_of_profile(const std::string& path) {
  if (has_ending(path, {".csv", ".cali", ".html"}))
    detail::fail("'{}' would be a JSON profile; name it so, and convert or report that", path);
}

/// A profile may take the place of a profile that it was made from; else something would be lost.
inline void protect_inputs(const Arguments& arguments, const std::string& output,
                           bool writes_profile = false) {
  std::vector<std::string> inputs{arguments.map};
  for (const Source* source : {&arguments.profile, &arguments.against, &arguments.baseline,
                               &arguments.complexity, &arguments.gpu})
    inputs.insert(inputs.end(), source->files.begin(), source->files.end());
  for (const std::string& input : inputs) {
    if (!are_same_files({input}, {output}) || !std::filesystem::is_regular_file(input)) continue;
    if (writes_profile && detail::parse_file(input, detail::looks_like_json)) continue;
    detail::fail("'{}' is an input, so it won't be overwritten", input);
  }
}

inline void write_output(const Arguments& arguments, const std::string& path,
                         const std::string& text) {
  protect_inputs(arguments, path);
  detail::write_file(path, text);
}

/// Writes the page and the figures, each if it was asked for. An SVG file takes the one figure.
inline void write_report(const Arguments& arguments, const Report& report) {
  const std::string& name = arguments.output;
  const bool is_svg = has_ending(name, {".svg"});
  if (has_ending(name, {".pdf", ".png", ".json", ".csv", ".md"}) ||
      (is_svg && report.figures.size() != 1))
    detail::fail("'{}' would be an HTML page; name it so, and give --svg FOLDER for its figures",
                 name);
  if (!name.empty())
    write_output(arguments, name, is_svg ? report.figures.front().svg : report.html);
  if (arguments.svg_folder.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(arguments.svg_folder, error);
  if (error) detail::fail("can't create '{}': {}", arguments.svg_folder, error.message());
  for (const Figure& figure : report.figures)
    write_output(arguments, arguments.svg_folder + '/' + figure.name + ".svg", figure.svg);
}

}  // namespace akin::command
