// Recognises akin's own code for beginning and ending a scope. That code takes much of a very short
// kernel's time, but is not part of its work.
#pragma once

#include <cstddef>

#include <akin/detail/collect/hooks.hpp>
#include <akin/detail/sampler/attribution/code_search.hpp>
#include <akin/detail/sampler/stream.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/scope.hpp>

namespace akin::detail::sampler {

class ScopeCode {
 public:
  explicit ScopeCode(CodeCache& cache) : cache_{cache} {}

  /// Whether the instruction at `address` is such code. Must not be called during a walk, since the
  /// first call uses `CodeCache::start_at`.
  bool holds(pid_t reader, Address address) {
    const Hooks* hooks = current_hooks();
    if (addresses_.empty() && hooks != nullptr) {
      add_function(reader, reinterpret_cast<Address>(hooks->begin));
      add_function(reader, reinterpret_cast<Address>(hooks->end));
      add_function(reader, reinterpret_cast<Address>(hooks->end_named));
      add_function(reader, reinterpret_cast<Address>(&begin_slow_path));
      add_function(reader, reinterpret_cast<Address>(&end_slow_path<Ticket>));
      add_function(reader, reinterpret_cast<Address>(&Stream::mark_workers));
      add_function(reader, reinterpret_cast<Address>(&Stream::mark_helpers));
    }
    return addresses_.count(address) != 0;
  }

 private:
  void add_function(pid_t reader, Address entry) {
    constexpr std::size_t most_instructions = 512;
    addresses_.insert(entry);
    search_code(cache_, cache_.start_at(reader, entry), most_instructions,
                [&](const CachedInstruction& code) {
                  addresses_.insert(code.address);
                  return Search::go_on;
                });
  }

  CodeCache& cache_;
  own::HashSet<Address> addresses_;
};

}  // namespace akin::detail::sampler
