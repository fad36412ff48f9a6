// Solves the set cover problem by branch and bound: finds the fewest sets that together hold all
// elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace akin::detail {

class SetCover {
 public:
  using List = std::vector<std::uint32_t>;

  /// Runs the search. `holders` lists, for each element, the sets that hold it. An element that no
  /// set holds is ignored.
  SetCover(const std::vector<List>& holders, std::size_t sets)
      : holders_{holders}, members_(sets), times_held_(holders.size()), is_banned_(sets) {
    for (std::uint32_t element = 0; element < holders.size(); ++element) {
      for (const std::uint32_t set : holders[element]) members_[set].push_back(element);
      if (!holders[element].empty()) rarest_first_.push_back(element);
    }
    std::stable_sort(rarest_first_.begin(), rarest_first_.end(),
                     [&](auto a, auto b) { return holders[a].size() < holders[b].size(); });
    search();
  }

  /// Returns the smallest cover that was found.
  [[nodiscard]] const List& sets() const { return best_; }

  /// Returns whether the cover is proven to be the smallest. The problem is NP-hard, so the search
  /// stops after a fixed amount of work, with its best cover so far.
  [[nodiscard]] bool is_fewest() const { return !has_given_up_; }

 private:
  static constexpr std::size_t most_work = 200'000'000;

  /// One level of the search: the sets that could cover one element, and how many of them have been
  /// tried.
  struct Choice {
    List sets;
    std::size_t tried = 0;
  };

  void search() {
    std::vector<Choice> path;
    if (!rarest_first_.empty()) path.push_back(next_choice());
    while (!path.empty()) {
      Choice& choice = path.back();
      if (choice.tried > 0) put_back(choice.sets[choice.tried - 1]);
      has_given_up_ = has_given_up_ || (!best_.empty() && work_ > most_work);
      if (choice.tried == choice.sets.size() || has_given_up_) {
        for (const std::uint32_t set : choice.sets) is_banned_[set] = false;
        path.pop_back();
        continue;
      }
      take(choice.sets[choice.tried++]);
      const std::size_t more = least_still_needed();
      if (!best_.empty() && taken_.size() + more >= best_.size()) continue;
      if (more == 0) best_ = taken_;
      if (more > 0) path.push_back(next_choice());
    }
  }

  /// Branches on the uncovered element that the fewest sets hold. The sets that cover the most new
  /// elements are tried first, so that the first cover found is a greedy one.
  Choice next_choice() {
    const auto is_open = [&](std::uint32_t element) { return times_held_[element] == 0; };
    std::vector<std::pair<std::ptrdiff_t, std::uint32_t>> ranked;
    const auto element = *std::find_if(rarest_first_.begin(), rarest_first_.end(), is_open);
    for (const auto set : holders_[element]) {
      if (is_banned_[set]) continue;
      const auto gain = std::count_if(members_[set].begin(), members_[set].end(), is_open);
      ranked.emplace_back(-gain, set);
      work_ += members_[set].size();
    }
    std::sort(ranked.begin(), ranked.end());
    Choice choice;
    for (const auto& entry : ranked) choice.sets.push_back(entry.second);
    return choice;
  }

  /// Returns a lower bound on the number of sets that are still needed: uncovered elements that
  /// have no set in common need one set each.
  std::size_t least_still_needed() {
    std::vector<char> is_claimed(members_.size());
    std::size_t needed = 0;
    work_ += members_.size() + rarest_first_.size();
    for (const std::uint32_t element : rarest_first_) {
      if (times_held_[element] > 0) continue;
      const List& sets = holders_[element];
      work_ += sets.size();
      const auto is_shared = [&](auto set) { return is_claimed[set] != 0 && !is_banned_[set]; };
      if (std::any_of(sets.begin(), sets.end(), is_shared)) continue;
      for (const std::uint32_t set : sets) is_claimed[set] = 1;
      ++needed;
    }
    return needed;
  }

  void take(std::uint32_t set) {
    taken_.push_back(set);
    for (const std::uint32_t element : members_[set]) ++times_held_[element];
    work_ += members_[set].size();
  }

  /// Undoes `take`. Every cover with this set has now been seen, so the set is banned while its
  /// alternatives are tried.
  void put_back(std::uint32_t set) {
    taken_.pop_back();
    for (const std::uint32_t element : members_[set]) --times_held_[element];
    is_banned_[set] = true;
  }

  const std::vector<List>& holders_;
  std::vector<List> members_;  // The elements of each set.
  List rarest_first_;          // The elements, in order of how many sets hold them.
  List times_held_;            // For each element, how many of the taken sets hold it.
  std::vector<bool> is_banned_;
  List taken_;
  List best_;
  std::size_t work_ = 0;
  bool has_given_up_ = false;
};

}  // namespace akin::detail
