// Where each kernel lies in each of its runs.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include <akin/detail/compare/population.hpp>

namespace akin::detail {

class Repeats {
 public:
  Repeats(const Population& population, const Profile& profile, const Profile& references)
      : population_{population}, points_(population.subjects().size()) {
    add_side(profile, 0, population.first_reference());
    add_side(references, population.first_reference(), points_.size());
  }

  /// Zero for a side with one run.
  [[nodiscard]] std::size_t runs_of(std::size_t subject) const { return points_[subject].size(); }

  /// A kernel with fewer runs goes through them again.
  [[nodiscard]] const Point& point(std::size_t subject, std::size_t run) const {
    const std::vector<Point>& points = points_[subject];
    return points.empty() ? population_.point(subject) : points[run % points.size()];
  }

 private:
  void add_side(const Profile& profile, std::size_t first, std::size_t end) {
    if (first == end || profile.runs().size() < 2) return;
    std::map<std::string_view, std::size_t> subjects;
    for (std::size_t i = first; i < end; ++i) subjects[population_.subjects()[i].kernel->name] = i;
    for (const Run& run : profile.runs()) {
      for (const Kernel& kernel : run.kernels) {
        const auto subject = subjects.find(kernel.name);
        const Counts counts = kernel.counts();
        if (subject == subjects.end() || lacking_axis(counts, population_.axes()) != nullptr)
          continue;
        points_[subject->second].push_back(population_.place(counts));
      }
    }
  }

  const Population& population_;
  std::vector<std::vector<Point>> points_;
};

}  // namespace akin::detail
