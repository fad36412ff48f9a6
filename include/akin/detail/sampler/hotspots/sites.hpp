// Keeps where a kernel's samples fell, and what the walks from there found. It needs no symbols and
// doesn't use the program's heap, so the sampler's thread can add to it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

#include <akin/detail/sampler/attribution/code_file.hpp>
#include <akin/detail/sampler/features/scores.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// Where a sample fell.
struct Site {
  CodePlace code;
  /// The call that the time belongs to, should `code` turn out to be in a small function or in a
  /// routine of the runtime. It is the last byte of that instruction, or has no file if unknown.
  CodePlace caller = {};

  friend bool operator<(const Site& a, const Site& b) {
    return std::tie(a.code, a.caller) < std::tie(b.code, b.caller);
  }
};

/// The features that one walk found.
struct WalkScores {
  std::array<float, std::tuple_size_v<decltype(scores_of(OperationCounts{}))>> scores{};
  std::optional<float> working_set;
  double weight = 0;  // the samples that the walk represents
};

struct Sites {
  struct Time {
    double seconds = 0;
    double samples = 0;  // weighted, as in the count `samples.work`
  };

  struct Walk {
    Site site;
    WalkScores found;
  };

  void add(const Site& site, Time time) {
    Time& sum = times[site];
    sum.seconds += time.seconds;
    sum.samples += time.samples;
  }

  void add(const Sites& more) {
    for (const auto& [site, time] : more.times) add(site, time);
    walks.insert(walks.end(), more.walks.begin(), more.walks.end());
    waiting_seconds += more.waiting_seconds;
  }

  [[nodiscard]] double seconds() const {
    double sum = 0;
    for (const auto& entry : times) sum += entry.second.seconds;
    return sum;
  }

  [[nodiscard]] double samples() const {
    double sum = 0;
    for (const auto& entry : times) sum += entry.second.samples;
    return sum;
  }

  own::Map<Site, Time> times;
  own::Vector<Walk> walks;
  double waiting_seconds = 0;  // in OpenMP, MPI or spinning; this time has no sites
};

}  // namespace akin::detail::sampler
