// Groups a function's loops into nests, and names them.
//
// A nest is a loop with all the loops inside it. A loop around several different loops, such as a
// time step around inlined kernels, is no nest: each of the loops inside it is.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <akin/detail/sampler/symbols/loop_tree.hpp>
#include <akin/detail/sampler/symbols/source_lines.hpp>

namespace akin::detail::sampler {

/// Where a loop is in the source. The copies that the compiler makes of a loop, such as a vector
/// loop and its remainder, have the same place. Without debug information, each has its own.
struct LoopPlace {
  std::string function;
  std::string file;
  std::size_t line = 0;
  Address address = 0;  // zero if the line is known

  friend bool operator<(const LoopPlace& a, const LoopPlace& b) {
    return std::tie(a.function, a.file, a.line, a.address) <
           std::tie(b.function, b.file, b.line, b.address);
  }
};

/// Returns the place of the loop's first test in the least deeply inlined function, since the
/// others belong to its body.
inline LoopPlace place_of_loop(const Loop& loop, const std::string& function, SourceLines& lines) {
  SourceLine first;
  for (const Address test : loop.tests) {
    const SourceLine next = lines.at(test);
    if (next.line != 0 &&
        (first.line == 0 || std::tie(next.depth, next.line) < std::tie(first.depth, first.line)))
      first = next;
  }
  return {first.inlined_function.empty() ? function : first.inlined_function, first.file,
          first.line, first.line == 0 ? loop.start : 0};
}

/// Returns for each loop the place of its nest, or nothing if it lies around several nests.
inline std::vector<std::optional<LoopPlace>> nests_of(const LoopTree& tree,
                                                      const std::string& function,
                                                      SourceLines& lines) {
  std::vector<std::optional<LoopPlace>> nests;
  for (const Loop& loop : tree.loops) {
    std::set<LoopPlace> inside;
    bool is_around_nests = false;
    for (const std::size_t child : loop.children) {
      is_around_nests = is_around_nests || !nests[child];
      // A short loop, as over an element's nodes, is part of the body of the loop around it.
      if (nests[child] && !tree.loops[child].is_short) inside.insert(*nests[child]);
    }
    is_around_nests = is_around_nests || inside.size() > 1;
    nests.push_back(is_around_nests ? std::nullopt
                                    : std::optional{place_of_loop(loop, function, lines)});
  }
  for (std::size_t i = nests.size(); i-- > 0;) {
    const std::optional<std::size_t> parent = tree.loops[i].parent;
    if (parent && nests[*parent]) nests[i] = nests[*parent];
  }
  return nests;
}

/// Numbers the nests of each source function from 1, in the order of the source. Unlike a line, the
/// number stays the same when other code is edited.
inline std::map<LoopPlace, std::string> names_of_nests(const std::set<LoopPlace>& places) {
  std::map<LoopPlace, std::string> names;
  std::map<std::string, std::size_t> counts;
  for (const LoopPlace& place : places)
    names[place] = fmt::format("{} loop {}", place.function, ++counts[place.function]);
  return names;
}

}  // namespace akin::detail::sampler
