// Says whose a sample is.
//
// It is that of the thread's innermost scope, or for an OpenMP worker its leader's. But a thread
// may also work for another's scope, its patron's: as a task, in a pool, or through `std::async`.
// No interface tells, and a progress thread must not be charged, so that takes evidence.
#pragma once

#include <cstddef>

#include <akin/detail/sampler/stream.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class Attribution {
 public:
  struct Owner {
    Ledger* kernel;
    bool is_of_helper;
  };

  Owner owner_of(Stream& stream, const Surroundings& then, const Sample& sample, bool in_runtime) {
    Ledger* const usual = then.own != nullptr ? then.own : then.team;
    if (then.own != nullptr) {
      if (then.own->place_on_fiber != 0 && stream.stack.holds(sample.rsp))
        then.own->is_interleaved = true;  // its fiber has yielded
      if (!in_runtime) note_own_code(stream, *then.own, sample.ip);
      if (is_inside_region(then.own) || !stream.is_in_team()) return {usual, false};
    }
    if (in_runtime) return {usual, false};
    if (then.own == nullptr) note_shared_code(stream.evidence, sample.ip);
    Ledger* const helped = stream.is_in_team() ? kernel_of_task(stream, then, sample.ip)
                                               : kernel_of_helper(stream, then, sample.ip);
    if (helped == nullptr) return {usual, false};
    stream.evidence.has_helped = true;
    return {helped, true};
  }

 private:
  /// Samples keep falling on the same few instructions of a loop.
  static Address line_of(Address ip) { return ip / 32; }

  static std::size_t key_of(const Ledger& kernel, Address ip) {
    return kernel.name_hash() ^ line_of(ip);
  }

  void note_own_code(const Stream& stream, Ledger& kernel, Address ip) {
    constexpr std::size_t most_lines = 100'000;
    if (own_code_.size() > most_lines) own_code_.clear();
    last_runners_[line_of(ip)] = stream.thread;
    own_code_.insert(key_of(kernel, ip));
    if (is_inside_region(&kernel)) inner_kernels_[line_of(ip)] = &kernel;
  }

  void note_shared_code(Evidence& evidence, Address ip) const {
    ++evidence.all_samples;
    if (const auto runner = last_runners_.find(line_of(ip)); runner != last_runners_.end())
      ++evidence.samples_in_code_of[runner->second];
  }

  /// The thread that makes tasks runs some of them itself, within its scope.
  Ledger* kernel_of_task(Stream& stream, const Surroundings& then, Address ip) {
    if (stream.helps) {
      const bool is_task = is_inside_region(then.patron) && works_for(stream, *then.patron, ip);
      return is_task ? then.patron : nullptr;
    }
    // Nobody yet notes which scope is open on the other threads, so the code alone has to tell.
    const auto inner = inner_kernels_.find(line_of(ip));
    if (inner == inner_kernels_.end()) return nullptr;
    stream.evidence.runs_tasks = true;
    return inner->second;
  }

  Ledger* kernel_of_helper(Stream& stream, const Surroundings& then, Address ip) {
    if (then.patron == nullptr) return nullptr;
    return works_for(stream, *then.patron, ip) || stream.is_nested_worker() ? then.patron : nullptr;
  }

  /// It goes by all the thread's samples during the kernel, since any two threads may share
  /// `memcpy`.
  bool works_for(Stream& stream, const Ledger& kernel, Address ip) {
    Evidence& evidence = stream.evidence;
    Evidence::Samples& seen = evidence.samples[kernel.name_hash()];
    ++seen.all;
    seen.in_same_code += static_cast<double>(own_code_.count(key_of(kernel, ip)));
    return evidence.shares_code_with(kernel.name_hash()) ||
           evidence.is_awaited_by(kernel.name_hash());
  }

  own::HashSet<std::size_t> own_code_;
  own::HashMap<Address, Ledger*> inner_kernels_;  // the latest that was seen at a line of code
  own::HashMap<Address, pid_t> last_runners_;     // likewise, of the threads with scopes
};

}  // namespace akin::detail::sampler
