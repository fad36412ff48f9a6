// Finds the branches that end a loop on data, as a search or a test for convergence does. How often
// such a loop turns can't be told from a few of its turns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/attribution/code_search.hpp>
#include <akin/detail/sampler/estimates/dead_ends.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// The code that long walk number `walk` has run since its step `since`.
struct RecentCode {
  std::size_t walk;
  std::uint64_t since;

  [[nodiscard]] bool holds(const Code& code) const { return code.last_step[walk] >= since; }
};

/// The ways out of a counted loop whose body is known.
class LoopExits {
 public:
  /// `usual_exit` is where the loop's `test` leads at the end.
  LoopExits(CodeCache& cache, RecentCode body, Code& test, Code* usual_exit)
      : cache_{cache}, body_{body}, dead_ends_{cache, test} {
    search_code(cache_, usual_exit, reach, [&](Code& code) {
      if (body_.holds(code)) return Search::stop;
      outside_.insert(&code);
      return Search::go_on;
    });
  }

  /// Whether a way out of the body, which this turn didn't take, ends the loop. A dead end counts
  /// as the handling of an error, which never happens.
  bool leaves(Code* start) {
    const bool comes_back = search_code(cache_, start, reach, [&](Code& code) {
      if (body_.holds(code)) return Search::found;
      return outside_.count(&code) != 0 ? Search::stop : Search::go_on;
    });
    return !comes_back && search_code(cache_, start, reach, [&](Code& code) {
      if (outside_.count(&code) != 0 || code.kind == Kind::return_) return Search::found;
      const bool is_error = code.kind == Kind::call && dead_ends_.never_returns(code);
      return is_error ? Search::stop : Search::go_on;
    });
  }

 private:
  static constexpr std::size_t reach = 128;

  CodeCache& cache_;
  RecentCode body_;
  DeadEnds dead_ends_;
  own::HashSet<const Code*> outside_;
};

/// For a branch that a walk meets for the first time. Both ways of an `if` lead back to the head of
/// the loop around it, while one way of a loop's exit leads further out. Returns the step at which
/// the walk began the turn that this branch may end, or zero if it ends none. `last_turn` is the
/// step at which an earlier turn went past the way that leads to the branch, or else zero.
inline std::uint64_t start_of_loop_left_by(CodeCache& cache, Code& branch, RecentCode walked,
                                           std::uint64_t last_turn) {
  const auto latest_head = [&](Code* start) {
    constexpr std::size_t reach = 768;
    std::uint64_t latest = 0;
    search_code(cache, start, reach, [&](const Code& code) {
      if (!walked.holds(code)) return Search::go_on;
      latest = std::max(latest, code.last_step[walked.walk]);
      return Search::stop;
    });
    return latest;
  };
  const std::uint64_t if_taken = latest_head(cache.target_of(branch));
  const std::uint64_t if_not = latest_head(cache.after(branch));
  const bool rejoins_last_turn = last_turn != 0 && std::min(if_taken, if_not) > last_turn;
  if (if_taken == if_not || rejoins_last_turn) return 0;
  const bool leaves_if_taken = if_taken < if_not;
  Code* way_out = leaves_if_taken ? cache.target_of(branch) : cache.after(branch);
  if (!DeadEnds{cache, branch}.is_one(way_out)) return std::max(if_taken, if_not);
  branch.verdicts.errs_if_taken = leaves_if_taken;
  return 0;
}

}  // namespace akin::detail::sampler
