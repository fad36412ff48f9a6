// Tells the handling of an error, which never gets back to the kernel, from other code that calls a
// function.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <exception>

#include <akin/backends/sampler/code_cache.hpp>
#include <akin/backends/sampler/x86_64/stand_ins.hpp>
#include <akin/collect/own_heap.hpp>

namespace akin::detail::sampler {

inline bool gives_up(Address function) {
  const auto is = [&](auto* known) { return reinterpret_cast<Address>(known) == function; };
  return is(&std::abort) || is(&std::exit) || is(&_exit) || is(&std::terminate) ||
         is(&abi::__cxa_allocate_exception) || is(&abi::__cxa_throw);
}

/// Whether all ways from `start` come to a function that ends the program or throws, or to one that
/// the host has never called. `depth` is the number of nested calls that it looks into.
inline bool is_dead_end(CodeCache& cache, Code* start, int depth = 3) {
  constexpr std::size_t reach = 96;
  own::Vector<Code*> ways{start};
  own::HashSet<const Code*> seen;
  while (!ways.empty()) {
    Code* code = ways.back();
    ways.pop_back();
    if (code == nullptr || code->kind == Kind::return_ || seen.size() > reach) return false;
    if (!seen.insert(code).second || gives_up(code->address) || is_lazy_binding(cache, code))
      continue;
    if (code->kind == Kind::call) {
      Code* callee = cache.destination_of(*code);
      if (callee == nullptr) return false;  // It may be the end of the scope.
      if (gives_up(callee->address) || (depth > 0 && is_dead_end(cache, callee, depth - 1)))
        continue;
    }
    if (code->kind == Kind::branch || code->kind == Kind::jump)
      ways.push_back(cache.destination_of(*code));
    if (code->kind != Kind::jump) ways.push_back(cache.after(*code));
  }
  return true;
}

}  // namespace akin::detail::sampler
