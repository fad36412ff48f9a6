// Gives the runs of a program with scopes their hot spots, their parts and their outside time.
#pragma once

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

  void describe(Run& run, const RunSites& sites) const {
    run.outside_scopes = sites.times.without_hotspots();
    if (const std::string_view reason = why_no_names(); !reason.empty()) {
      for (BackendStatus& status : run.origin.backends) {
        if (status.name == "sampler") status.reason += reason;
      }
      return;
    }
    std::vector<const Sites*> of_kernels;
    for (const Kernel& kernel : run.kernels) {
      const auto own = sites.kernels.find(std::hash<std::string_view>{}(kernel.name));
      const bool has_sites = own != sites.kernels.end() && !SampleSplit{kernel}.is_interleaved;
      of_kernels.push_back(has_sites ? &own->second : nullptr);
    }
    run.outside_scopes =
        sites.times.with_hotspots(namer_->describe(run, of_kernels, sites.outside));
  }

  /// Describes the result of `measure`.
  void describe(Kernel& kernel, const Sites& sites) const {
    if (SampleSplit{kernel}.is_interleaved || !why_no_names().empty()) return;
    Run run;
    run.kernels.push_back(std::move(kernel));
    namer_->describe(run, {&sites}, {});
    kernel = std::move(run.kernels.front());
  }

 private:
  std::unique_ptr<SiteNamer> namer_ = make_site_namer != nullptr ? make_site_namer() : nullptr;
};

}  // namespace akin::detail::sampler
