// A breadth-first search of a function's control flow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

enum class Search { go_on, stop, found };

/// Calls `visit` for the instructions that can follow `start`, taking both directions of each
/// branch and entering no call. Returns whether `visit` found what it is looking for.
template <class Visit>
bool search_code(CodeCache& cache, CachedInstruction* start, std::size_t most_instructions,
                 Visit visit) {
  own::Vector<CachedInstruction*> queue{start};
  const std::uint64_t search = cache.start_search();
  std::size_t seen = 0;
  for (std::size_t i = 0; i < queue.size() && seen < most_instructions; ++i) {
    CachedInstruction* code = queue[i];
    if (code == nullptr || std::exchange(code->last_search, search) == search) continue;
    ++seen;
    const Search next = visit(*code);
    if (next == Search::found) return true;
    if (next == Search::stop || code->kind == Kind::return_) continue;
    const bool may_jump = code->kind == Kind::branch || code->kind == Kind::jump;
    if (may_jump && code->left.type == Operand::Type::constant)
      queue.push_back(cache.target_of(*code));
    if (code->kind != Kind::jump) queue.push_back(cache.after(*code));
  }
  return false;
}

}  // namespace akin::detail::sampler
