// Selects the timings to score, by problem, description and precision.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/portability.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/timings.hpp>

namespace akin::detail::scoring {

using Rows = std::vector<const Timing*>;

template <class Items>
std::set<std::string> problems_in(const Items& items) {
  std::set<std::string> names;
  for (const auto& item : items) names.insert(item.problem);
  return names;
}

/// The names that `wanted` may mean: itself if it is one, else those that equal it in any letter
/// case, else those that contain it.
inline std::vector<std::string> names_like(const std::string& wanted,
                                           const std::set<std::string>& names) {
  if (names.count(wanted) != 0) return {wanted};
  std::vector<std::string> equal;
  std::vector<std::string> containing;
  for (const std::string& name : names) {
    if (lower_case(name) == lower_case(wanted)) equal.push_back(name);
    if (lower_case(name).find(lower_case(wanted)) != std::string::npos) containing.push_back(name);
  }
  return equal.empty() ? containing : equal;
}

inline std::string problem_named(const std::string& wanted, const std::vector<Timing>& timings) {
  const std::set<std::string> problems = problems_in(timings);
  if (problems.empty()) throw Error{"there are no times to score"};
  const std::vector<std::string> meant = names_like(wanted, problems);
  if (meant.empty()) fail("no problem is named '{}'; there are {}", wanted, joined(problems));
  if (meant.size() == 1) return meant.front();
  if (wanted.empty())
    fail("there are several problems; pick one with `PortabilityOptions::problem`: {}",
         joined(problems));
  fail("'{}' could be any of these problems: {}", wanted, joined(meant));
}

/// Infers whether the descriptions name inputs or variants of the code. They are inputs if each
/// size has only one. Otherwise they are inputs if each is used by several paradigms, and by at
/// least half of them; that guess comes with a warning, unless no description is so widely used.
inline bool descriptions_are_inputs(const Rows& rows, std::vector<Warning>& warnings) {
  std::set<std::string_view> paradigms;
  std::map<std::string_view, std::set<std::string_view>> users;
  std::map<double, std::set<std::string_view>> by_size;
  for (const Timing* row : rows) {
    paradigms.insert(row->paradigm);
    users[row->description].insert(row->paradigm);
    by_size[row->size].insert(row->description);
  }
  if (users.count("") != 0) return false;
  const auto is_alone = [](const auto& size) { return size.second.size() == 1; };
  if (std::all_of(by_size.begin(), by_size.end(), is_alone)) return true;
  // A measured kernel's description is its tuning, and several of those are variants of the code.
  if (rows.front()->kernel) return false;
  const auto is_common = [&](const auto& entry) {
    return entry.second.size() > 1 && 2 * entry.second.size() >= paradigms.size();
  };
  if (std::none_of(users.begin(), users.end(), is_common)) return false;
  const bool are_inputs = std::all_of(users.begin(), users.end(), is_common);
  warnings.push_back(
      {"unclear_descriptions", fmt::format("the descriptions are taken for {}; give "
                                           "`PortabilityOptions::descriptions_are_inputs`",
                                           are_inputs ? "inputs" : "variants")});
  return are_inputs;
}

/// Keeps the rows for which `keep` holds. If none is left, it throws `complaint` with the values
/// that `choice_of` gives for the rows.
template <class Keep, class Choice>
void keep_rows(Rows& rows, const std::string& complaint, Keep keep, Choice choice_of) {
  Rows kept;
  for (const Timing* row : rows) {
    if (keep(*row)) kept.push_back(row);
  }
  if (!kept.empty()) return rows.swap(kept);
  std::vector<std::string> choices;
  for (const Timing* row : rows) choices.push_back(fmt::format("'{}'", choice_of(*row)));
  fail("{} in {}; there are {}", complaint, rows.front()->problem, listed(distinct(choices), 20));
}

inline void keep_descriptions(Rows& rows, const std::string& pattern, bool must_match) try {
  constexpr std::size_t longest = 4096;  // std::regex recurses for each character.
  if (pattern.empty()) return;
  const auto require_short = [&](const std::string& text) {
    if (text.size() > longest)
      fail("a description or its pattern may have {} bytes, not {}", longest, text.size());
  };
  require_short(pattern);
  const std::regex expression{pattern};
  keep_rows(
      rows, fmt::format("{} description matches '{}'", must_match ? "no" : "every", pattern),
      [&](const Timing& row) {
        require_short(row.description);
        return std::regex_search(row.description, expression) == must_match;
      },
      [](const Timing& row) { return row.description; });
} catch (const std::regex_error& error) {
  fail("'{}' is no regular expression: {}", pattern, error.what());
}

inline void require_values(const Rows& rows, bool higher_is_better) {
  for (const Timing* row : rows) {
    if (higher_is_better && row->is_seconds)
      fail("{} has times, so higher isn't better", row->problem);
    if (!higher_is_better && row->is_rate)
      fail("{} has rates; say so with `PortabilityOptions::higher_is_better`", row->problem);
    if (!row->value || (is_finite(*row->value) && *row->value > 0)) continue;
    fail("the value of {} on {} is {}, but must be positive", row->paradigm, row->platform,
         *row->value);
  }
}

/// The selected timings of one problem, at all sizes.
struct Selection {
  Selection(const std::vector<Timing>& timings, const PortabilityOptions& options)
      : problem{problem_named(options.problem, timings)} {
    for (const Timing& row : timings) {
      if (row.problem == problem) rows.push_back(&row);
    }
    // This is inferred before the filters run, since they may leave only one variant.
    has_inputs = options.descriptions_are_inputs ? *options.descriptions_are_inputs
                                                 : descriptions_are_inputs(rows, warnings);
    keep_descriptions(rows, options.include, true);
    const std::size_t included = rows.size();
    keep_descriptions(rows, options.exclude, false);
    if (!options.exclude.empty() && rows.size() == included) {
      warnings.push_back(
          {"nothing_excluded", fmt::format("no description matches '{}'", options.exclude)});
    }
    keep_rows(
        rows, fmt::format("no row has the precision {}", options.precision),
        [&](const Timing& row) {
          return options.precision.empty() || row.precision == options.precision;
        },
        [](const Timing& row) { return row.precision; });
    require_values(rows, options.higher_is_better);
  }

  [[nodiscard]] Rows of_size(double size) const {
    Rows some = rows;
    keep_rows(
        some, fmt::format("no row has the size {:.15g}", size),
        [&](const Timing& row) { return row.size == size; },
        [](const Timing& row) { return fmt::format("{:.15g}", row.size); });
    return some;
  }

  std::string problem;
  Rows rows;
  bool has_inputs;
  std::vector<Warning> warnings;
};

}  // namespace akin::detail::scoring
