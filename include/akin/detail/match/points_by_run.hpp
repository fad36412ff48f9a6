// Gives each kernel a separate point for each of its runs, to show how stable a match is.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include <akin/detail/compare/population.hpp>

namespace akin::detail {

class PointsByRun {
 public:
  PointsByRun(const Population& population, const Profile& profile, const Profile& references)
      : population_{population}, points_(population.members().size()) {
    add_side(profile, 0, population.first_reference());
    add_side(references, population.first_reference(), points_.size());
  }

  /// Returns the number of runs in which the kernel has the features, or zero if its profile has
  /// only one run.
  [[nodiscard]] std::size_t runs_of(std::size_t member) const { return points_[member].size(); }

  /// Returns the kernel's point in a run. A kernel with fewer runs cycles through those that it
  /// has.
  [[nodiscard]] const Point& point(std::size_t member, std::size_t run) const {
    const std::vector<Point>& points = points_[member];
    return points.empty() ? population_.point(member) : points[run % points.size()];
  }

 private:
  void add_side(const Profile& profile, std::size_t first, std::size_t end) {
    if (first == end || profile.runs().size() < 2) return;
    std::map<std::string_view, std::size_t> members;
    for (std::size_t i = first; i < end; ++i) members[population_.members()[i].kernel->name] = i;
    for (const Run& run : profile.runs()) {
      for (const Kernel& kernel : run.kernels) {
        const auto member = members.find(kernel.name);
        const Counts counts = kernel.counts();
        if (member == members.end() || first_missing_axis(counts, population_.axes()) != nullptr)
          continue;
        points_[member->second].push_back(population_.place(counts));
      }
    }
  }

  const Population& population_;
  std::vector<std::vector<Point>> points_;
};

}  // namespace akin::detail
