// Finds the call that a sample's function was entered by, without unwind tables.
//
// The first return address on the stack may be a stale one, which an earlier call has left in a
// slot that the function doesn't write. It would stay there for a whole loop. So each candidate is
// judged by the function that it calls.
#pragma once

#include <cstddef>
#include <optional>

#include <akin/detail/sampler/attribution/code_map.hpp>
#include <akin/detail/sampler/x86_64/call_target.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class CallerFinder {
 public:
  /// Returns the call's last byte, or no place. `code` is the place of the sample.
  CodePlace caller_of(pid_t reader, const Sample& sample, CodePlace code, CodeMap& map) {
    constexpr std::size_t samples_between_clearings = 256;
    // Libraries come and go, and a stub's target changes at its first call.
    if (++samples_ % samples_between_clearings == 0) calls_.clear();
    if (code.file == nullptr) return {};
    const Address found = return_address(reader, sample, code, map);
    return found != 0 ? map.place_of(found - 1) : CodePlace{};
  }

 private:
  struct Call {
    Address target;  // zero if it is unknown
    const CodeFile* file;
  };

  /// In a runtime library, the first call into that library is taken. Elsewhere it is the first
  /// call of a function that starts shortly before the sample. Failing those, as after a call
  /// through a pointer, it is the first call of all.
  Address return_address(pid_t reader, const Sample& sample, CodePlace code, CodeMap& map) {
    constexpr Address most_bytes_of_callee = 2048;
    constexpr int most_candidates = 6;
    const bool is_in_runtime = !map.is_of_caller(sample.ip);
    Address first = 0;
    Address last_before_sample = 0;
    int candidates = 0;
    for (Address at = sample.rsp; candidates < most_candidates; at += sizeof(Address)) {
      const std::optional<Address> word = sample.stack_word(at);
      if (!word) break;
      const Call* call = map.is_of_caller(*word) ? call_before(reader, *word, map) : nullptr;
      if (call == nullptr) continue;
      // If a function between the target and the sample has made a call, the sample lies beyond the
      // target's end.
      const bool fits = is_in_runtime ? call->file == code.file
                                      : sample.ip - call->target < most_bytes_of_callee &&
                                            last_before_sample < call->target;
      if (fits) return *word;
      if (candidates++ == 0) first = *word;
      if (*word <= sample.ip && *word > last_before_sample) last_before_sample = *word;
    }
    return first;
  }

  const Call* call_before(pid_t reader, Address address, CodeMap& map) {
    const auto [entry, is_new] = calls_.try_emplace(address);
    if (is_new) {
      if (const std::optional<Address> target = target_of_call_before(reader, address))
        entry->second = Call{*target, map.place_of(*target).file};
    }
    return entry->second ? &*entry->second : nullptr;
  }

  own::HashMap<Address, std::optional<Call>> calls_;  // by the address that follows them
  std::size_t samples_ = 0;
};

}  // namespace akin::detail::sampler
