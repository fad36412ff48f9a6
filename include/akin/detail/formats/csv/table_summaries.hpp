// Finds the rows of totals and averages at the end of a plain table.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/csv/table_columns.hpp>

namespace akin::detail::table {

/// What a row's name says about it.
enum class SummaryName {
  none,
  likely,  // a kernel may be called "sum" or "mean" too
  certain,
};

inline SummaryName summary_name(std::string_view name) {
  const HeadingWords words{name};
  if (words.consists_of({"total", "totals", "geomean", "overall", "all"}, {"grand", "kernels"}) ||
      words.consists_of({"geometric", "harmonic", "arithmetic"}, {"mean"})) {
    // A kernel such as "all_2" or "arithmetic" is no summary.
    const bool is_plain = name.find_first_of(digits) == std::string_view::npos &&
                          !words.ends_in({"geometric", "harmonic", "arithmetic"});
    return is_plain ? SummaryName::certain : SummaryName::none;
  }
  const bool is_likely =
      words.all().size() == 1 && (words.has({"sum"}) || words.is_average() || words.is_spread());
  return is_likely ? SummaryName::likely : SummaryName::none;
}

/// Returns whether a row holds sums or averages of the first `kernels` rows: either every column
/// has their mean, or some column has their sum and the others have values in their range.
inline bool summarises(const Columns& columns, std::size_t row, std::size_t kernels) {
  bool has_sum = false;
  bool are_all_means = true;
  for (const Column& column : columns) {
    const std::optional<double> stated = column.is_numeric() ? column.values[row] : std::nullopt;
    if (!stated) continue;
    double sum = 0;
    double least = std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::lowest();
    for (std::size_t above = 0; above < kernels; ++above) {
      const double value = column.values[above].value_or(0);
      sum += value;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    const double mean = sum / static_cast<double>(kernels);
    const bool is_sum = std::abs(sum - *stated) <= 0.01 * std::max({std::abs(sum), most, -least});
    const bool is_mean = std::abs(mean - *stated) <= 0.01 * (most - least);
    if (!is_sum && (*stated < least || *stated > most)) return false;
    has_sum = has_sum || (is_sum && *stated != 0);
    are_all_means = are_all_means && is_mean;
  }
  return has_sum || are_all_means;
}

/// Returns how many of the table's last rows are summaries. `names` are those of the last rows
/// that have a summary's name. Where a name could be a kernel's, the numbers must bear it out. That
/// goes for all names in a table with inclusive times, where "total" may be the outermost scope.
inline std::size_t count_summaries(const Columns& columns, std::size_t rows,
                                   const std::vector<std::string>& names) {
  const bool is_nested = std::any_of(columns.begin(), columns.end(), [](const Column& column) {
    return column.meaning == Meaning::inclusive_seconds;
  });
  for (std::size_t first = 0; first < names.size(); ++first) {
    const std::size_t kernels = rows - names.size() + first;
    if (kernels < 2) continue;
    const bool is_certain = !is_nested && summary_name(names[first]) == SummaryName::certain;
    if (is_certain || summarises(columns, kernels, kernels)) return rows - kernels;
  }
  return 0;
}

}  // namespace akin::detail::table
