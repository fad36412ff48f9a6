// Implements `timings_of`.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <akin/model/timings.hpp>

#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/profile/time_share.hpp>

namespace akin {

AKIN_API Timings timings_of(const Profile& profile) {
  using namespace detail;
  std::vector<Timing> timings;
  for (const Run& run : profile.runs()) {
    const auto label = [&](const char* key, const std::string& otherwise = {}) {
      return run.labels.count(key) != 0 ? run.labels.at(key) : otherwise;
    };
    if (label("variant").empty())
      throw Error{"a run has no label 'variant'; set AKIN_LABELS=variant=NAME"};
    Timing timing;
    timing.problem = label("problem", "all kernels");
    timing.paradigm = label("variant");
    timing.platform = label("platform", machine_of(run));
    timing.description = label("tuning");
    timing.precision = label("precision");
    if (!label("size").empty()) timing.size = size_of(run);
    for (const Kernel& kernel : run.kernels) {
      if (working_seconds(kernel) <= 0)
        fail("'{}' has no time in the run with {}", kernel.name, describe(run.labels));
      timing.value = working_seconds(kernel) / (kernel.calls > 0 ? kernel.calls : 1);
      timing.kernel = std::make_shared<const Kernel>(kernel);
      timings.push_back(timing);
    }
  }
  return {std::move(timings), {}};
}

}  // namespace akin
