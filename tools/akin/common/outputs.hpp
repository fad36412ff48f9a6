// Prints results, and writes files without destroying an input.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <akin/io/json_profile.hpp>
#include <akin/io/report_file.hpp>
#include <akin/report/figure.hpp>
#include <akin/report/json.hpp>
#include <akin/report/messages.hpp>
#include <akin/report/text.hpp>

#include "common/command.hpp"
#include "common/inputs.hpp"

namespace akin::command {

inline void add_output(CLI::App& flags, std::string& path) {
  flags.add_option("-o,--output", path, "The file to write")->type_name("FILE")->required();
}

/// A result as JSON or as text, as the arguments ask.
template <class... Result>
std::string printed(const CommonArguments& arguments, const Result&... result) {
  return arguments.json ? json_report(result...) : to_string(result...);
}

/// The command's own JSON, laid out and escaped like the library's reports.
inline std::string json_text(const nlohmann::json& json) {
  return json.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
}

inline std::string json_with_warnings(nlohmann::json json, const std::vector<Warning>& warnings) {
  json.update(nlohmann::json::parse(json_report(warnings)));
  return json_text(json);
}

/// Whether the path ends in one of these, in any letter case.
inline bool has_ending(const std::string& path, std::initializer_list<std::string_view> endings) {
  const std::string ending = lowered(path.substr(std::min(path.rfind('.'), path.size())));
  return std::count(endings.begin(), endings.end(), ending) > 0;
}

/// Throws if the file's name promises another format than a JSON profile.
inline void require_name_of_profile(const std::string& path) {
  if (has_ending(path, {".csv", ".cali", ".html"}))
    refuse("'{}' would be a JSON profile; name it so, and convert or report that", path);
}

/// The files that a subcommand reads, which its output must not destroy.
class InputFiles {
 public:
  InputFiles(std::initializer_list<std::vector<std::string>> lists) {
    for (const auto& list : lists) files_.insert(files_.end(), list.begin(), list.end());
  }

  /// Throws if `output` is one of the files. If the output `keeps_all` that was read, as a profile,
  /// it may replace an akin profile, since nothing is lost then.
  void protect_from(const std::string& output, bool keeps_all = false) const {
    for (const std::string& input : files_) {
      if (!are_same_files({input}, {output}) || !std::filesystem::is_regular_file(input)) continue;
      if (!keeps_all || !is_akin_profile(input))
        refuse("'{}' is an input, so it won't be overwritten", input);
    }
  }

  /// Writes the text, unless the path is one of the files.
  void write_elsewhere(const std::string& path, const std::string& text) const {
    protect_from(path);
    save_report(text, path);
  }

 private:
  static bool is_akin_profile(const std::string& path) try {
    static_cast<void>(load(path));
    return true;
  } catch (const Error&) {
    return false;
  }

  std::vector<std::string> files_;
};

/// Where a page and its figures go. Either may be empty.
struct PageFiles {
  std::string page;
  std::string svg_folder;
};

inline void add_page_flags(CLI::App& flags, PageFiles& files, std::string& title) {
  flags.add_option("--svg", files.svg_folder, "Also write each figure to this folder")
      ->type_name("FOLDER");
  add_value(flags, "--title", title, "TEXT", "Of the page");
}

/// If the page's name ends in .svg, it receives the report's only figure.
inline void write_page(const Report& report, const PageFiles& files, const InputFiles& inputs) {
  const bool is_svg = has_ending(files.page, {".svg"});
  if (has_ending(files.page, {".pdf", ".png", ".json", ".csv", ".md"}) ||
      (is_svg && report.figures.size() != 1))
    refuse("'{}' would be an HTML page; name it so, and give --svg FOLDER for its figures",
           files.page);
  if (!files.page.empty())
    inputs.write_elsewhere(files.page,
                           is_svg ? report.figures.front().svg : with_flags(report.html));
  if (files.svg_folder.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(files.svg_folder, error);
  if (error) refuse("can't create '{}': {}", files.svg_folder, error.message());
  for (const Figure& figure : report.figures)
    inputs.write_elsewhere(files.svg_folder + '/' + figure.name + ".svg", figure.svg);
}

}  // namespace akin::command
