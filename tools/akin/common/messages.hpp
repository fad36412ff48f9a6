// The command's errors and notes, and its wording of the library's messages.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>

#include <akin/model/error.hpp>

namespace akin::command {

/// Ends the command with this message and exit code 2.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<const Values&...> format, const Values&... values) {
  throw Error{fmt::format(format, values...)};
}

/// Tells the user something on standard error.
inline void note(const std::string& message) {
  std::fprintf(stderr, "akin: %s\n", message.c_str());
}

/// The library's messages name C++ options and calls, in backquotes. This replaces each by the flag
/// that does the same. It works on text, so that it serves errors, warnings and reports alike.
inline std::string with_flags(std::string text) {
  static const std::map<std::string_view, std::string_view> flags{
      {"`Profile::where`", "--where KEY=VALUE"},
      {"`akin::FeatureNames`", "--features"},
      {"`kernel_names`", "--kernel NAME"},
      {"`akin::json_report`", "--json"},
      {"`json_report(Clustering)`", "`akin cluster --json`"},
      {"`Timings::code`", "--complexity"},
      {"`SizeRule::average`", "--size avg"},
      {"`PortabilityOptions::average_over`", "--average-over"},
      {"`PortabilityOptions::complexity_metric_absolute`", "--complexity-metric-absolute"},
      {"`PortabilityOptions::descriptions_are_inputs`", "--descriptions inputs or variants"},
      {"`PortabilityOptions::higher_is_better`", "--higher-is-better"},
      {"`PortabilityOptions::problem`", "-n"},
  };
  for (const auto& [name, flag] : flags) {
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += flag.size())
      text.replace(at, name.size(), flag);
  }
  return text;
}

}  // namespace akin::command
