// Names a group of sampled kernels by what most of them do, and by what limits most of them.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <akin/detail/features/activity.hpp>
#include <akin/detail/limit/names.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/limit.hpp>

namespace akin::detail {

/// Returns the text that makes up over half of the list, or an empty one if none does.
inline std::string majority_of(const std::vector<std::string>& texts) {
  std::map<std::string, std::size_t> votes;
  for (const std::string& text : texts) {
    if (2 * ++votes[text] > texts.size()) return text;
  }
  return {};
}

/// Returns the limit that most of the kernels have. Failing that, bandwidth and latency count
/// together as "memory bound". The result is empty if there is still no majority.
inline std::string common_limit(const std::vector<const Kernel*>& kernels) {
  const std::map<std::string, std::string> words{{bandwidth_limit, "memory bound (bandwidth)"},
                                                 {latency_limit, "memory bound (latency)"},
                                                 {core_limit, "core bound"},
                                                 {branch_limit, "branch bound"},
                                                 {instruction_limit, "instruction bound"},
                                                 {unknown_limit, ""}};
  std::vector<std::string> exact;
  std::vector<std::string> rough;
  for (const Kernel* kernel : kernels) {
    const std::string& phrase = exact.emplace_back(words.at(limit(*kernel).name));
    rough.push_back(phrase.substr(0, phrase.find(" (")));
  }
  const std::string phrase = majority_of(exact);
  return phrase.empty() ? majority_of(rough) : phrase;
}

/// Returns a name such as "streaming copy, memory bound (bandwidth)". `by_counters` is the limit
/// that hardware counters give the group; if it is empty, the kernels' own limits are used.
inline std::string kind_of_kernels(const std::vector<const Kernel*>& kernels,
                                   const std::string& by_counters) {
  std::vector<std::string> activities;
  activities.reserve(kernels.size());
  for (const Kernel* kernel : kernels) activities.push_back(activity_of(*kernel));
  std::string name = majority_of(activities);
  const std::string bound = by_counters.empty() ? common_limit(kernels) : by_counters;
  if (!bound.empty()) append_item(name, bound);
  return name.empty() ? "mixed kernels" : name;
}

}  // namespace akin::detail
