// The interface through which the sampler gets the names of its sites, if the build has libdw.
#pragma once

#include <memory>
#include <vector>

#include <akin/detail/sampler/hotspots/sites.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::sampler {

/// Its calls use the program's heap, but keep `errno`, the floating-point state and the open files
/// as they were. Any of the program's threads may make them, also in a forked child.
class SiteNamer {
 public:
  virtual ~SiteNamer() = default;

  /// Loads libdw, and returns whether that worked. `describe` requires it.
  [[nodiscard]] virtual bool load_library() const = 0;

  /// Sets the hot spots and parts of each kernel from its entry in `of_kernels`, and adds
  /// warnings. Returns the hot spots of `outside`.
  virtual std::vector<Hotspot> describe(Run& run, const own::Vector<Sites>& of_kernels,
                                        const Sites& outside) const = 0;
};

/// It is a weak symbol, which is null in a program that was built without libdw's header.
[[gnu::weak, gnu::visibility("default")]] std::unique_ptr<SiteNamer> make_site_namer();

}  // namespace akin::detail::sampler
