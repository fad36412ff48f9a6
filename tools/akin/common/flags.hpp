// The kinds of flag that the subcommands share.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/model/lookup.hpp>

#include "common/values.hpp"

namespace akin::command {

/// Adds a flag that may be repeated. It takes one value each time, so that file names may follow.
inline CLI::Option* add_list(CLI::App& flags, const std::string& name,
                             std::vector<std::string>& values, const char* value_name,
                             const char* help) {
  return flags.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

/// Like `add_list`, but calls `read` with all the values.
template <class Read>
void add_parsed_list(CLI::App& flags, const std::string& name, const char* value_name,
                     const char* help, Read read) {
  flags.add_option_function<std::vector<std::string>>(name, read, help)
      ->type_name(value_name)
      ->allow_extra_args(false);
}

inline void add_labels(CLI::App& flags, const std::string& name, Labels& labels, const char* help) {
  add_parsed_list(flags, name, "KEY=VALUE", help,
                  [&labels](const std::vector<std::string>& values) {
                    labels = labels_from(comma_list(values));
                  });
}

/// Adds a flag for one value. An empty value, as from a script's unset variable, keeps the default;
/// CLI11 would otherwise read it as zero.
template <class Value>
void add_value(CLI::App& flags, const char* name, Value& value, const char* value_name,
               const char* help) {
  const auto read = [&value](const std::optional<Value>& given) { value = given.value_or(value); };
  flags.add_option_function<std::optional<Value>>(name, read, help)->type_name(value_name);
}

/// Adds a flag that takes a whole number from 1 to `most`.
template <class Count>
void add_count(CLI::App& flags, const char* name, Count& count, const char* help,
               int most = 1'000'000'000) {
  flags.add_option(name, count, help)->type_name("N")->check(CLI::Range(1, most, ""));
}

/// Adds a flag that takes one of the names in `choices`, and sets `target` to that name's value.
/// The help lists the names in their order there, and shows the default if it is one of them.
template <class Target, class Choices = std::vector<std::pair<std::string, Target>>>
void add_choice(CLI::App& flags, const char* name, Target& target, const Choices& choices,
                const char* help) {
  const std::map<std::string, Target> values{choices.begin(), choices.end()};
  CLI::Option* flag = flags.add_option_function<std::string>(
      name, [&target, values](const std::string& choice) { target = values.at(choice); }, help);
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& [choice, value] : choices) {
    names.push_back(choice);
    if (value == target) flag->default_str(choice);
  }
  flag->check(CLI::IsMember(names));
}

}  // namespace akin::command
