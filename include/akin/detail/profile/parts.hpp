// Keeps the shares of a kernel's parts right when only some of its repeats or ranks have parts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include <akin/detail/support/arithmetic.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

inline void set_part_seconds(Kernel& part, double seconds) {
  part.seconds = part.inclusive_seconds = seconds;
}

inline double share_of_part(const Kernel& part, double kernel_seconds) {
  return std::min(ratio_or_zero(part.seconds, kernel_seconds), 1.0);
}

inline void sort_parts(std::vector<Kernel>& parts) {
  std::stable_sort(parts.begin(), parts.end(),
                   [](const Kernel& a, const Kernel& b) { return a.seconds > b.seconds; });
}

/// Returns the share that each part has in `undivided`, a repeat or rank of their kernel that has
/// no parts since all its samples fell in one loop. Its hot spots tell which loop that was. If they
/// can't, as without debug information, the parts keep the shares that they have of `seconds`.
inline std::vector<double> shares_in_undivided(const std::vector<Kernel>& parts, double seconds,
                                               const Kernel& undivided) {
  using Line = std::tuple<std::string_view, std::string_view, std::size_t>;
  std::map<Line, std::set<std::size_t>> owners;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const Hotspot& spot : parts[i].hotspots) {
      if (spot.line > 0) owners[{spot.function, spot.file, spot.line}].insert(i);
    }
  }
  std::vector<double> shares(parts.size());
  bool has_own_line = false;
  for (const Hotspot& spot : undivided.hotspots) {
    const auto owner = owners.find({spot.function, spot.file, spot.line});
    if (owner == owners.end()) {
      has_own_line = has_own_line || (spot.line > 0 && !owners.empty());
    } else if (owner->second.size() == 1) {
      shares[*owner->second.begin()] += spot.share;
    }
  }
  const double recognised = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (recognised <= 0 && has_own_line) return shares;  // It ran a loop that is none of the parts.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    shares[i] = recognised > 0 ? ratio_or_zero(shares[i], recognised)
                               : ratio_or_zero(parts[i].seconds, seconds);
  }
  return shares;
}

/// Adds the time of `undivided` to the parts, which so far are those of `seconds`.
inline void add_undivided(std::vector<Kernel>& parts, double seconds, const Kernel& undivided) {
  const std::vector<double> shares = shares_in_undivided(parts, seconds, undivided);
  for (std::size_t i = 0; i < parts.size(); ++i)
    set_part_seconds(parts[i], parts[i].seconds + shares[i] * undivided.seconds);
}

/// Returns the kernel's part of this name, or null.
inline const Kernel* find_part(const Kernel& kernel, std::string_view name) {
  const auto part = std::find_if(kernel.parts.begin(), kernel.parts.end(),
                                 [&](const Kernel& one) { return one.name == name; });
  return part != kernel.parts.end() ? &*part : nullptr;
}

/// Returns the part of this name from each repeat that has it.
inline std::vector<const Kernel*> repeats_of_part(const std::vector<const Kernel*>& repeats,
                                                  std::string_view name) {
  std::vector<const Kernel*> parts;
  for (const Kernel* repeat : repeats) {
    if (const Kernel* part = find_part(*repeat, name)) parts.push_back(part);
  }
  return parts;
}

}  // namespace akin::detail
