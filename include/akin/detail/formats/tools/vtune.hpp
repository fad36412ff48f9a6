// Reads VTune's report of hotspots as CSV. It has a row for each function, with top-down shares if
// the analysis was uarch-exploration.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/counter_sums.hpp>
#include <akin/detail/formats/tools/rows.hpp>

namespace akin::detail::tools::vtune {

/// The columns of one kind of core, whose name is part of their headings on a hybrid CPU.
struct CoreColumns {
  CoreColumns(const Header& header, const std::string& core)
      : cycles{header.find(core.empty() ? "Clockticks" : "Clockticks:" + core)},
        instructions{header.find("Instructions Retired" + (core.empty() ? "" : ':' + core))},
        cycles_per_instruction{header.find("CPI Rate|Microarchitecture Usage:CPI Rate")} {
    for (std::size_t i = 0; i < header.width(); ++i) {
      if (!starts_with(header[i], core) || !ends_with(header[i], "(%)")) continue;
      if (auto share = topdown_feature_named(header[i].substr(core.size())))
        shares.emplace_back(i, std::move(*share));
    }
  }

  [[nodiscard]] Part part_in(const Cells& cells) const {
    Part part;
    if (const auto count = cells.amount(cycles)) part.events["cycles"] = *count;
    if (const auto count = cells.amount(instructions)) part.events["instructions"] = *count;
    // The hotspots analysis has no column of cycles.
    if (const auto ratio = cells.amount(cycles_per_instruction); ratio && cycles == no_column)
      part.events["cycles"] = *ratio * count_or_zero(part.events, "instructions");
    // A function without samples on this kind of core has zeros for its shares.
    if (cells.amount(cycles) == 0) return part;
    for (const auto& [column, share] : shares) {
      const double whole = ends_with(cells.row[column], "%") ? 1 : 100;
      if (const auto value = cells.amount(column)) part.metrics[share] = *value / whole;
    }
    return part;
  }

  std::size_t cycles;
  std::size_t instructions;
  std::size_t cycles_per_instruction;
  std::vector<std::pair<std::size_t, std::string>> shares;
};

struct Columns {
  explicit Columns(Header found) : header{std::move(found)} {
    for (const char* core : {"Performance-core (P-core)", "Efficient-core (E-core)"}) {
      CoreColumns columns{header, core};
      if (columns.cycles != no_column) cores.push_back(std::move(columns));
    }
    if (cores.empty()) cores.emplace_back(header, "");
  }

  Header header;
  std::size_t name = header.find("Function");
  std::size_t module = header.find("Module");
  std::size_t time = header.find("CPU Time");
  std::vector<CoreColumns> cores;
};

inline void add_function(Run& run, const Columns& columns, const Cells& cells) {
  if (cells.row[columns.name].empty()) throw Error{"the row has values, but no function's name"};
  // Every function has a module, so this is a row of totals that a spreadsheet added.
  if (cells.row[columns.module].empty() && lower_case(cells.row[columns.name]) == "total") return;
  limits::kernels.check(run.kernels.size() + 1);
  CounterSums sums;
  for (const CoreColumns& core : columns.cores) sums.add(core.part_in(cells));
  Kernel kernel;
  kernel.name = cells.row[columns.name];
  kernel.seconds = kernel.inclusive_seconds = cells.required(columns.time);
  kernel.batches = {{0, kernel.seconds, sums.counts(kernel.seconds)}};
  sums.annotate(run, kernel.name);
  run.kernels.push_back(std::move(kernel));
}

inline std::optional<std::vector<Run>> read(std::string_view text) {
  const std::vector<ToolTable> tables{
      {"VTune", {"Function (Full)", "Function", "CPU Time", "Module"}}};
  const HeaderFinder finder{tables};
  if (!finder.finds_header(text)) return std::nullopt;
  const char mark = decimal_mark_in(text, finder);
  std::vector<Run> runs;
  std::optional<Columns> columns;
  const auto begin = [&](const KnownHeader& known) {
    if (runs.empty() || !runs.back().kernels.empty()) runs.emplace_back();
    columns.emplace(known.header);
  };
  for_each_row(text, finder, begin, [&](const csv::Row& row) {
    add_function(runs.back(), *columns, {columns->header, row, mark});
  });
  if (!runs.empty() && runs.back().kernels.empty()) runs.pop_back();
  if (runs.empty()) throw Error{"its table of VTune has no functions"};
  return runs;
}

}  // namespace akin::detail::tools::vtune
