// Recognises the CSV that Nsight Compute's GUI exports from its Summary and Raw pages. Either page
// has a row for each launch or, if it is transposed, a column for each.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::ncu {

/// A heading such as "Duration [us]", taken apart.
struct GuiHeading {
  explicit GuiHeading(std::string_view cell) : words{cell} {
    const std::size_t open = cell.find('[');
    const std::size_t close = cell.find(']', open);
    if (close == std::string_view::npos) return;
    words = trimmed(cell.substr(0, open));
    unit = cell.substr(open + 1, close - open - 1);
  }

  std::string_view words;
  std::string_view unit;
};

/// Returns the column of the cell "ID", which the first row of an export has. Each of several
/// concatenated exports starts with a byte-order mark.
inline std::optional<std::size_t> id_column_of(const csv::Row& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string cell = csv::plain_heading(row[i]);
    if (cell == "id" || cell == "\xEF\xBB\xBFid") return i;
  }
  return std::nullopt;
}

inline bool is_launch_id(std::string_view cell) { return parse_number<double>(cell).has_value(); }

/// Gathers headings, to tell the GUI's from those of ncu's command line and of a plain table.
class GuiEvidence {
 public:
  void observe(std::string_view cell) {
    const GuiHeading heading{cell};
    words_.insert(csv::plain_heading(heading.words));
    if (heading.words.find("__") == std::string_view::npos) return;
    has_metric_ = true;
    has_metric_with_unit_ = has_metric_with_unit_ || !heading.unit.empty();
  }

  [[nodiscard]] bool is_enough() const {
    if (has("seconds")) return false;
    if (has("kernel name")) return has_metric_with_unit_;
    if (has("function name") && has("demangled name")) return true;
    const bool has_name = has("function name") || has("demangled name");
    return has_name && (has_metric_ || has("api call id") || has("compute throughput") ||
                        has("compute (sm) throughput") || has("memory throughput"));
  }

 private:
  [[nodiscard]] bool has(const char* words) const { return words_.count(words) != 0; }

  std::set<std::string> words_;
  bool has_metric_ = false;
  bool has_metric_with_unit_ = false;
};

struct GuiLayout {
  char separator;
  bool is_transposed;
};

/// Returns the layout if `text` starts with the row "ID" of an export that has this separator.
inline std::optional<GuiLayout> gui_layout_at(std::string_view text, char separator) {
  constexpr int rows_seen = 100;  // The names come first, and then hundreds of metrics.
  const csv::Row first = csv::take_row(text, separator);
  const auto id = id_column_of(first);
  if (!id) return std::nullopt;
  const bool is_transposed = is_launch_id(first[*id + 1]);
  GuiEvidence evidence;
  if (is_transposed) {
    for (int i = 0; i < rows_seen && !text.empty(); ++i) {
      take_line(text);
      evidence.observe(csv::row_of(text.substr(0, 1000), separator)[*id]);
    }
  } else {
    for (std::size_t i = 0; i < first.cells.size(); ++i) evidence.observe(first[i]);
  }
  if (!evidence.is_enough()) return std::nullopt;
  return GuiLayout{separator, is_transposed};
}

/// Returns the layout of an export of the GUI, or nothing for any other text.
inline std::optional<GuiLayout> gui_layout_of(std::string_view text) {
  constexpr int most_titles = 20;
  for (int i = 0; i <= most_titles && !text.empty(); ++i, take_line(text)) {
    for (const char separator : {',', ';', '\t', '|'}) {
      // Only the start of the line is split at first, since another format's may be huge.
      if (!id_column_of(csv::row_of(text.substr(0, 2000), separator))) continue;
      if (const auto layout = gui_layout_at(text, separator)) return layout;
    }
  }
  return std::nullopt;
}

}  // namespace akin::detail::ncu
