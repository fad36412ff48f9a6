// Keeps the sites of all kernels within a few megabytes, however long the run.
#pragma once

#include <cstddef>
#include <optional>

#include <akin/detail/sampler/hotspots/thinning.hpp>

namespace akin::detail::sampler {

/// Kernels are identified by the hash of their name, so that all threads add to one entry.
class KernelSites {
 public:
  using ByKernel = own::Map<std::size_t, Sites>;

  static constexpr std::size_t most_times_of_one = 4096;

  [[nodiscard]] const ByKernel& all() const { return kernels_; }

  void add_waiting(std::size_t kernel, double seconds) {
    kernels_[kernel].waiting_seconds += seconds;
  }

  void add(std::size_t kernel, const Site& site, Sites::Time time,
           const std::optional<WalkScores>& walk) {
    change(kernels_[kernel], [&](Sites& sites) {
      sites.add(site, time);
      if (walk) sites.walks.push_back({site, *walk});
    });
    if (!times_.tighten() && !walks_.tighten()) return;
    for (auto& entry : kernels_) change(entry.second, [](Sites&) {});
  }

 private:
  /// A limit for each kernel, which is halved whenever all kernels together have too many entries.
  struct Limit {
    bool tighten() {
      if (count <= most_of_all || most_of_one <= least_of_one) return false;
      most_of_one /= 2;
      return true;
    }

    std::size_t most_of_one;
    std::size_t least_of_one;
    std::size_t most_of_all;
    std::size_t count = 0;
  };

  template <class Change>
  void change(Sites& sites, Change step) {
    times_.count -= sites.times.size();
    walks_.count -= sites.walks.size();
    step(sites);
    thin_times(sites, times_.most_of_one, random_);
    thin_walks(sites, walks_.most_of_one, random_);
    times_.count += sites.times.size();
    walks_.count += sites.walks.size();
  }

  ByKernel kernels_;
  Limit times_{most_times_of_one, 4, 32'768};
  Limit walks_{1024, 1, 8192};
  Random random_;
};

}  // namespace akin::detail::sampler
