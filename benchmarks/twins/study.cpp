// Does a kernel's twin rank first among all the others?
//
//   twins [OUTPUT [OTHER]]
//
// saves the measurements as OUTPUT, and also ranks them against another build's OUTPUT.
#include <algorithm>
#include <cstddef>
#include <exception>
#include <string>
#include <vector>

#include <akin/analysis/match.hpp>
#include <akin/detail/support/file_limits.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/similarity.hpp>

#include "kinds.hpp"

namespace {

std::string twin_of(std::string name) {
  name.back() = name.back() == '1' ? '2' : '1';
  return name;
}

akin::Profile measure_all() {
  akin::Run run;
  for (const twins::Kind& kind : twins::all_kinds()) {
    run.kernels.push_back(akin::measure(fmt::format("{} 1", kind.name), kind.first()));
    run.kernels.push_back(akin::measure(fmt::format("{} 2", kind.name), kind.second()));
  }
  run.origin = *run.kernels.front().origin;
  return akin::Profile{{run}};
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The other build's copy of the very same source is no candidate: only the twin counts.
void rank_twins(const akin::Profile& profile, const akin::Profile& against) {
  akin::MatchOptions options;
  options.top = against.kernels().size();
  const akin::Matching matching = akin::match(profile, against, options);
  double first = 0;
  double top_three = 0;
  std::vector<double> to_twin;
  std::vector<double> to_stranger;
  for (const akin::Match& match : matching.kernels) {
    const std::string twin = twin_of(match.name);
    std::vector<akin::Neighbour> strangers;
    for (const akin::Neighbour& neighbour : match.nearest) {
      if (neighbour.name != twin && neighbour.name != match.name) strangers.push_back(neighbour);
      if (neighbour.name != twin) continue;
      first += strangers.empty() ? 1 : 0;
      top_three += strangers.size() < 3 ? 1 : 0;
      to_twin.push_back(neighbour.similarity);
      if (strangers.empty()) continue;
      fmt::print("  '{}' has its twin at rank {}, and '{}' first\n", match.name,
                 strangers.size() + 1, strangers.front().name);
    }
    to_stranger.push_back(strangers.front().similarity);
  }
  const auto kernels = static_cast<double>(profile.kernels().size());
  fmt::print("  twin first:         {} of {} ({:.0f}%)\n", first, kernels, 100 * first / kernels);
  fmt::print("  in the first three: {} of {} ({:.0f}%)\n", top_three, kernels,
             100 * top_three / kernels);
  fmt::print("  median similarity:  {:.2f} to the twin, {:.2f} to the nearest other kind\n",
             median(to_twin), median(to_stranger));
}

const akin::Origin& origin_of(const akin::Profile& profile) {
  return profile.runs().front().origin;
}

}  // namespace

int main(int argc, char** argv) try {
  const akin::Profile profile = measure_all();
  if (argc > 1) akin::save(profile, argv[1]);
  for (const akin::BackendStatus& backend : origin_of(profile).backends) {
    if (backend.available) fmt::print("{}: {}\n", backend.name, backend.reason);
  }
  fmt::print("{} on {}\n", origin_of(profile).compiler, origin_of(profile).machine);
  rank_twins(profile, profile);
  if (argc > 2) {
    const akin::Profile other = akin::load(argv[2]);
    fmt::print("against {}\n", origin_of(other).compiler);
    rank_twins(profile, other);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "twins: %s\n", error.what());
  return 2;
}
