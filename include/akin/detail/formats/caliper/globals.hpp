// Takes a run's labels, machine, compiler and parameters from the globals of a Caliper file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/caliper/global_kinds.hpp>
#include <akin/detail/formats/caliper/records.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::caliper {

inline constexpr const char* version_global = "cali.caliper.version";

struct Global {
  std::string value;
  bool is_incidental = false;  // true if Adiak declares it a date, a time or a result
};
using Globals = std::map<std::string, Global>;

/// Returns a number without the zeros that Caliper's "%f" gives it, and any other text as it is.
inline std::string_view without_padding(std::string_view value) {
  constexpr std::size_t decimals = 6;
  const std::size_t point = value.find('.');
  if (point == std::string_view::npos || point + 1 + decimals != value.size()) return value;
  if (has_part(value, "e") || !parse_number<double>(value)) return value;
  value = value.substr(0, value.find_last_not_of('0') + 1);
  return value.substr(0, value.size() - (ends_with(value, ".") ? 1 : 0));
}

/// Moves a global from the run's metadata to the label `label`, unless the run has that already.
inline void take_label(Run& run, const std::string& label, const std::string& global) {
  if (run.labels.count(label) != 0) return;
  if (const auto entry = run.origin.metadata.extract(global))
    run.labels[label] = without_padding(entry.mapped());
}

/// Returns the words of Adiak's `cmdline`, which it writes as `[./app,-s,50]`.
inline std::vector<std::string> command_line(std::string_view text) {
  const bool is_list = starts_with(text, "[") || starts_with(text, "{");
  std::string words{is_list && text.size() > 1 ? text.substr(1, text.size() - 2) : text};
  if (!is_list) std::replace(words.begin(), words.end(), ' ', ',');
  return list_items(words);
}

/// Returns whether an argument names an output, numbers a repeat or configures Caliper. Its value
/// follows an equals sign, or else is the `next` argument.
inline bool is_incidental_setting(std::string_view word, std::string_view next) {
  const std::size_t equals = word.find('=');
  const bool has_value = equals != std::string_view::npos;
  if (!has_value && !starts_with(word, "-")) return false;
  const NameWords name{word.substr(0, equals)};
  const std::string_view value = has_value ? word.substr(equals + 1) : next;
  // Other programs use -o for an order and -P for a number of processes.
  if (is_one_of(word, {"-o", "-P"})) return !parse_number<double>(value);
  return is_output(name, value) || names_a_repeat(name) || name.contains({"caliper"}) ||
         is_one_of(word, {"-od", "-of"});
}

/// Returns the arguments of a command line, without the incidental settings.
inline std::string lasting_arguments(const std::vector<std::string>& command) {
  std::string kept;
  bool is_value_dropped = false;
  std::ptrdiff_t open_brackets = 0;  // of a configuration such as spot(output=a.cali,profile.mpi)
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    const bool is_option = starts_with(word, "-");
    const bool is_dropped =
        is_incidental_setting(word, i + 1 < command.size() ? command[i + 1] : "") ||
        open_brackets > 0 || (is_value_dropped && !is_option) || has_part(word, ".cali");
    is_value_dropped = is_dropped && is_option && !has_part(word, "=");
    if (is_dropped) {
      open_brackets += std::count(word.begin(), word.end(), '(');
      open_brackets -= std::count(word.begin(), word.end(), ')');
    } else {
      append_item(kept, word, " ");
    }
  }
  return kept;
}

/// Notes which of the globals that are left in the metadata tell one experiment from another.
inline void note_parameters(Run& run, const Globals& globals) {
  auto& metadata = run.origin.metadata;
  const auto note = [&](const char* prefix, std::string key, std::string_view text) {
    // These may become labels, and a list of labels has commas and equals signs between them.
    std::replace_if(
        key.begin(), key.end(), [](char c) { return c == ',' || c == '='; }, '_');
    std::string value{without_padding(text)};
    std::replace(value.begin(), value.end(), ',', ' ');
    metadata[prefix + key] = trimmed(value);
  };
  const auto note_program = [&](std::string_view path) {
    note(build_prefix, "program", path.substr(path.rfind('/') + 1));
  };
  for (const auto& [key, global] : globals) {
    if (metadata.count(key) == 0 || global.is_incidental) continue;
    if (key == "jobsize" && global.value == run.labels.at(ranks_key)) continue;
    const NameWords name{key};
    if (name.is({"cmdline", "commandline", "command", "argv"})) {
      const std::vector<std::string> command = command_line(global.value);
      if (!command.empty()) note_program(command.front());
      note(parameter_prefix, arguments_parameter, lasting_arguments(command));
    } else if (name.is({"executable", "executablepath"})) {
      note_program(global.value);
    } else if (const GlobalKind kind = kind_of_global(key, global.value);
               kind != GlobalKind::incidental) {
      note(kind == GlobalKind::build ? build_prefix : parameter_prefix, key, global.value);
    }
  }
  if (!run.origin.compiler.empty()) note(build_prefix, "compiler", run.origin.compiler);
}

inline void take_well_known_labels(Run& run, const Globals& globals) {
  take_label(run, "platform", "cluster");
  for (const char* global : {"mpi.world.size", "jobsize"}) take_label(run, ranks_key, global);
  for (const char* global : {"ProblemSizeRunParam", "problem_size"})
    take_label(run, "size", global);
  for (const char* label : {"variant", "tuning"}) take_label(run, label, label);
  for (const auto& [key, global] : globals) {
    const NameWords name{key};
    if (name.is({"variant", "tuning"})) take_label(run, lower_case(key), key);
    if (name.is({"problemsize", "inputsize", "size"}) && parse_number<double>(global.value))
      take_label(run, "size", key);
  }
}

/// Interprets the globals, which are all in the run's metadata at first. A file that akin wrote
/// lists its labels, and has its parameters noted already.
inline void interpret_globals(Run& run, const Globals& globals) {
  Origin& origin = run.origin;
  origin.metadata.erase(cores_key);  // It describes raw events, which aren't kept.
  if (const auto labels = origin.metadata.extract(labels_global)) {
    for (const std::string& key : list_items(labels.mapped())) take_label(run, key, key);
    if (auto machine = origin.metadata.extract(machine_global)) origin.machine = machine.mapped();
    if (auto compiler = origin.metadata.extract(compiler_global))
      origin.compiler = compiler.mapped();
    return;
  }
  origin.machine = metadata_value(run, "cluster");
  if (auto compiler = origin.metadata.extract("compiler")) origin.compiler = compiler.mapped();
  take_well_known_labels(run, globals);
  note_parameters(run, globals);
  origin.metadata.erase(family_key);  // To `merge` it would mean that the runs are forked workers.
  if (const auto rank = origin.metadata.extract("mpi.rank"))
    origin.metadata[rank_key] = rank.mapped();
}

}  // namespace akin::detail::caliper
