// The members of `Profile`, which pool the kernels of its runs and look them up by name.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include <akin/model/profile.hpp>

#include <akin/detail/features/validation.hpp>
#include <akin/detail/profile/kernel_kind.hpp>
#include <akin/detail/profile/kernel_list.hpp>
#include <akin/detail/profile/pooling.hpp>
#include <akin/detail/profile/run.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>

namespace akin {

AKIN_API Profile::Profile(std::vector<Run> runs) : runs_{std::move(runs)} {
  while (alike_runs_ < runs_.size() && runs_[alike_runs_].labels == runs_.front().labels)
    ++alike_runs_;
  // A pooled kernel has the origin of its first run, and counts from all. So that origin has to
  // define the sets of the later runs as well.
  std::vector<FeatureSet> pooled_sets;
  for (const Run& run : runs_) {
    detail::validate_sets(run.origin.feature_sets);
    if (!has_mixed_labels()) detail::add_definitions(pooled_sets, run.origin.feature_sets);
    detail::validate_set_count(pooled_sets.size());
  }
  for (Run& run : runs_) {
    if (detail::repeated_name(run.kernels) != nullptr)
      run.kernels = detail::added_by_name(run.kernels);
    const auto origin = std::make_shared<Origin>(run.origin);
    detail::add_definitions(origin->feature_sets, pooled_sets);
    for (Kernel& kernel : run.kernels) {
      kernel.origin = origin;
      std::sort(kernel.parents.begin(), kernel.parents.end());
      kernel.parents = detail::distinct(kernel.parents);
      if (kernel.parts.empty()) continue;
      if (detail::repeated_name(kernel.parts) != nullptr)
        kernel.parts = detail::added_by_name(kernel.parts);
      detail::sort_parts(kernel.parts);
      for (Kernel& part : kernel.parts) part.origin = origin;
    }
  }
  if (has_mixed_labels()) return;
  if (runs_.size() > 1) pooled_ = detail::pool_runs(runs_);
  by_name_ = detail::order_by_name(kernels());
}

AKIN_API Profile::Profile(const Profile& other) = default;
AKIN_API Profile::Profile(Profile&& other) noexcept = default;
AKIN_API Profile& Profile::operator=(const Profile& other) = default;
AKIN_API Profile& Profile::operator=(Profile&& other) noexcept = default;
AKIN_API Profile::~Profile() = default;

AKIN_API const std::vector<Kernel>& Profile::kernels() const& {
  if (has_mixed_labels()) {
    detail::fail(
        "runs with different labels are not pooled: one has {}, another {}. Pick some with "
        "`Profile::where`",
        detail::describe(runs_.front().labels), detail::describe(runs_[alike_runs_].labels));
  }
  return runs_.size() == 1 ? runs_.front().kernels : pooled_;
}

AKIN_API const Kernel& Profile::operator[](std::string_view name) const& {
  if (const Kernel* kernel = find(name)) return *kernel;
  std::vector<std::string_view> names;
  for (const Kernel& kernel : kernels()) names.emplace_back(kernel.name);
  detail::fail("no kernel is named '{}'; {}", name, detail::suggest(name, names));
}

AKIN_API Profile Profile::where(const Labels& wanted) const {
  std::vector<Run> chosen;
  for (const Run& run : runs_) {
    if (detail::has_labels(run, wanted)) chosen.push_back(run);
  }
  if (!chosen.empty()) return Profile{std::move(chosen)};
  if (runs_.empty()) throw Error{"the profile has no runs"};
  std::vector<std::string> seen;
  seen.reserve(runs_.size());
  for (const Run& run : runs_) seen.push_back("[" + detail::describe(run.labels) + "]");
  detail::fail("no run has {}; they have {}", detail::describe(wanted),
               detail::listed(detail::distinct(seen), 20));
}

AKIN_API std::vector<Warning> Profile::warnings_of_runs() const {
  std::vector<Warning> all;
  for (const Run& run : runs_) detail::add_warnings(all, run.warnings);
  return all;
}

AKIN_API std::vector<Warning> Profile::warnings() const {
  std::vector<Warning> all = warnings_of_runs();
  bool mixed = false;
  // This collects the feature sets of the runs seen so far, since the first run may lack some.
  Origin so_far;
  const bool is_on_gpu = !runs_.empty() && detail::used_gpu(runs_.front());
  for (const Run& run : runs_) {
    const Origin& first = runs_.front().origin;
    mixed = mixed || run.origin.machine != first.machine || run.origin.compiler != first.compiler ||
            detail::used_gpu(run) != is_on_gpu ||
            !detail::have_same_definitions(run, runs_.front()) ||
            !detail::define_sets_alike(run.origin, so_far);
    detail::add_definitions(so_far.feature_sets, run.origin.feature_sets);
  }
  const auto is_of_other_kind = [&](const Run& run) {
    return detail::kind_of_kernels(run.origin) != detail::kind_of_kernels(runs_.front().origin);
  };
  if (std::any_of(runs_.begin(), runs_.end(), is_of_other_kind)) {
    all.push_back({"mixed_kernels",
                   "the pooled runs differ in whether their kernels are scopes, functions or "
                   "loops, so the same code may be counted twice"});
  }
  if (mixed) {
    all.push_back(
        {"mixed_runs",
         "the pooled runs differ in machine, device, compiler or feature definitions, so their "
         "mean may describe none of them; `join` is for the CPU and GPU runs of one code"});
  }
  return all;
}

AKIN_API const Kernel* Profile::find(std::string_view name) const {
  const std::vector<Kernel>& all = kernels();
  const auto is_before = [&](std::size_t i, std::string_view other) { return all[i].name < other; };
  const auto place = std::lower_bound(by_name_.begin(), by_name_.end(), name, is_before);
  return place != by_name_.end() && all[*place].name == name ? &all[*place] : nullptr;
}

}  // namespace akin
