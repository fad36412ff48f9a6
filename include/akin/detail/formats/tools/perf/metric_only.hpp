// Parses `perf stat -x --metric-only`, which has a header of metrics and a row for each place.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/formats/tools/perf/separated.hpp>

namespace akin::detail::tools::perf {

inline constexpr const char* metric_only_remedy = "run perf stat with -x and without --metric-only";

class MetricHeader {
 public:
  /// Returns the header if the line is one. perf spells its metrics with blanks or a leading
  /// percent sign, and has no column of names.
  static std::optional<MetricHeader> in(std::string_view line) {
    const auto has = [&](const char* mark) { return line.find(mark) != std::string_view::npos; };
    if (!has("insn per cycle") && !has("%  ") && !has("bad speculation")) return std::nullopt;
    for (const char* separator : {",", ";", "\t", "|"}) {
      if (!has(separator)) continue;
      MetricHeader header{separator};
      Line test;
      for (std::string& field : fields_of(line, separator)) {
        if (table::is_number(field) || csv::is_heading_of_names(field)) return std::nullopt;
        add_metric(test, "0", field);
        header.has_time_ = header.has_time_ || field == "time";
        if (!is_prefix_heading(field)) header.labels_.push_back(std::move(field));
      }
      if (!test.metrics.empty()) return header;
    }
    return std::nullopt;
  }

  /// Returns nothing unless the row has one number for each metric. perf prints empty fields that
  /// have no heading, so only the order tells which number is which.
  [[nodiscard]] std::optional<Line> row(std::string_view text) const {
    Fields fields = fields_of(text, separator_);
    fields.erase(std::remove(fields.begin(), fields.end(), ""), fields.end());
    std::size_t prefix = has_time_ ? 1 : 0;
    const std::string_view place = prefix < fields.size() ? fields[prefix] : std::string_view{};
    if (starts_with(place, "CPU")) prefix += 1;
    if (place.find_first_of("SN") == 0 && place.find_first_of(digits) == 1) prefix += 2;
    if (fields.size() != prefix + labels_.size()) return std::nullopt;
    Line line;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (table::is_text(fields[prefix + i])) return std::nullopt;
      add_metric(line, fields[prefix + i], labels_[i]);
    }
    set_prefix(line, fields, prefix);
    return line;
  }

  /// Returns whether the lines below the header are perf's. Without intervals or places it prints
  /// one row, so more of them are a plain table whose kernels are numbered.
  [[nodiscard]] bool fits(std::string_view below) const {
    const std::optional<Line> first = row(take_line(below));
    return first && (first->interval || !first->place.empty() || !row(take_line(below)));
  }

  [[nodiscard]] bool has_numbers(std::string_view text) const {
    return numbers_in(csv::row_of(text, separator_.front())) > 1;
  }

 private:
  explicit MetricHeader(std::string separator) : separator_{std::move(separator)} {}

  static bool is_prefix_heading(std::string_view field) {
    for (const char* heading :
         {"", "time", "cpu", "cpus", "ctrs", "core", "die", "socket", "node"}) {
      if (field == heading) return true;
    }
    return false;
  }

  std::string separator_;
  Fields labels_;
  bool has_time_ = false;
};

}  // namespace akin::detail::tools::perf
