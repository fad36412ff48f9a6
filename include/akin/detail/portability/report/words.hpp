// The wording that the text, JSON, CSV and HTML reports of portability share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/compare/report/basis_text.hpp>
#include <akin/detail/portability/complexity.hpp>

namespace akin::detail::scoring {

/// Says how unsupported platforms count in Φ.
inline std::string pp_rule(const PortabilityOptions& options) {
  return options.non_zero_pp ? "\u03a6 is over each one's supported platforms only"
                             : "\u03a6 is 0 if any platform is unsupported";
}

/// The chosen size as a number, or the short name of the rule for sizes.
inline std::string size_name(const PortabilityOptions& options) {
  if (options.size) return fmt::format("{:.15g}", *options.size);
  switch (options.size_rule) {
    case SizeRule::average:
      return "avg";
    case SizeRule::best:
      return "best";
    case SizeRule::worst:
      return "worst";
    default:
      return "all";
  }
}

inline std::string size_words(const PortabilityOptions& options) {
  if (options.size) return "size " + size_name(options);
  if (options.size_rule == SizeRule::best || options.size_rule == SizeRule::worst)
    return "each score at its " + size_name(options) + " size";
  const bool is_of_pp =
      options.size_rule == SizeRule::average && options.average_over != AverageOver::efficiency;
  return is_of_pp ? "\u03a6 averaged over the sizes" : "efficiencies averaged over all sizes";
}

inline std::string subject_of(const Portability& result) {
  std::string words = result.problem;
  if (result.sizes != std::vector<double>{0}) words += ", " + size_words(result.options);
  if (!result.options.precision.empty()) words += ", precision " + result.options.precision;
  if (result.descriptions_are_inputs) words += ", with descriptions as inputs";
  if (!result.values_are_seconds)
    words += result.options.higher_is_better ? ", higher is better" : ", lower is better";
  return words;
}

inline std::string complexity_title(ComplexityMetric metric, bool is_absolute) {
  return name_in(complexity_names(), metric) + (is_absolute ? "" : ", % of plain C++");
}

/// A, B, ... Z, AA, AB: how tables and figures refer to platforms.
inline std::string letter_of(std::size_t platform) {
  std::string letters;
  for (std::size_t rest = platform + 1; rest > 0; rest = (rest - 1) / 26)
    letters.insert(0, 1, static_cast<char>('A' + (rest - 1) % 26));
  return letters;
}

inline std::vector<std::string> lettered(const std::vector<std::string>& platforms) {
  std::vector<std::string> names;
  names.reserve(platforms.size());
  for (const std::string& platform : platforms)
    names.push_back(letter_of(names.size()) + ": " + platform);
  return names;
}

inline bool has_complexity(const Portability& result) {
  return std::any_of(result.applications.begin(), result.applications.end(),
                     [](const ScoredApplication& one) { return !one.complexity.empty(); });
}

inline std::string shortfall_words(const Shortfall& shortfall) {
  if (shortfall.differences.empty())
    return fmt::format(
        "the same character (similarity {:.2f}), so look at threads, clocks and overheads",
        shortfall.similarity);
  std::string words;
  for (const Contribution& part : shortfall.differences)
    append_item(words, part.label + ' ' + pair_text(part.b, "against", part.a));
  return words;
}

inline std::string ranked_by(const RankCorrelationOptions& options) {
  return options.by_complexity ? name_in(complexity_names(), options.complexity_metric)
                               : "\u03a6, with " + size_words(options);
}

}  // namespace akin::detail::scoring
