// Reads the values of flags and variables, where CLI11's own conversions don't suffice.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace akin::command {

inline std::string lowered(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// The number that makes up the whole text, if there is one.
inline std::optional<double> number_in(const std::string& text) {
  std::istringstream stream{text};
  double number = 0;
  if (!(stream >> std::noskipws >> number) || !stream.eof()) return std::nullopt;
  return number;
}

/// The values of a repeated flag as one list, with commas between them.
inline std::string comma_list(const std::vector<std::string>& values) {
  return fmt::format("{}", fmt::join(values, ","));
}

/// The items of a comma-separated list, without blanks around them or empty ones.
inline std::vector<std::string> items_in(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream{list};
  for (std::string item; std::getline(stream >> std::ws, item, ',');) {
    item.erase(item.find_last_not_of(" \t\r\n") + 1);
    if (!item.empty()) items.push_back(item);
  }
  return items;
}

/// The value of an environment variable, which is empty if it isn't set.
inline std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

}  // namespace akin::command
