// The colours of the figures, chosen so that colour-blind readers can tell them apart. Markers
// differ in shape too.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include <akin/detail/support/format.hpp>

namespace akin::detail::svg {

inline constexpr const char* ink = "#222";
inline constexpr const char* grey = "#767676";
inline constexpr const char* faint = "#e4e4e4";
inline constexpr const char* blue = "#0072b2";
inline constexpr const char* vermilion = "#d55e00";

/// Returns the colour of a series, from the palette of Okabe and Ito.
inline const char* colour_of(std::size_t series) {
  constexpr std::array colours{blue,      "#e69f00", "#009e73", "#cc79a7",
                               "#56b4e9", vermilion, "#444",    "#d9c927"};
  return colours.at(series % colours.size());
}

/// Returns a colour from near white at 0 to dark blue at 1. Its lightness falls steadily in
/// between.
inline std::string shade_of(double share) {
  constexpr std::array<std::array<double, 3>, 4> stops{
      {{252, 252, 235}, {160, 215, 190}, {45, 140, 190}, {15, 35, 100}}};
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  std::string colour = "#";
  for (std::size_t i = 0; i < 3; ++i) {
    const double step = stops.at(below + 1).at(i) - stops.at(below).at(i);
    const double value = stops.at(below).at(i) + (place - static_cast<double>(below)) * step;
    colour += fmt::format("{:02x}", static_cast<int>(value));
  }
  return colour;
}

}  // namespace akin::detail::svg
