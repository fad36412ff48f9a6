// Tells the handling of an error, which never gets back to the kernel, from other code that calls a
// function.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <exception>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/sampler/x86_64/stand_ins.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

inline bool gives_up(Address function) {
  const auto is = [&](auto* known) { return reinterpret_cast<Address>(known) == function; };
  return is(&std::abort) || is(&std::exit) || is(&_exit) || is(&std::terminate) ||
         is(&abi::__cxa_allocate_exception) || is(&abi::__cxa_throw);
}

/// Finds the ways that come to a function that ends the program or throws, or to one that the host
/// has never called.
class DeadEnds {
 public:
  /// `judged` is the branch whose verdicts become provisional if an answer may change later.
  DeadEnds(CodeCache& cache, Code& judged) : cache_{cache}, judged_{judged} {}

  /// Whether all ways from `start` are dead ends. It looks `depth` calls deep, and so can't share
  /// the marks of `search_code`.
  bool is_one(Code* start, int depth = usual_depth) {
    constexpr std::size_t reach = 96;
    own::Vector<Code*> ways{start};
    own::HashSet<const Code*> seen;
    while (!ways.empty()) {
      Code* code = ways.back();
      ways.pop_back();
      if (code == nullptr || code->kind == Kind::return_ || seen.size() > reach) return false;
      if (!seen.insert(code).second || gives_up(code->address)) continue;
      if (code->kind == Kind::call) {
        // An unknown function may be the end of the scope.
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

  bool never_returns(Code& call, int depth = usual_depth + 1) {
    Code* callee = cache_.destination_of(call);
    return callee != nullptr && (gives_up(callee->address) || is_unbound(call) ||
                                 (depth > 0 && is_one(callee, depth - 1)));
  }

 private:
  static constexpr int usual_depth = 3;

  bool is_unbound(Code& jump) {
    if (jump.left.type != Operand::Type::memory ||
        !is_lazy_binding(cache_, cache_.destination_of(jump)))
      return false;
    cache_.rely_on_unbound(jump.memory.offset, judged_);
    return true;
  }

  CodeCache& cache_;
  Code& judged_;
};

}  // namespace akin::detail::sampler
