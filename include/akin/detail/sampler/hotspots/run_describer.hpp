// Gives the runs of a program with scopes their hot spots, their parts and their outside time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/sampler/hotspots/site_namer.hpp>
#include <akin/detail/sampler/hotspots/site_recorder.hpp>

namespace akin::detail::sampler {

class RunDescriber {
 public:
  /// Loads libdw. Returns what the sampler's status has to add if that fails, or else nothing.
  [[nodiscard]] std::string_view why_no_names() const {
    if (namer_ == nullptr) return "; no hot spots, as this build lacks libdw (Debian: libdw-dev)";
    if (namer_->load_library()) return {};
    return "; no hot spots, as libdw.so.1 (Debian: libdw1) is missing or the program is static";
  }

  void describe(Run& run, RunSites sites) const {
    double kernel_seconds = 0;
    for (std::size_t i = 0; i < run.kernels.size(); ++i) {
      kernel_seconds += run.kernels[i].seconds;
      if (SampleSplit{run.kernels[i]}.is_interleaved) sites.kernels[i] = {};
    }
    const std::string_view no_names = why_no_names();
    for (BackendStatus& status : run.origin.backends) {
      if (status.name == "sampler") status.reason += no_names;
    }
    run.outside_scopes =
        no_names.empty() ? sites.times.with_hotspots(
                               kernel_seconds, namer_->describe(run, sites.kernels, sites.outside))
                         : sites.times.without_hotspots(kernel_seconds);
  }

  /// Describes the result of `measure`.
  void describe(Kernel& kernel, const Sites& sites) const {
    if (SampleSplit{kernel}.is_interleaved || !why_no_names().empty()) return;
    Run run;
    run.kernels.push_back(std::move(kernel));
    namer_->describe(run, {sites}, {});
    kernel = std::move(run.kernels.front());
  }

 private:
  std::unique_ptr<SiteNamer> namer_ = make_site_namer != nullptr ? make_site_namer() : nullptr;
};

}  // namespace akin::detail::sampler
