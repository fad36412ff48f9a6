// Reads the output of `perf stat` in any of its forms. Each measurement becomes a run with one
// kernel, which is the whole program.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/perf/console.hpp>
#include <akin/detail/formats/tools/perf/json_lines.hpp>
#include <akin/detail/formats/tools/perf/measurement.hpp>

namespace akin::detail::tools::perf {

inline constexpr std::string_view start_mark = "# started on ";
inline constexpr const char* nothing_counted =
    "it is from perf stat, but has no counts; run perf stat with -x and the event task-clock, and "
    "without --metric-only";

enum class Form { separated, metric_only, json, console };

struct Syntax {
  Form form;
  std::string separator = {};
};

/// Returns the form of perf's lines, or nothing if the text has none. The program's own output may
/// stand before them.
inline std::optional<Syntax> syntax_of(std::string_view text) {
  // perf prints when the program ends, so after long output its lines are at the end.
  constexpr std::size_t searched = std::size_t{1} << 16;
  constexpr std::size_t longest_line = 4000;
  const std::size_t tail = text.size() > searched ? text.size() - searched : text.size();
  for (std::string_view rest : {text.substr(0, searched), text.substr(tail)}) {
    while (!rest.empty()) {
      const std::string_view line = take_line(rest);
      if (line.size() > longest_line) continue;
      if (is_json_line(trimmed(line))) return Syntax{Form::json};
      if (is_console_line(trimmed(line))) return Syntax{Form::console};
      if (auto separator = separator_in(line))
        return Syntax{Form::separated, std::move(*separator)};
      const auto header = MetricHeader::in(line);
      if (header && (header->fits(rest) || starts_with(text, start_mark)))
        return Syntax{Form::metric_only};
    }
  }
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(Syntax syntax) : syntax_{std::move(syntax)} {}

  std::vector<Run> read(std::string_view text) && {
    for (std::size_t number = 1; !text.empty(); ++number) {
      const std::string_view line = take_line(text);
      at_line(number, [&] { read_line(without_byte_order_mark(line)); });
    }
    finish();
    if (runs_.empty()) throw Error{nothing_counted};
    name_after_only_command();
    return std::move(runs_);
  }

 private:
  void read_line(std::string_view text) {
    const std::string_view words = trimmed(text);
    if (starts_with(words, start_mark)) return finish();
    if (syntax_.form == Form::console && starts_with(words, console_title)) {
      // Before a title, only an earlier measurement's end shows that the lines were perf's.
      if (!has_ended_ && command_.empty() && !has_intervals_) lines_.clear();
      if (!has_intervals_) finish();
      command_ = command_in(words);
      return;
    }
    std::optional<Line> line = parse(text);
    if (!line) return;
    has_ended_ = has_ended_ || (line->event == "duration_time" && line->unit == "s");
    has_intervals_ = has_intervals_ || line->interval;
    if (!has_intervals_) {
      limits::rows.check(lines_.size());
      return lines_.push_back(std::move(*line));
    }
    if (measurement_.is_over_at(*line)) close_measurement();
    measurement_.add(*line);
  }

  std::optional<Line> parse(std::string_view text) {
    if (syntax_.form == Form::console) return console_line(trimmed(text));
    if (syntax_.form == Form::json) {
      if (!is_json_line(trimmed(text))) return std::nullopt;
      return json_line(trimmed(text));
    }
    if (syntax_.form == Form::separated) return separated_line(text, syntax_.separator);
    if (auto header = MetricHeader::in(text)) {
      if (!has_intervals_) finish();
      header_ = std::move(header);
      return std::nullopt;
    }
    auto line = header_ ? header_->row(text) : std::nullopt;
    if (!line && header_ && header_->has_numbers(text) && text.find("summary") == text.npos)
      fail("the values of perf stat don't match its metrics; {}", metric_only_remedy);
    return line;
  }

  /// Returns the number of lines in one measurement. Output that was appended to a file has no
  /// mark between its measurements, but lists the same events again.
  [[nodiscard]] std::size_t period() const {
    for (std::size_t size = 1; size < lines_.size(); ++size) {
      bool repeats = lines_.size() % size == 0 && !lines_.front().event.empty();
      for (std::size_t i = size; repeats && i < lines_.size(); ++i) {
        repeats =
            lines_[i].event == lines_[i - size].event && lines_[i].place == lines_[i - size].place;
      }
      if (repeats) return size;
    }
    return lines_.size();
  }

  void finish() {
    close_measurement();
    const std::size_t size = period();
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      measurement_.add(lines_[i]);
      if ((i + 1) % size == 0) close_measurement();
    }
    lines_.clear();
    command_.clear();
    has_ended_ = has_intervals_ = false;
  }

  void close_measurement() {
    limits::kernels.check(runs_.size());
    if (measurement_.has_values()) runs_.push_back(std::move(measurement_).run(command_));
    measurement_ = {};
  }

  /// Gives a measurement whose title was cut off the command of all others.
  void name_after_only_command() {
    std::set<std::string> commands;
    for (const Run& run : runs_) {
      if (!run.origin.metadata.at(whole_program_key).empty()) commands.insert(run.kernels[0].name);
    }
    if (commands.size() != 1) return;
    for (Run& run : runs_) {
      run.kernels.front().name = *commands.begin();
      run.origin.metadata[whole_program_key] = "command";
    }
  }

  Syntax syntax_;
  std::optional<MetricHeader> header_;
  std::string command_;
  bool has_ended_ = false;
  bool has_intervals_ = false;
  std::vector<Line> lines_;  // Lines of intervals are added up at once, and the others wait here.
  Measurement measurement_;
  std::vector<Run> runs_;
};

inline std::optional<std::vector<Run>> read(std::string_view text) {
  std::optional<Syntax> syntax = syntax_of(text);
  std::string_view rest = text;
  const bool has_own_start = starts_with(take_line(rest), start_mark) && take_line(rest).empty();
  if (!syntax && has_own_start && rest.find("kernel") == rest.npos &&
      rest.find("name") == rest.npos)
    throw Error{nothing_counted};
  if (!syntax) return std::nullopt;
  return Reader{std::move(*syntax)}.read(text);
}

}  // namespace akin::detail::tools::perf
