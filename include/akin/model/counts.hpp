// The sums that back ends record for a kernel.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace akin {

namespace detail {

struct FeatureTable;

struct TableRow {
  std::shared_ptr<const FeatureTable> table;  // null if there is no row
  std::size_t index = 0;
};

}  // namespace detail

/// Sums by name, such as a number of cycles or of samples. Counts add up over calls and threads,
/// and features are derived from them.
using Counts = std::map<std::string, double, std::less<>>;

/// The sums over a part of a kernel's calls. akin divides the calls among up to seven batches, so
/// that the differences between the batches show how noisy a single run is.
struct Batch {
  double calls = 0;    ///< The number of calls in this batch.
  double seconds = 0;  ///< The self time of those calls.
  Counts counts;       ///< What the back ends counted during those calls.
  /// The features of a row of a plain CSV table, which are kept in a compact form and not in
  /// `counts`. `Kernel::counts` and `features` include them.
  detail::TableRow row = {};
};

}  // namespace akin
