// Recognises error handling, which never returns to the kernel, among the code that calls
// functions.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <exception>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/sampler/x86_64/system_models.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

inline bool exits_or_throws(Address function) {
  const auto is = [&](auto* known) { return reinterpret_cast<Address>(known) == function; };
  return is(&std::abort) || is(&std::exit) || is(&_exit) || is(&std::terminate) ||
         is(&abi::__cxa_allocate_exception) || is(&abi::__cxa_throw);
}

/// An error path leads to a function that ends the program or throws, or to a library function that
/// the program has never called.
class ErrorPaths {
 public:
  /// The facts about the branch `judged` are marked as provisional if an answer may change later.
  ErrorPaths(CodeCache& cache, CachedInstruction& judged) : cache_{cache}, judged_{judged} {}

  /// Whether all paths from `start` are error paths. The search goes `depth` calls deep, and so
  /// can't share the visited marks of `search_code`.
  bool is_error_path(CachedInstruction* start, int depth = usual_depth) {
    constexpr std::size_t reach = 96;
    own::Vector<CachedInstruction*> ways{start};
    own::HashSet<const CachedInstruction*> seen;
    while (!ways.empty()) {
      CachedInstruction* code = ways.back();
      ways.pop_back();
      if (code == nullptr || code->kind == Kind::return_ || seen.size() > reach) return false;
      if (!seen.insert(code).second || exits_or_throws(cache_.own_copy_of(code->address))) continue;
      if (code->kind == Kind::call) {
        // An unknown function may be the one that ends the scope.
        if (cache_.destination_of(*code) == nullptr) return false;
        if (never_returns(*code, depth)) continue;
      }
      if (code->kind == Kind::jump && is_unbound(*code)) continue;
      if (code->kind == Kind::branch || code->kind == Kind::jump)
        ways.push_back(cache_.destination_of(*code));
      if (code->kind != Kind::jump) ways.push_back(cache_.after(*code));
    }
    return true;
  }

  bool never_returns(CachedInstruction& call, int depth = usual_depth + 1) {
    CachedInstruction* callee = cache_.destination_of(call);
    return callee != nullptr &&
           (exits_or_throws(cache_.own_copy_of(callee->address)) || is_unbound(call) ||
            (depth > 0 && is_error_path(callee, depth - 1)));
  }

 private:
  static constexpr int usual_depth = 3;

  /// Whether a jump or call goes to a library function that the dynamic linker has yet to bind.
  bool is_unbound(CachedInstruction& jump) {
    if (jump.left.type != Operand::Type::memory ||
        !is_lazy_binding(cache_, cache_.destination_of(jump)))
      return false;
    cache_.rely_on_unbound(jump.memory.offset, judged_);
    return true;
  }

  CodeCache& cache_;
  CachedInstruction& judged_;
};

}  // namespace akin::detail::sampler
