// Finds the branches that end a loop depending on data, as in a search or a test for convergence.
// The length of such a loop can't be told from a few of its iterations.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/attribution/code_search.hpp>
#include <akin/detail/sampler/estimates/error_paths.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// The code that the long walk with the number `walk` has run from its step `since` on.
struct RecentCode {
  std::size_t walk;
  std::uint64_t since;

  [[nodiscard]] bool holds(const CachedInstruction& code) const {
    return code.last_step[walk] >= since;
  }
};

/// Finds the other exits of a counted loop whose body is known.
class LoopExits {
 public:
  /// `usual_exit` is where the loop's `test` leads when the loop ends.
  LoopExits(CodeCache& cache, RecentCode body, CachedInstruction& test,
            CachedInstruction* usual_exit)
      : cache_{cache}, body_{body}, error_paths_{cache, test} {
    search_code(cache_, usual_exit, reach, [&](CachedInstruction& code) {
      if (body_.holds(code)) return Search::stop;
      outside_.insert(&code);
      return Search::go_on;
    });
  }

  /// Whether the path from `start`, which this iteration didn't take, ends the loop. An error path
  /// doesn't count, since errors are assumed never to happen.
  bool leaves(CachedInstruction* start) {
    const bool comes_back = search_code(cache_, start, reach, [&](CachedInstruction& code) {
      if (body_.holds(code)) return Search::found;
      return outside_.count(&code) != 0 ? Search::stop : Search::go_on;
    });
    return !comes_back && search_code(cache_, start, reach, [&](CachedInstruction& code) {
      if (outside_.count(&code) != 0 || code.kind == Kind::return_) return Search::found;
      const bool is_error = code.kind == Kind::call && error_paths_.never_returns(code);
      return is_error ? Search::stop : Search::go_on;
    });
  }

 private:
  static constexpr std::size_t reach = 128;

  CodeCache& cache_;
  RecentCode body_;
  ErrorPaths error_paths_;
  own::HashSet<const CachedInstruction*> outside_;
};

/// Decides whether a branch that a walk meets for the first time is a loop's exit. Both directions
/// of an `if` lead back to the head of the enclosing loop, while one direction of an exit leads
/// further out.
///
/// Returns the step at which the walk began the iteration that this branch may end, or zero if it
/// ends none. `last_iteration` is the step at which an earlier iteration went past the path that
/// leads to the branch, or zero if none did.
inline std::uint64_t start_of_loop_left_by(CodeCache& cache, CachedInstruction& branch,
                                           RecentCode walked, std::uint64_t last_iteration) {
  const auto latest_head = [&](CachedInstruction* start) {
    constexpr std::size_t reach = 768;
    std::uint64_t latest = 0;
    search_code(cache, start, reach, [&](const CachedInstruction& code) {
      if (!walked.holds(code)) return Search::go_on;
      latest = std::max(latest, code.last_step[walked.walk]);
      return Search::stop;
    });
    return latest;
  };
  const std::uint64_t if_taken = latest_head(cache.target_of(branch));
  const std::uint64_t if_not = latest_head(cache.after(branch));
  const bool rejoins_last_iteration =
      last_iteration != 0 && std::min(if_taken, if_not) > last_iteration;
  if (if_taken == if_not || rejoins_last_iteration) return 0;
  const bool leaves_if_taken = if_taken < if_not;
  CachedInstruction* way_out = leaves_if_taken ? cache.target_of(branch) : cache.after(branch);
  if (!ErrorPaths{cache, branch}.is_error_path(way_out)) return std::max(if_taken, if_not);
  branch.facts.is_error_if_taken = leaves_if_taken;
  return 0;
}

}  // namespace akin::detail::sampler
