// Looks values up among counts and a table's row alike, without unpacking the row.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/profile/counts.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/table_row.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// The sum of a kernel's batches. It has what `Kernel::counts` returns, but leaves a single row
/// packed.
struct KernelCounts {
  explicit KernelCounts(const Kernel& kernel) {
    Batch total = total_of_batches(kernel);
    counts = std::move(total.counts);
    row = std::move(total.row);
  }

  Counts counts;
  TableRow row;
};

/// Refers to counts, and perhaps to a row with features that are not among them.
class CountsView {
 public:
  CountsView(const Counts& all) : counts{all} {}
  CountsView(const Batch& batch) : counts{batch.counts}, row_{&batch.row} {}
  CountsView(const KernelCounts& sum) : counts{sum.counts}, row_{&sum.row} {}

  /// Returns the row's value of a feature, if there is a row and it has one.
  [[nodiscard]] std::optional<WeightedValue> cell(std::string_view name) const {
    return row_ != nullptr ? find_cell(*row_, name) : std::nullopt;
  }

  /// Returns whether `test(name)` holds for any count or feature whose name has this prefix.
  template <class Test>
  [[nodiscard]] bool any_name(std::string_view prefix, Test test) const {
    for (auto count = counts.lower_bound(prefix);
         count != counts.end() && starts_with(count->first, prefix); ++count) {
      if (test(count->first)) return true;
    }
    if (row_ == nullptr || row_->table == nullptr) return false;
    const FeatureTable& table = *row_->table;
    for (auto column = table.lower_bound(prefix);
         column != table.columns.end() && starts_with(column->name, prefix); ++column) {
      if (column->values[row_->index] && test(column->name)) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_name_with(std::string_view prefix) const {
    return any_name(prefix, [](const std::string&) { return true; });
  }

  /// Calls `visit(name)` for each count and feature whose name has this prefix.
  template <class Visit>
  void for_each_name(std::string_view prefix, Visit visit) const {
    static_cast<void>(any_name(prefix, [&](const std::string& name) {
      visit(name);
      return false;
    }));
  }

  const Counts& counts;

 private:
  const TableRow* row_ = nullptr;
};

// A row holds only ratios, so these two needn't look at it.
inline const double* find_count(CountsView view, std::string_view name) {
  return find_count(view.counts, name);
}
inline double count_or_zero(CountsView view, std::string_view name) {
  return count_or_zero(view.counts, name);
}

}  // namespace akin::detail
