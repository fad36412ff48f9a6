// Describes VTune's report of hotspots as CSV. It has a row for each function, with top-down shares
// if the analysis was uarch-exploration.
#pragma once

#include <cstddef>
#include <string>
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

inline CountsReader counts_reader(const Header& header) {
  std::vector<CoreColumns> cores;
  for (const char* core : {"Performance-core (P-core)", "Efficient-core (E-core)"}) {
    CoreColumns columns{header, core};
    if (columns.cycles != no_column) cores.push_back(std::move(columns));
  }
  if (cores.empty()) cores.emplace_back(header, "");
  return [cores](const Cells& cells, const std::string& function, double seconds, Run& run) {
    CounterSums sums;
    for (const CoreColumns& core : cores) sums.add(core.part_in(cells));
    sums.annotate(run, function);
    return sums.counts(seconds);
  };
}

inline std::vector<ToolTable> tables() {
  ToolTable table{"VTune", {"Function (Full)", "Function", "CPU Time", "Module"}};
  table.name = "Function";
  table.time = "CPU Time";
  table.fixed_unit = "s";
  table.counts_reader = counts_reader;
  return {table};
}

}  // namespace akin::detail::tools::vtune
