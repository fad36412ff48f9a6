// Finds the best device for each stage, by dynamic programming over the stages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/place.hpp>

#include <akin/detail/compare/require.hpp>
#include <akin/detail/support/close_names.hpp>

namespace akin::detail {

inline void require_stages(const std::vector<Stage>& stages, const PlaceOptions& options) {
  if (stages.empty()) throw Error{"there are no stages to place"};
  std::vector<std::string_view> names;
  for (const Stage& stage : stages) {
    names.emplace_back(stage.name);
    if (stage.seconds.empty()) fail("no device has a time for '{}'", stage.name);
    for (const auto& [device, seconds] : stage.seconds) {
      if (!is_finite(seconds) || seconds <= 0)
        fail("the time of '{}' on {} is {}, but must be positive", stage.name, device, seconds);
    }
  }
  require_amount("the cost of a move", options.move_seconds);
  for (const auto& [name, seconds] : options.move_seconds_before) {
    require_amount("the cost of a move", seconds);
    if (std::count(names.begin(), names.end(), name) == 0)
      fail("no stage is named '{}'; {}", name, suggest(name, names));
  }
}

/// The cheapest way to run all stages up to one, with that one on a given device. `from` is the
/// device of the stage before.
struct Route {
  double seconds = 0;
  std::string from;
  double move_seconds = 0;
};
using Routes = std::map<std::string, Route>;

inline const Routes::value_type& cheapest_of(const Routes& routes) {
  return *std::min_element(routes.begin(), routes.end(), [](const auto& a, const auto& b) {
    return a.second.seconds < b.second.seconds;
  });
}

/// Extends the routes by one stage. If moving is no faster than staying on a device, the route
/// stays.
inline Routes next_routes(const Routes& before, const Stage& stage, double move_seconds) {
  const auto& [cheapest, route] = cheapest_of(before);
  Routes routes;
  for (const auto& [device, seconds] : stage.seconds) {
    const auto same = before.find(device);
    const bool stays = same != before.end() && same->second.seconds <= route.seconds + move_seconds;
    routes[device] = stays ? Route{same->second.seconds + seconds, device, 0}
                           : Route{route.seconds + move_seconds + seconds, cheapest, move_seconds};
  }
  return routes;
}

inline void compare_with_single_devices(Placement& placement) {
  std::map<std::string, std::pair<std::size_t, double>> totals;
  for (const PlacedStage& stage : placement.stages) {
    for (const auto& [device, seconds] : stage.seconds) {
      ++totals[device].first;
      totals[device].second += seconds;
    }
  }
  for (const auto& [device, total] : totals) {
    placement.devices.push_back(device);
    if (total.first < placement.stages.size()) continue;
    if (placement.best_device_seconds && total.second >= *placement.best_device_seconds) continue;
    placement.best_device = device;
    placement.best_device_seconds = total.second;
    placement.gain = total.second / placement.seconds;
  }
}

}  // namespace akin::detail

namespace akin {

AKIN_API Placement place(const std::vector<Stage>& stages, const PlaceOptions& options) {
  using namespace detail;
  require_stages(stages, options);
  std::vector<Routes> routes{{{"", {}}}};
  for (const Stage& stage : stages) {
    const auto own = options.move_seconds_before.find(stage.name);
    const double move =
        own != options.move_seconds_before.end() ? own->second : options.move_seconds;
    routes.push_back(next_routes(routes.back(), stage, routes.size() > 1 ? move : 0));
  }
  Placement result;
  result.stages.resize(stages.size());
  std::string device = cheapest_of(routes.back()).first;
  result.seconds = routes.back().at(device).seconds;
  for (std::size_t i = stages.size(); i > 0; --i) {
    const Route& route = routes[i].at(device);
    result.stages[i - 1] = {stages[i - 1], device, route.move_seconds};
    device = route.from;
  }
  compare_with_single_devices(result);
  return result;
}

}  // namespace akin
