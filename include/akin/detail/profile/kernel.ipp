// Implements `Kernel::counts`.
#pragma once

#include <akin/model/kernel.hpp>

#include <akin/detail/profile/table_row.hpp>

namespace akin {

AKIN_API Counts Kernel::counts() const {
  Counts sum;
  for (const Batch& batch : batches) detail::add_all_counts(sum, batch);
  return sum;
}

}  // namespace akin
