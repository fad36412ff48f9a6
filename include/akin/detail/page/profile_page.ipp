// Implements `html_report`: runs the analyses on a profile, and assembles their sentences, tables
// and figures into one page.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/diff.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/html.hpp>

#include <akin/detail/cluster/cluster_matrix.hpp>
#include <akin/detail/cluster/report/figures.hpp>
#include <akin/detail/cluster/report/hierarchy.hpp>
#include <akin/detail/coverage/report/figures.hpp>
#include <akin/detail/coverage/report/size_figures.hpp>
#include <akin/detail/diff/report/figures.hpp>
#include <akin/detail/page/conclusions.hpp>
#include <akin/detail/page/hotspots.hpp>
#include <akin/detail/page/shares.hpp>
#include <akin/detail/page/speed.hpp>
#include <akin/detail/page/tables.hpp>
#include <akin/detail/profile/run_metadata.hpp>

namespace akin::detail::html {

/// Returns the default options of one analysis, with the common part taken from `common`.
template <class Options>
Options options_like(const AnalysisOptions& common) {
  Options options;
  static_cast<AnalysisOptions&>(options) = common;
  return options;
}

/// Splits a profile by the label `size`. The result is empty unless there are several sizes.
inline std::map<double, Profile> profiles_by_size(const Profile& profile) {
  std::map<std::string, const Run*> labels;
  for (const Run& run : profile.runs()) {
    if (run.labels.count("size") != 0) labels.emplace(run.labels.at("size"), &run);
  }
  std::map<double, Profile> sizes;
  for (const auto& [label, run] : labels) {
    if (labels.size() > 1) sizes[size_of(*run)] = profile.where({{"size", label}});
  }
  return sizes;
}

/// Returns the line under the title, which says where the profile comes from and what was compared.
inline std::string subtitle_of(const Profile& profile, const Basis& basis) {
  const Run& run = profile.runs().front();
  std::string text = counted(profile.runs().size(), "run") + " on " + machine_of(run);
  if (!run.origin.compiler.empty()) text += ", built with " + run.origin.compiler;
  if (!run.labels.empty()) text += "; " + joined(list_items(describe(run.labels)));
  return basis.features.empty() ? text + '.' : text + ". Compared by " + basis_phrase(basis) + '.';
}

/// Builds the page section by section. `add_overview` must come first, as it runs the analyses that
/// the other sections use.
class ProfilePage {
 public:
  ProfilePage(const Profile& profile, const ReportOptions& options)
      : profile_{profile}, options_{options}, index_{profile} {}

  void add_overview() {
    for (const Warning& warning : profile_.warnings()) page_.warn(warning.message);
    const std::string obstacle = compare_kernels();
    if (obstacle.empty()) {
      say_kinds(page_, index_);
    } else {
      page_.say(counted(index_.kernels().size(), "kernel") + ", with nothing to compare.");
      page_.warn(obstacle);
    }
    const auto longest = matches_.find(index_.kernels().front()->name);
    say_longest(page_, index_, longest != matches_.end() ? longest->second : nullptr);
    say_outside(page_, index_.whole());
    page_.add("kernels", "Kernels",
              fmt::format("Shares are of {}. Pick a kernel, here or in a figure, to see its "
                          "neighbours. Click a heading to sort.",
                          whole_of_shares(index_.whole().is_known())),
              kernel_table(index_, matches_));
    page_.add("hotspots", "Hot spots",
              "The lines in which most samples fell, with their shares of the kernel's time.",
              hotspot_table(index_));
    page_.add(
        "parts", "Parts",
        "The loop nests of kernels that have several, with their shares of the kernel's time.",
        part_table(index_));
    add_cards();
  }

  /// Adds the figures that show which kernels are alike.
  void add_similarity_figures() {
    std::vector<svg::Row> rows;
    for (const Kernel* kernel : index_.kernels()) rows.push_back(index_.row(kernel->name));
    if (matrix_) {
      rows = svg::leaf_rows(index_);
      if (!index_.clustering.heights.empty()) page_.add(svg::dendrogram(index_));
      page_.add(svg::heat_map(index_, pairwise_distances(profile_, options_)));
    }
    page_.add(svg::stacked_shares(index_, rows));
    if (matrix_) page_.add(svg::principal_plane(index_, *matrix_));
    if (index_.clustering.criteria.size() > 1)
      page_.add(svg::criteria_against_k(index_.clustering));
  }

  void add_sizes(const Profile& sweep, const std::map<double, Profile>& sizes) {
    if (!matrix_)
      return page_.say(
          fmt::format("This page is for size {:.12g}, the largest.", sizes.rbegin()->first));
    const SizeStability stability =
        size_stability(sweep, options_like<SizeStabilityOptions>(options_));
    say_sizes(page_, stability, sizes.rbegin()->first);
    page_.add(svg::features_against_size(index_, stability, sizes));
  }

  /// Adds the roofline, the times of single calls, the waiting, and the balance between ranks.
  void add_speed() {
    page_.add(svg::roofline(index_, profile_.runs().front().origin));
    page_.add(svg::call_time_boxes(index_));
    page_.add("waiting", "Waiting", waiting_note, waiting_table(index_));
    const Ranks* ranks = profile_.runs().back().ranks.get();
    if (ranks == nullptr) return;
    say_ranks(page_, index_, *ranks);
    page_.add("balance", "Time across ranks",
              "Imbalance is by how much the slowest rank exceeds the mean, in the last run.",
              balance_table(index_, *ranks));
    page_.add("unlike-ranks", "Ranks unlike the rest", "", unlike_table(index_, *ranks));
  }

  void add_coverage(const Profile& whole, const Profile& proxy) {
    Coverage result = coverage(whole, proxy, options_like<CoverageOptions>(options_));
    say_coverage(page_, index_, result);
    warn_of(result);
    result.kernels.resize(index_.kernels().size());
    page_.add(svg::coverage_bars(index_, result));
  }

  void add_changes(const Profile& whole, const Profile& baseline) {
    auto options = options_like<DiffOptions>(options_);
    options.fail_on.clear();
    Diff result = diff(baseline, whole, options);
    say_changes(page_, index_, result);
    warn_of(result);
    const auto is_left_out = [&](const KernelDiff& kernel) {
      return !index_.number_of(kernel.name);
    };
    result.kernels.erase(std::remove_if(result.kernels.begin(), result.kernels.end(), is_left_out),
                         result.kernels.end());
    page_.add("verdicts", "Verdicts", "As the command akin diff gives them.",
              diff_table(index_, result));
    if (!result.kernels.empty()) page_.add(svg::changes(index_, result));
    page_.add(svg::side_by_side(index_, baseline, result));
  }

  void warn(const std::string& message) { page_.warn(message); }

  Report finish() && {
    page_.add("features", "Features", "", feature_table(index_));
    return std::move(page_).finish(options_.title, subtitle_of(profile_, index_.clustering));
  }

 private:
  /// Clusters and matches the kernels. Returns the reason if they can't be compared, and otherwise
  /// an empty text. If the options name features or weights, the cause may be a wrong option, so
  /// the error is thrown instead.
  std::string compare_kernels() {
    try {
      matrix_ = feature_matrix(profile_, options_);
    } catch (const Error& error) {
      if (!options_.features.empty() || !options_.weights.empty()) throw;
      return error.what();
    }
    if (matrix_->kernels.size() < 2) {
      matrix_.reset();
      return "it takes two kernels with the same features to compare any";
    }
    index_.clustering = cluster_matrix(*matrix_, options_, &profile_);
    matching_ = match(profile_, options_like<MatchOptions>(options_));
    for (const Match& one : matching_.kernels) matches_[one.name] = &one;
    warn_of(index_.clustering);
    if (const std::size_t count = matrix_->skipped.size(); count > 0)
      page_.warn(counted(count, "kernel") + " can't be compared; pick one in the table to see why");
    return {};
  }

  void warn_of(const Basis& basis) {
    for (const Warning& warning : basis.warnings) page_.warn(warning.message);
  }

  /// Adds the card that pops up for each kernel, with its time, its limit and its neighbours.
  void add_cards() {
    std::map<std::string_view, std::string_view> why_skipped;
    for (const Skipped& kernel : index_.clustering.skipped)
      why_skipped[kernel.name] = kernel.reason;
    std::optional<PairDescriber> describer;
    if (matrix_) describer.emplace(*matrix_);
    const bool has_limits = any_limit_is_known(index_.kernels());
    for (const Kernel* kernel : index_.kernels()) {
      const std::string& name = kernel->name;
      const std::string time =
          has_time(*kernel) ? duration_text(kernel->seconds) : "No self time was recorded";
      Markup card =
          element("h3", name) + element("p", time + of_the_time(index_, index_.share_of(name)));
      if (has_limits)
        card = card + element("p", "Limit: " + Markup{limit_sentence(limit(*kernel))} + ".");
      card = card + hotspots_and_parts_of(*kernel);
      if (matches_.count(name) != 0)
        card = card + neighbours_of(index_, *matches_.at(name), *describer);
      if (why_skipped.count(name) != 0)
        card = card + element("p", "Not compared: " + Markup{why_skipped.at(name)});
      page_.add_card(*index_.number_of(name), card);
    }
  }

  const Profile& profile_;
  const ReportOptions& options_;
  KernelIndex index_;
  Page page_;
  std::optional<FeatureMatrix> matrix_;
  Matching matching_;
  std::map<std::string_view, const Match*> matches_;
};

inline constexpr std::size_t most_kernels = 1000;

/// Returns the profile with only its `most_kernels` longest-running kernels.
inline Profile longest_kernels(const Profile& profile) {
  if (profile.kernels().size() <= most_kernels) return profile;
  const KernelIndex index{profile};
  std::vector<std::string> names;
  for (const Kernel* kernel : index.kernels()) {
    if (names.size() < most_kernels) names.push_back(kernel->name);
  }
  return subset(profile, names);
}

}  // namespace akin::detail::html

namespace akin {

AKIN_API Report html_report(const Profile& profile, const ReportOptions& options) {
  using namespace detail::html;
  const std::map<double, Profile> sizes = profiles_by_size(profile);
  const Profile& whole = sizes.empty() ? profile : sizes.rbegin()->second;
  if (whole.kernels().empty()) throw Error{"the profile has no kernels"};
  const Profile shown = longest_kernels(whole);
  ProfilePage page{shown, options};
  if (whole.kernels().size() > most_kernels) {
    page.warn(fmt::format("of {} kernels, the longest {} are shown{}", whole.kernels().size(),
                          most_kernels,
                          detail::WholeRun{whole}.is_known() ? "" : ", with shares of their time"));
  }
  page.add_overview();
  if (options.baseline != nullptr) page.add_changes(whole, *options.baseline);
  if (options.proxy != nullptr) page.add_coverage(whole, *options.proxy);
  page.add_similarity_figures();
  if (!sizes.empty()) page.add_sizes(profile, sizes);
  page.add_speed();
  return std::move(page).finish();
}

}  // namespace akin
