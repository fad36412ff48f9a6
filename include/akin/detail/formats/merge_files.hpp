// Merges profile files one at a time, so that they need not all fit in memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <akin/detail/formats/load_any.hpp>
#include <akin/detail/merge/merge.hpp>
#include <akin/io/load_any.hpp>

namespace akin::detail {

/// A cache of the runs of files. It keeps the regular file that was read last, and every file that
/// can be read only once, such as a pipe.
template <class Read>
class RunFiles {
 public:
  RunFiles(const std::vector<std::string>& paths, Read read) : paths_{paths}, read_{read} {}

  const std::vector<Run>& runs_of(std::size_t file) {
    if (held_.count(file) != 0) return held_.at(file);
    std::error_code unknown;
    if (std::filesystem::is_regular_file(paths_[file], unknown)) {
      held_.erase(last_regular_);
      last_regular_ = file;
    }
    std::vector<Run>& runs = held_[file] = read_(paths_[file]);
    for (Run& run : runs) run.kernels = added_by_name(run.kernels);
    return runs;
  }

 private:
  const std::vector<std::string>& paths_;
  Read read_;
  std::map<std::size_t, std::vector<Run>> held_;
  std::size_t last_regular_ = paths_.size();
};

/// Adds the runs of all files to a `Merger`. `read(path)` returns a file's runs. `keep(run)` is
/// called once for each run, and returns whether to use it. If some runs turn out to belong to one
/// process family, the files are read a second time, family by family.
template <class Read, class Keep>
Merger merger_of(const std::vector<std::string>& paths, Read read, Keep keep) {
  using Place = std::pair<std::size_t, std::size_t>;  // a file, and a run in it
  RunFiles<Read> files{paths, read};
  ProcessFamilies<Place> families;
  Merger merger;
  for (std::size_t file = 0; file < paths.size(); ++file) {
    const std::vector<Run>& runs = files.runs_of(file);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!keep(runs[i])) continue;
      families.add(runs[i], {file, i});
      if (!families.has_forked_processes()) merger.add(runs[i]);
    }
  }
  if (!families.has_forked_processes()) return merger;
  merger = {};
  merger.add(families, [&](const Place& place) {
    const std::vector<Run>& runs = files.runs_of(place.first);
    if (place.second >= runs.size()) fail("'{}' changed while it was merged", paths[place.first]);
    return runs[place.second];
  });
  return merger;
}

/// Returns the subfolder in which `akin run` keeps the parts of one repeat: a profile from each
/// process. Repeats are numbered from 1.
inline std::string repeat_folder(const std::string& folder, std::size_t repeat) {
  return fmt::format("{}/repeat-{}", folder, repeat);
}

inline bool has_repeat(const std::string& folder, std::size_t repeat) {
  std::error_code unknown;
  return std::filesystem::is_directory(repeat_folder(folder, repeat), unknown);
}

/// Returns the paths of a repeat's parts, without the temporary files of a process that was killed
/// while writing.
inline std::vector<std::string> parts_in(const std::string& repeat) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator{repeat, error}) {
    if (entry.path().extension() == ".json") paths.push_back(entry.path());
  }
  if (error) fail("can't read '{}': {}", repeat, error.message());
  std::sort(paths.begin(), paths.end());
  return paths;
}

/// Adds up the parts of one repeat. A part that can't be read is left out, and its error is stored
/// in `errors` under its path.
inline std::vector<Run> sum_of_repeat(const std::string& repeat,
                                      std::map<std::string, std::string>& errors) {
  const auto read = [&](const std::string& path) {
    std::vector<Run> runs;
    try {
      runs = parse_file(path, parse_any);
    } catch (const Error& error) {
      errors[path] = error.what();
    }
    for (Run& run : runs) run.origin.metadata[family_key] = "repeat";
    return runs;
  };
  return merger_of(parts_in(repeat), read, [](const Run&) { return true; }).finish_as_one_run();
}

/// Returns the runs of all repeats in a folder of parts, with a warning if some parts can't be
/// read.
inline std::vector<Run> runs_of_parts(const std::string& folder) {
  if (!has_repeat(folder, 1)) fail("'{}' is no folder of parts from `akin run`", folder);
  std::vector<Run> runs;
  std::map<std::string, std::string> errors;
  for (std::size_t repeat = 1; has_repeat(folder, repeat); ++repeat) {
    for (Run& run : sum_of_repeat(repeat_folder(folder, repeat), errors))
      runs.push_back(std::move(run));
  }
  if (errors.empty()) return runs;
  const std::string& first = errors.begin()->second;
  if (runs.empty()) throw Error{first};
  const std::string message = fmt::format(
      "the totals lack the parts that can't be read, {} in all: {}", errors.size(), first);
  for (Run& run : runs) run.warnings.push_back({unreadable_parts_code, message});
  return runs;
}

/// Merges files and folders of parts. `keep(run)` is called once for each run, and returns whether
/// to use it.
template <class Keep>
Profile merge_kept_runs(const std::vector<std::string>& paths, Keep keep) {
  const auto read = [](const std::string& path) {
    return has_repeat(path, 1) ? runs_of_parts(path) : runs_in_file(path);
  };
  return merger_of(paths, read, keep).finish();
}

}  // namespace akin::detail
