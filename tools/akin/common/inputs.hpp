// The flags that name files, runs and kernels, and the profiles that they select.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include <akin/analysis/select_runs.hpp>
#include <akin/io/load_any.hpp>
#include <akin/model/lookup.hpp>
#include <akin/model/subset.hpp>

#include "common/flags.hpp"
#include "common/messages.hpp"

namespace akin::command {

/// Some files, and the labels that pick runs from them.
struct Source {
  std::vector<std::string> files;
  Labels where;
};

/// A subcommand's main files, and the kernels that it is to look at; all, if there are none.
struct Input : Source {
  std::vector<std::string> kernels;
};

inline void add_where(CLI::App& flags, Source& source) {
  add_labels(flags, "--where", source.where, "Only runs with this label");
}

/// Adds the positional files and --where. Returns the option of the files.
inline CLI::Option* add_files(CLI::App& flags, Source& source) {
  CLI::Option* files =
      flags.add_option("FILE", source.files, "akin profiles, other profilers' files or CSV tables")
          ->type_name("")
          ->required();
  add_where(flags, source);
  return files;
}

/// Adds a flag for further files, such as --baseline, and one for their labels, --baseline-where.
inline CLI::Option* add_other_files(CLI::App& flags, const std::string& name, Source& source,
                                    const char* help) {
  CLI::Option* files = flags.add_option(name, source.files, help)->type_name("FILE");
  add_labels(flags, name + "-where", source.where, "Only its runs with this label");
  return files;
}

inline void add_features(CLI::App& flags, FeatureNames& features) {
  add_parsed_list(flags, "--features", "NAMES",
                  "Feature sets or features, with commas between them",
                  [&features](const std::vector<std::string>& values) {
                    features = items_in(comma_list(values));
                  });
}

inline void add_kernels_and_features(CLI::App& flags, Input& input, FeatureNames& features) {
  add_list(flags, "--kernel", input.kernels, "NAME", "Only this kernel; may be repeated");
  add_features(flags, features);
}

inline bool are_same_files(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto same = [](const std::string& one, const std::string& other) {
    std::error_code unreadable;  // Loading the file reports this.
    return one == other || std::filesystem::equivalent(one, other, unreadable);
  };
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end(), same);
}

inline Profile runs_of(const Source& source) {
  Profile loaded = load_any(source.files);
  if (source.where.empty()) return loaded;
  return loaded.where(source.where);
}

/// The profile with only the kernels that --kernel names.
inline Profile named_kernels(Profile profile, const Input& input) {
  if (input.kernels.empty()) return profile;
  return subset(profile, full_kernel_names(profile, input.kernels));
}

/// The runs and kernels that the input selects, ready for an analysis by these features.
inline Profile kernels_to_compare(const Input& input, const FeatureNames& features) {
  return named_kernels(select_runs(load_any(input.files), input.where, features), input);
}

/// The labels that pick runs from further files. --where applies to them too, but only if their
/// runs differ: a suite of one size needn't carry the label that picks one size of the application.
inline const Labels& labels_for(const Profile& loaded, const Source& other, const Input& input) {
  return other.where.empty() && loaded.has_mixed_labels() ? input.where : other.where;
}

/// The runs of the further files that `flag` names. They must all have the same labels.
inline Profile other_runs(const Source& other, const Input& input, const char* flag) {
  Profile runs = load_any(other.files);
  if (const Labels& where = labels_for(runs, other, input); !where.empty())
    runs = runs.where(where);
  if (runs.has_mixed_labels())
    refuse("the runs of {0} have different labels; pick some with {0}-where", flag);
  return runs;
}

}  // namespace akin::command
