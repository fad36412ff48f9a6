#pragma once

#include <cstddef>
#include <utility>

#include <akin/analysis/size_stability.hpp>

#include <akin/detail/coverage/size_stability.hpp>

namespace akin {

AKIN_API SizeStability size_stability(const Profile& runs, const SizeStabilityOptions& options) {
  using namespace detail;
  require_share("the least similarity", options.least_similarity);
  const Sweep sweep{runs};
  const Population population{sweep.all, nullptr, options};
  SizeStability result{population.basis(), options.least_similarity, {}, {}};
  Grouped<std::size_t> sizes;
  for (std::size_t i = 0; i < population.subjects().size(); ++i)
    sizes.add(sweep.entries.at(population.subjects()[i].kernel->name).first, i);
  for (const auto& of_kernel : sizes.lists()) {
    KernelSizes kernel = settle(population, sweep, of_kernel, options.least_similarity);
    if (of_kernel.size() > 1) {
      result.kernels.push_back(std::move(kernel));
    } else {
      result.skipped.push_back({kernel.name, "it has features at only one size"});
    }
  }
  result.profile = marked(runs, result.kernels);
  return result;
}

}  // namespace akin
