// Implements `Kernel::counts`.
#pragma once

#include <akin/model/kernel.hpp>

#include <akin/detail/profile/counts.hpp>

namespace akin {

AKIN_API Counts Kernel::counts() const {
  Counts sum;
  for (const Batch& batch : batches) detail::add_counts(sum, batch.counts);
  return sum;
}

}  // namespace akin
