// Names a whole program after its file, where the tool that measured it records no name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/numbers.hpp>
#include <akin/detail/profile/whole_program.hpp>

namespace akin::detail::tools {

/// Returns a name without an ending such as `_run2`. A bare number stays, since it may be a problem
/// size or a number of threads.
inline std::string without_repeat_number(const std::string& name) {
  constexpr std::string_view joints = "._-";
  std::size_t end = name.find_last_not_of(digits) + 1;
  if (end == name.size()) return name;
  if (end > 0 && joints.find(name[end - 1]) != std::string_view::npos) --end;
  const std::size_t word = end == 0 ? 0 : name.find_last_of(joints, end - 1) + 1;
  const std::string last = lower_case(name.substr(word, end - word));
  if (last != "run" && last != "rep" && last != "repeat" && last != "trial") return name;
  return name.substr(0, word == 0 ? 0 : word - 1);
}

/// Returns whether a file's or a folder's name could be that of any program's measurement.
inline bool tells_nothing(const std::string& name) {
  const std::string lower = lower_case(name);
  for (const char* usual :
       {"",         ".",         "..",        "/",      "perf",    "stat",   "stats",
        "perfstat", "perf_stat", "perf-stat", "toplev", "topdown", "likwid", "counters",
        "profile",  "out",       "output",    "result", "results", "log"}) {
    if (lower == usual) return true;
  }
  return false;
}

/// Returns the file's name without its extension and its number of a repeat. If that tells nothing,
/// as in `lulesh/perf.csv`, the nearest folder that does gives the name.
inline std::string program_name_in(const std::filesystem::path& path) {
  const bool is_numbered =
      parse_number<unsigned>(path.extension().string().erase(0, 1)).has_value();
  std::string own = without_repeat_number(is_numbered ? path.filename() : path.stem());
  if (!tells_nothing(own)) return own;
  for (auto folder = path.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::string name = without_repeat_number(folder.filename());
    if (!tells_nothing(name)) return name;
  }
  return own.empty() ? unnamed_program : own;
}

/// Names the programs that a reader of other tools' files left unnamed.
inline void name_programs(std::vector<Run>& runs, const std::string& path) {
  for (Run& run : runs) {
    const auto mark = run.origin.metadata.find(whole_program_key);
    if (mark == run.origin.metadata.end() || !mark->second.empty() || run.kernels.size() != 1)
      continue;
    mark->second = "file";
    run.kernels.front().name = program_name_in(path);
  }
}

/// Warns if a file has several measurements without a name, since nothing shows that they are of
/// one program.
inline void warn_of_unnamed_repeats(std::vector<Run>& runs) {
  const auto is_unnamed = [](const Run& run) {
    const auto mark = run.origin.metadata.find(whole_program_key);
    return mark != run.origin.metadata.end() && mark->second.empty();
  };
  if (std::count_if(runs.begin(), runs.end(), is_unnamed) < 2) return;
  runs.front().warnings.push_back(
      {"unnamed_repeats",
       "a file has several measurements that name no program, and they are taken for repeats; "
       "give each program a file of its own"});
}

}  // namespace akin::detail::tools
