// Finds the loop nests that changed inside kernels, since a kernel's other loops dilute a change.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/diff/character.hpp>
#include <akin/detail/profile/parts.hpp>

namespace akin::detail {

/// Returns a name for a part that is unique in its profile, since two kernels may run one loop.
inline std::string part_key(const Kernel& kernel, const Kernel& part) {
  return fmt::format("{} {} {}", kernel.name.size(), kernel.name, part.name);
}

/// Returns a profile whose kernels are the parts with features, named by `part_key`.
inline Profile profile_of_parts(const Profile& profile) {
  std::vector<Run> runs;
  for (const Run& whole : profile.runs()) {
    Run& run = runs.emplace_back(Run{whole.labels, whole.origin, {}, {}});
    for (const Kernel& kernel : whole.kernels) {
      for (const Kernel& part : kernel.parts) {
        if (has_set(part.counts(), set_of_parts()))
          run.kernels.emplace_back(part).name = part_key(kernel, part);
      }
    }
  }
  return Profile{std::move(runs)};
}

/// Returns the options for comparing parts, which have only the `sampled` set. There are none if
/// the caller chose other features, or a scale that is fitted to the kernels.
inline std::optional<AnalysisOptions> options_for_parts(AnalysisOptions options) {
  const auto is_of_set = [](std::string_view name) {
    return set_name(name) == set_of_parts().name;
  };
  FeatureNames& names = options.features;
  if (names.empty()) names = {set_of_parts().name};
  names.erase(std::remove_if(names.begin(), names.end(), std::not_fn(is_of_set)), names.end());
  keep_keys(options.weights, is_of_set);
  if (names.empty() || options.scale != Scale::fixed) return std::nullopt;
  return options;
}

/// Judges parts as `CharacterJudge` does kernels. It points to its arguments.
class PartJudge {
 public:
  /// The profiles are from `profile_of_parts`, and `population` is of the two.
  PartJudge(const Profile& baseline, const Profile& current, const Population& population,
            const DiffOptions& options)
      : judge_{population, options} {
    const auto before = repetitions_in(baseline.runs());
    const auto now = repetitions_in(current.runs());
    for (const ComparedKernel& part : population.members()) {
      const std::string& key = part.kernel->name;
      (part.is_reference ? before_ : now_)[key] =
          judge_.usable((part.is_reference ? before : now).at(key), part);
    }
  }

  /// Returns the largest part of a pooled kernel that changed.
  [[nodiscard]] std::optional<ChangedPart> changed_part(const Kernel& before, const Kernel& now) {
    for (const Kernel& part : now.parts) {
      if (!is_judged(now, part)) continue;
      const Kernel* old = find_part(before, part.name);
      if (old == nullptr || !is_judged(before, *old)) continue;
      KernelDiff found = compare(part_key(before, *old), part_key(now, part));
      if (found.character != Verdict::changed || is_renumbered(before, now, part)) continue;
      return ChangedPart{part.name, found.distance.value_or(0), found.distance_limit.value_or(0),
                         std::move(found.moved)};
    }
    return std::nullopt;
  }

 private:
  /// Each part that is judged is another chance of a false alarm, so it needs more samples than a
  /// kernel does.
  static bool is_judged(const Kernel& kernel, const Kernel& part) {
    constexpr double least_share = 0.1;
    return share_of_part(part, kernel.seconds) >= least_share &&
           evidence_for(part.counts(), set_of_parts()) >= 3 * least_work_samples;
  }

  /// The result has no distance if either part lacks the features.
  KernelDiff compare(const std::string& old_key, const std::string& key) {
    KernelDiff result;
    if (before_.count(old_key) != 0 && now_.count(key) != 0)
      judge_.judge(before_.at(old_key), now_.at(key), result);
    return result;
  }

  /// A loop that is added or removed shifts the numbers of the later ones. So this returns whether
  /// both the old and the new loop of that name are found on the other side, under other names.
  bool is_renumbered(const Kernel& before, const Kernel& now, const Kernel& part) {
    const std::string key = part_key(now, part);
    const auto is_alike = [](const KernelDiff& pair) {
      return pair.distance && pair.character != Verdict::changed;
    };
    const auto is_old_loop = [&](const Kernel& other) {
      return is_alike(compare(key, part_key(now, other)));
    };
    const auto is_new_loop = [&](const Kernel& other) {
      return is_alike(compare(part_key(before, other), key));
    };
    return std::any_of(now.parts.begin(), now.parts.end(), is_old_loop) &&
           std::any_of(before.parts.begin(), before.parts.end(), is_new_loop);
  }

  CharacterJudge judge_;
  std::map<std::string, ComparedKernels> before_;  // each part's runs, by its key
  std::map<std::string, ComparedKernels> now_;
};

}  // namespace akin::detail
