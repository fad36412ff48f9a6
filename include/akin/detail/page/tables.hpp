// The tables of the HTML report.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/page/neighbours.hpp>
#include <akin/detail/show/limit_text.hpp>
#include <akin/detail/show/ranks_text.hpp>
#include <akin/detail/show/waiting.hpp>
#include <akin/model/features.hpp>

namespace akin::detail::html {

inline Table kernel_table(const KernelIndex& index,
                          const std::map<std::string_view, const Match*>& matches) {
  const std::vector<const Kernel*>& kernels = index.kernels();
  const auto any = [&](auto test) { return std::any_of(kernels.begin(), kernels.end(), test); };
  const bool has_calls = any([](const Kernel* kernel) { return kernel->calls > 0; });
  const bool has_scopes = any([](const Kernel* kernel) { return !is_unmodified(*kernel); });
  std::vector<std::string> headings{"kernel"};
  if (has_calls) headings.emplace_back("#calls");
  headings.insert(headings.end(), {has_scopes ? "#self time" : "#CPU time", "#share"});
  const bool has_limits = any_limit_is_known(index.kernels());
  if (has_limits) headings.emplace_back("limit");
  if (!matches.empty()) headings.insert(headings.end(), {"cluster", "nearest", "#similarity"});
  Table table{headings};
  const auto first_cells = [&](const Markup& name, double calls, std::optional<double> seconds,
                               std::optional<double> share) {
    std::vector<Cell> row{{name}};
    if (has_calls) row.push_back(calls > 0 ? count_cell(calls) : Cell{"-"});
    row.insert(row.end(), {time_cell(seconds), share_cell(share)});
    return row;
  };
  for (const Kernel* kernel : kernels) {
    std::vector<Cell> row = first_cells(link_to(index, kernel->name), kernel->calls,
                                        self_seconds(*kernel), index.known_share_of(kernel->name));
    if (has_limits) row.push_back({limit(*kernel).name});
    if (matches.count(kernel->name) != 0) {
      const Neighbour& nearest = matches.at(kernel->name)->nearest.front();
      row.push_back({index.clustering.clusters[index.clustering.labels.at(kernel->name)].name});
      row.push_back({link_to(index, nearest.name)});
      row.push_back(value_cell(nearest.similarity));
    }
    table.add_row(row);
  }
  const WholeRun& whole = index.whole();
  if (!whole.outside) return table;
  const auto add_outside = [&](const char* name, double seconds, double share) {
    table.add_row(first_cells(fmt::format("({})", name), 0, seconds, share));
  };
  add_outside(whole.outside_name, whole.outside->seconds, whole.outside_share);
  if (whole.waiting_share >= least_shown_waiting)
    add_outside(waiting_outside_name, whole.outside->waiting_seconds, whole.waiting_share);
  return table;
}

inline Table waiting_table(const KernelIndex& index) {
  const auto cell = [](double share) { return share > 0 ? share_cell(share) : Cell{}; };
  Table table{{"kernel", "#in MPI", "#in OpenMP", "#spinning"}};
  for (const Kernel* kernel : index.kernels()) {
    if (const auto waiting = notable_waiting(*kernel)) {
      table.add_row({{link_to(index, kernel->name)},
                     cell(waiting->mpi),
                     cell(waiting->openmp),
                     cell(waiting->spinning)});
    }
  }
  return table;
}

/// Tabulates the features that were compared or, if none were, all that the kernels have.
inline Table feature_table(const KernelIndex& index) {
  std::vector<std::string> names = index.clustering.features;
  if (names.empty()) {
    std::set<std::string> known;
    for (const Kernel* kernel : index.kernels()) {
      for (const auto& value : features(*kernel)) known.insert(value.first);
    }
    names.assign(known.begin(), known.end());
  }
  std::vector<std::string> headings{"kernel"};
  for (const std::string& name : names)
    headings.push_back('#' + label_of(name, index.kernels().front()->origin.get()));
  Table table{headings};
  for (const Kernel* kernel : index.kernels()) {
    const auto values = features(*kernel);
    std::vector<Cell> row{{link_to(index, kernel->name)}};
    for (const std::string& name : names)
      row.push_back(values.count(name) != 0 ? value_cell(values.at(name)) : Cell{});
    if (!values.empty()) table.add_row(row);
  }
  return table;
}

inline Table diff_table(const KernelIndex& index, const Diff& diff) {
  Table table{{"kernel", "#share", "character", "#distance", "#time", "what moved"}};
  for (const KernelDiff* kernel : notable_first(diff)) {
    table.add_row(
        {{link_to(index, kernel->name)},
         share_cell(known_share(*kernel)),
         {name_of(kernel->character)},
         kernel->distance ? value_cell(deciding_distance(*kernel).distance) : Cell{},
         {time_words(*kernel), kernel->time_ratio},
         {kernel->distance || diff.features.empty() ? movement_words(*kernel) : kernel->doubt}});
  }
  for (const LoneKernel& kernel : diff.added)
    table.add_row({{link_to(index, kernel.name)}, share_cell(known_share(kernel)), {"added"}});
  for (const LoneKernel& kernel : diff.removed)
    table.add_row({{link_to(index, kernel.name)}, share_cell(known_share(kernel)), {"removed"}});
  return table;
}

inline Table balance_table(const KernelIndex& index, const Ranks& ranks) {
  Table table{{"kernel", "#ranks", "#least", "#mean", "#most", "#slowest rank", "#imbalance"}};
  for (const KernelBalance& kernel : by_waiting(ranks.kernels)) {
    if (kernel.most_seconds <= 0) continue;
    table.add_row({{link_to(index, kernel.kernel)},
                   count_cell(svg::real(kernel.ranks)),
                   time_cell(kernel.least_seconds),
                   time_cell(kernel.mean_seconds),
                   time_cell(kernel.most_seconds),
                   count_cell(svg::real(kernel.slowest_rank)),
                   share_cell(kernel.imbalance())});
  }
  return table;
}

inline Table unlike_table(const KernelIndex& index, const Ranks& ranks) {
  Table table{{"#rank", "kernel", "what stands out"}};
  for (const UnlikeRank& rank : ranks.unlike)
    table.add_row(
        {count_cell(svg::real(rank.rank)), {link_to(index, rank.kernel)}, {unlike_words(rank)}});
  return table;
}

}  // namespace akin::detail::html
