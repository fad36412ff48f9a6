// The data that describes another tool's table, or a format of its that akin can't use.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/model/run.hpp>

namespace akin::detail::tools {

/// A column's heading, or several spellings of it with `|` between them. Letter case is ignored,
/// an underscore equals a blank, and a unit of time in brackets is no part of the heading. An empty
/// heading means that the table has no such column.
using Heading = std::string_view;

/// The headings by which the reader of plain tables finds the kernels and their times.
inline constexpr Heading plain_table_headings =
    "seconds|kernel|kernel name|name|function|function name|region|loop|routine";

/// What the time in a row covers.
enum class Span {
  all_calls,
  mean_call,  // the mean over the row's calls
  one_call,   // each row is one call, as in a trace
};

class Header;
struct Cells;

/// Returns the counts in the row of a kernel that took this long, and adds any warning to the run.
using CountsReader =
    std::function<Counts(const Cells& cells, const std::string& kernel, double seconds, Run& run)>;

/// Leaves out the rows in which the cell under `heading` starts with `prefix`.
struct SkippedRows {
  Heading heading;
  std::string_view prefix;
};

/// Describes a table with one header and a kernel in each row. Rows of one name add up.
struct ToolTable {
  std::string_view tool;       // names the table in messages
  std::vector<Heading> marks;  // a header with all of these is this table's

  /// If this isn't empty, the table is of no use to akin, and this says what to export instead. It
  /// is passed over in a file that has a usable table too.
  std::string_view remedy = {};

  /// A header with this is a plain table's, even if it has all the marks.
  Heading unless = "seconds";

  Heading name = {};
  Heading calls = {};

  Heading time = {};
  Heading start = {};  // with `end`, gives the time if there is no column `time`
  Heading end = {};
  Heading shortest = {};
  Heading longest = {};
  Span span = Span::all_calls;
  bool is_gpu_time = false;

  std::string_view fixed_unit = {};  // of the times whose headings have none

  /// Makes the reader of a row's counts, if the table has more than times and calls.
  CountsReader (*counts_reader)(const Header&) = nullptr;

  std::vector<SkippedRows> skipped = {};

  /// Whether a row without numbers may lack its last cells.
  bool has_short_rows = false;

  /// Whether the tool may print unknown tables in the same file. A table then ends at the first
  /// line that is not one of its rows.
  bool has_neighbours = false;

  // The tool adds these to a name, and akin takes them off.
  std::string_view name_prefix = {};
  std::vector<std::string_view> name_suffixes = {};

  /// The columns that identify a call, where the tool prints a call in several rows.
  std::vector<Heading> call_keys = {};

  Heading inclusive_time = {};
  /// The number of ranges inside the row's range. If there are any, its time is an inclusive time,
  /// and its self time is unknown.
  Heading children = {};

  Heading gpu_name = {};

  /// The tool may list other things than kernels under the same header. A table is taken for such a
  /// list if all its names start with one of these, and none has parameters.
  std::vector<std::string_view> prefixes_of_other_lists = {};
  std::string_view remedy_without_kernels = {};

  /// A warning for each run that has several kernels.
  std::string_view caveat_code = {};
  std::string_view caveat = {};
};

/// Describes a text format that akin knows, but can't use.
struct RefusedFormat {
  std::vector<std::string_view> marks;  // all of these occur near the start of such a file
  std::string_view what;                // completes "it is ..."
  std::string_view remedy;
};

}  // namespace akin::detail::tools
