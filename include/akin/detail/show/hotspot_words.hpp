// The words for hot spots and parts that the text and HTML reports share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/labels.hpp>
#include <akin/detail/features/presence.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// The number of hot spots that a report lists where it doesn't list all.
inline constexpr std::size_t few_hotspots = 5;

inline std::vector<Hotspot> first_hotspots(std::vector<Hotspot> spots,
                                           std::size_t most = few_hotspots) {
  spots.resize(std::min(spots.size(), most));
  return spots;
}

/// Returns a place such as "/src/solver.cpp:12", or a dash without debug information.
inline std::string source_line(const Hotspot& spot) {
  if (spot.file.empty()) return "-";
  return spot.line > 0 ? fmt::format("{}:{}", spot.file, spot.line) : spot.file;
}

/// The same without the folders.
inline std::string brief_source_line(const Hotspot& spot) {
  const std::string line = source_line(spot);
  return line.substr(line.rfind('/') + 1);
}

/// Returns the hottest line in brief. Without debug information that is the hottest function,
/// unless the kernel is named after it. Notes such as "(not sampled)" are no place in the code.
inline std::string hottest_line(const Kernel& kernel) {
  for (const Hotspot& spot : kernel.hotspots) {
    if (!spot.file.empty()) return brief_source_line(spot);
    if (starts_with(spot.function, "(") && ends_with(spot.function, ")")) continue;
    const bool names_kernel =
        kernel.name == spot.function || starts_with(kernel.name, spot.function + " loop ");
    return names_kernel ? "-" : spot.function;
  }
  return "-";
}

/// Describes the parts of one kernel by the sampled features in which each differs from the others.
class PartDescriber {
 public:
  explicit PartDescriber(const std::vector<Kernel>& parts) {
    for (const Kernel& part : parts) {
      const Counts counts = part.counts();
      if (!has_set(counts, set_)) continue;
      ++described_;
      const double samples = evidence_for(counts, set_);
      for (std::size_t i = 0; i < sums_.size(); ++i) {
        const std::optional<double> value = feature_value(counts, set_.features[i]);
        if (!value) continue;
        sums_[i].coordinates += samples * coordinate(set_.features[i], *value);
        sums_[i].samples += samples;
      }
    }
  }

  /// Returns a phrase such as "high irregular loads, low stores".
  [[nodiscard]] std::string words(const Kernel& part) const {
    constexpr std::size_t most_named = 2;
    const Counts counts = part.counts();
    if (!has_set(counts, set_)) return "too few samples";
    if (described_ < 2) return "-";
    std::string list;
    const std::vector<Excess> found = excesses(counts);
    for (std::size_t i = 0; i < std::min(found.size(), most_named); ++i)
      append_item(list, (found[i].size > 0 ? "high " : "low ") + label_of(*found[i].feature));
    return list.empty() ? "much like the others" : list;
  }

 private:
  struct Sum {
    double coordinates = 0;  // weighted by samples
    double samples = 0;
  };

  struct Excess {
    const Feature* feature;
    double size;
  };

  /// Returns the features that differ from the other parts' mean by more than chance would make
  /// them. What a loop does says more than what it doesn't, so high ones come first.
  [[nodiscard]] std::vector<Excess> excesses(const Counts& counts) const {
    constexpr double least_excess = 0.05;
    const double samples = evidence_for(counts, set_);
    std::vector<Excess> found;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      const Feature& feature = set_.features[i];
      const std::optional<double> value = feature_value(counts, feature);
      const double others = sums_[i].samples - samples;
      if (!value || others < 1) continue;
      const double own = coordinate(feature, *value);
      const double size = own - ratio_or_zero(sums_[i].coordinates - samples * own, others);
      const double error = set_.error_of_one_sample * std::sqrt(1 / samples + 1 / others);
      if (std::abs(size) >= std::max(least_excess, 2 * error)) found.push_back({&feature, size});
    }
    std::stable_sort(found.begin(), found.end(), [](const Excess& a, const Excess& b) {
      return std::pair{a.size > 0, std::abs(a.size)} > std::pair{b.size > 0, std::abs(b.size)};
    });
    return found;
  }

  const BuiltinSet& set_ = set_of_parts();
  std::vector<Sum> sums_ = std::vector<Sum>(set_.features.size());
  std::size_t described_ = 0;
};

}  // namespace akin::detail
