// Reads files of any format into one profile.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <akin/io/load_any.hpp>

#include <akin/detail/formats/caliper/rank_files.hpp>
#include <akin/detail/formats/load_any.hpp>
#include <akin/detail/profile/parameters.hpp>

namespace akin {

AKIN_API Profile load_any(const std::vector<std::string>& paths) {
  std::vector<Run> runs;
  detail::RankFiles ranks;
  for (const std::string& path : paths) {
    for (Run& run : ranks.without_ranks(detail::runs_in_file(path))) runs.push_back(std::move(run));
  }
  for (Run& job : std::move(ranks).jobs()) runs.push_back(std::move(job));
  detail::label_experiments(runs);
  return Profile{std::move(runs)};
}

AKIN_API Profile load_any(std::initializer_list<std::string> paths) {
  return load_any(std::vector<std::string>(paths));
}

AKIN_API Profile load_any(const std::string& path) {
  return load_any(std::vector<std::string>{path});
}

}  // namespace akin
