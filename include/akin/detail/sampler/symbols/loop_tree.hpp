// Finds the loops of a function's machine code, and how they nest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <akin/detail/sampler/symbols/flow_graph.hpp>

namespace akin::detail::sampler {

struct Loop {
  std::optional<std::size_t> parent;
  std::vector<std::size_t> children;
  Address start = 0;
  /// The branches that leave the loop. Their lines are usually that of its `for` or `do`.
  std::vector<Address> tests;
  bool is_short = false;  // whether it is left only on comparisons with small constants
};

class LoopTree {
 public:
  explicit LoopTree(FlowGraph flow) : graph{std::move(flow)}, loop_of_block_(graph.blocks.size()) {
    if (graph.blocks.empty()) return;
    search();
    // A loop's head is entered before those of the loops inside it, which thus come first here.
    for (auto entry = repeats_.rbegin(); entry != repeats_.rend(); ++entry)
      add_loop(entry->second.head, entry->second.from);
    for (std::size_t i = 0; i < graph.blocks.size(); ++i) note_test(i);
  }

  /// Returns the index of the innermost loop at an address.
  [[nodiscard]] std::optional<std::size_t> loop_at(Address address) const {
    const std::optional<std::size_t> block = graph.block_at(address);
    return block ? loop_of_block_[*block] : std::nullopt;
  }

  /// Returns the blocks of a loop whose iterations all run the same code, and none for any other.
  [[nodiscard]] std::vector<const FlowBlock*> only_path_of(std::size_t loop) const {
    std::vector<const FlowBlock*> path;
    if (!loops[loop].children.empty()) return path;
    const auto stays = [&](std::size_t next) { return loop_of_block_[next] == loop; };
    for (std::size_t block = heads_[loop]; path.empty() || block != heads_[loop];) {
      const std::vector<std::size_t>& next = graph.blocks[block].successors;
      if (std::count_if(next.begin(), next.end(), stays) != 1) return {};
      path.push_back(&graph.blocks[block]);
      block = *std::find_if(next.begin(), next.end(), stays);
    }
    return path;
  }

  FlowGraph graph;
  std::vector<Loop> loops;  // each before the loop around it

 private:
  /// When the search entered and left a block. Both are zero for one that it never reached.
  struct Visit {
    std::size_t entered = 0;
    std::size_t left = 0;
  };

  struct Repeats {
    std::size_t head;
    std::vector<std::size_t> from;
  };

  /// Searches depth first. An edge to a block that the search is still inside repeats a loop.
  void search() {
    visits_.resize(graph.blocks.size());
    std::size_t time = 0;
    visits_[0].entered = ++time;
    for (std::vector<std::pair<std::size_t, std::size_t>> path{{0, 0}}; !path.empty();) {
      const std::size_t block = path.back().first;
      const std::vector<std::size_t>& successors = graph.blocks[block].successors;
      if (path.back().second == successors.size()) {
        visits_[block].left = ++time;
        path.pop_back();
        continue;
      }
      const std::size_t next = successors[path.back().second++];
      if (visits_[next].entered == 0) {
        visits_[next].entered = ++time;
        path.emplace_back(next, 0);
      } else if (visits_[next].left == 0) {
        repeats_.try_emplace(visits_[next].entered, Repeats{next, {}})
            .first->second.from.push_back(block);
      }
    }
  }

  /// The loop is all that the search reached from its head and that leads back there.
  void add_loop(std::size_t head, std::vector<std::size_t> blocks) {
    const std::size_t loop = loops.size();
    loops.emplace_back().start = graph.blocks[head].code.begin;
    heads_.push_back(head);
    loop_of_block_[head] = loop;
    while (!blocks.empty()) {
      std::size_t block = blocks.back();
      blocks.pop_back();
      if (visits_[block].entered < visits_[head].entered ||
          visits_[block].left > visits_[head].left)
        continue;
      if (std::optional<std::size_t> inner = loop_of_block_[block]) {
        while (loops[*inner].parent) inner = loops[*inner].parent;
        if (*inner == loop) continue;
        loops[*inner].parent = loop;
        loops[loop].children.push_back(*inner);
        block = heads_[*inner];
      } else {
        loop_of_block_[block] = loop;
      }
      const std::vector<std::size_t>& before = graph.blocks[block].predecessors;
      blocks.insert(blocks.end(), before.begin(), before.end());
    }
  }

  [[nodiscard]] bool is_in(std::size_t block, std::size_t loop) const {
    std::optional<std::size_t> around = loop_of_block_[block];
    while (around && *around != loop) around = loops[*around].parent;
    return around.has_value();
  }

  void note_test(std::size_t index) {
    const std::optional<std::size_t> own = loop_of_block_[index];
    if (!own) return;
    const FlowBlock& block = graph.blocks[index];
    const auto leaves = [&](std::size_t next) { return !is_in(next, *own); };
    if (std::none_of(block.successors.begin(), block.successors.end(), leaves)) return;
    Loop& loop = loops[*own];
    loop.is_short = block.tests_small_bound && (loop.tests.empty() || loop.is_short);
    loop.tests.push_back(block.last);
  }

  std::vector<std::optional<std::size_t>> loop_of_block_;
  std::vector<Visit> visits_;
  std::map<std::size_t, Repeats> repeats_;  // by the time at which the head was entered
  std::vector<std::size_t> heads_;
};

}  // namespace akin::detail::sampler
