// Reads a run's machine, problem size and metadata.
#pragma once

#include <string>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/profile/run.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// Returns the value of a key in the run's metadata, or an empty string if the key is absent.
inline std::string metadata_value(const Run& run, const char* key) {
  const auto entry = run.origin.metadata.find(key);
  return entry != run.origin.metadata.end() ? entry->second : "";
}

/// Returns the machine's name for a report, with its GPU if it has one.
inline std::string machine_of(const Run& run) {
  std::string machine = run.origin.machine;
  const std::string gpu = metadata_value(run, gpu_name_key);
  if (!gpu.empty() && gpu != machine) append_item(machine, gpu, " with ");
  return machine.empty() ? "an unnamed machine" : machine;
}

inline bool is_same_experiment(const Run& a, const Run& b) {
  return a.labels == b.labels && a.origin.machine == b.origin.machine &&
         a.origin.compiler == b.origin.compiler && have_same_definitions(a, b) &&
         agree_on_parameters(a, b);
}

/// Returns the label `size` as a number. Throws if it is absent or not positive.
inline double size_of(const Run& run) {
  const auto label = run.labels.find("size");
  if (label == run.labels.end()) {
    throw Error{"a run has no label 'size'; set AKIN_LABELS=size=N, or add the column label.size"};
  }
  const auto size = parse_number<double>(label->second);
  if (!size || !is_finite(*size) || *size <= 0 || *size > largest_value) {
    fail("the size '{}' is no positive number", label->second);
  }
  return *size;
}

}  // namespace akin::detail
