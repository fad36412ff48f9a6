// Gives the runs of a program with scopes their hot spots, their parts and their outside time.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
    const std::vector<Sites> of_kernels = take_sites_of(run.kernels, sites);
    double kernel_seconds = 0;
    for (const Kernel& kernel : run.kernels) kernel_seconds += kernel.seconds;
    sites.times.include_kernels(kernel_seconds);
    const std::string_view no_names = why_no_names();
    for (BackendStatus& status : run.origin.backends) {
      if (status.name == "sampler") status.reason += no_names;
    }
    run.outside_scopes =
        no_names.empty()
            ? sites.times.with_hotspots(namer_->describe(run, of_kernels, sites.outside))
            : sites.times.without_hotspots();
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
  /// Returns the sites of each kernel. A scope whose first call is still open, as around `main`, is
  /// no kernel of a snapshot, so its time counts as outside.
  static std::vector<Sites> take_sites_of(const std::vector<Kernel>& kernels, RunSites& sites) {
    std::vector<Sites> of_kernels(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      auto own = sites.kernels.extract(std::hash<std::string_view>{}(kernels[i].name));
      if (own && !SampleSplit{kernels[i]}.is_interleaved) of_kernels[i] = std::move(own.mapped());
    }
    for (const auto& open : sites.kernels) {
      sites.outside.add(open.second);
      sites.times.sampled += open.second.seconds();
    }
    return of_kernels;
  }

  std::unique_ptr<SiteNamer> namer_ = make_site_namer != nullptr ? make_site_namer() : nullptr;
};

}  // namespace akin::detail::sampler
