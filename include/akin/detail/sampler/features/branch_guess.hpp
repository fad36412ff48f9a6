// Guesses the direction of a branch on a value that a walk doesn't know.
#pragma once

#include <cstdint>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::sampler {

/// The samples in the straight-line code at one address, and whether that code ends in a call.
struct BasicBlock {
  BasicBlock(CodeCache& cache, CachedInstruction* code) {
    constexpr int longest_block = 16;
    for (int i = 0; i < longest_block && code != nullptr; ++i, code = cache.after(*code)) {
      hits += code->hits;
      calls = code->kind == Kind::call;
      if (code->kind >= Kind::branch && code->kind <= Kind::return_) break;
    }
  }

  std::uint64_t hits = 0;
  bool calls = false;
};

/// Returns whether the branch is guessed to be taken. The guess goes where samples have been seen,
/// and otherwise away from a call, which keeps walks out of error paths.
inline bool guess_if_taken(CodeCache& cache, CachedInstruction& branch, Random& random) {
  const BasicBlock there{cache, cache.target_of(branch)};
  const BasicBlock here{cache, cache.after(branch)};
  if (there.hits + here.hits > 0) return random.below(there.hits + here.hits) < there.hits;
  if (there.calls != here.calls) return here.calls;
  return branch.left.constant < branch.address;
}

}  // namespace akin::detail::sampler
