// Decides which kernel a sample belongs to.
//
// Usually that is the innermost scope of the sampled thread or, for an OpenMP worker, of its
// leader. But a thread may also work for another thread's scope: as a task, in a pool or through
// `std::async`. No interface reports that, and a thread that runs in the background, such as a
// progress thread, must not be charged to a kernel. So the decision rests on `HelperEvidence`.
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

  Owner owner_of(Stream& stream, const RunningKernels& then, const Sample& sample,
                 bool in_runtime) {
    Ledger* const usual = then.own != nullptr ? then.own : then.team;
    if (then.own != nullptr) {
      if (then.own->place_on_fiber != 0 && stream.stack.holds(sample.rsp))
        // The thread is back on its own stack, so the fiber that opened the scope has yielded.
        then.own->is_interleaved = true;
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
  /// Code is compared in blocks of 32 bytes, since a loop's samples keep falling on the same few
  /// instructions.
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

  void note_shared_code(HelperEvidence& evidence, Address ip) const {
    ++evidence.all_samples;
    if (const auto runner = last_runners_.find(line_of(ip)); runner != last_runners_.end())
      ++evidence.samples_in_code_of[runner->second];
  }

  /// Returns the kernel whose OpenMP task a member of a team is running, if any. The thread that
  /// creates tasks runs some of them itself within its scope, which shows what their code is.
  Ledger* kernel_of_task(Stream& stream, const RunningKernels& then, Address ip) {
    if (stream.helps) {
      const bool is_task = is_inside_region(then.client) && works_for(stream, *then.client, ip);
      return is_task ? then.client : nullptr;
    }
    // The scopes of the team's other threads are not tracked yet, so the code alone has to decide.
    const auto inner = inner_kernels_.find(line_of(ip));
    if (inner == inner_kernels_.end()) return nullptr;
    stream.evidence.runs_tasks = true;
    return inner->second;
  }

  Ledger* kernel_of_helper(Stream& stream, const RunningKernels& then, Address ip) {
    if (then.client == nullptr) return nullptr;
    return works_for(stream, *then.client, ip) || stream.is_nested_worker() ? then.client : nullptr;
  }

  /// Whether the thread works for `kernel`. This judges by all the thread's samples during the
  /// kernel and not by this one alone, since any two threads may share code such as `memcpy`.
  bool works_for(Stream& stream, const Ledger& kernel, Address ip) {
    HelperEvidence& evidence = stream.evidence;
    HelperEvidence::Samples& seen = evidence.samples[kernel.name_hash()];
    ++seen.all;
    seen.in_same_code += static_cast<double>(own_code_.count(key_of(kernel, ip)));
    return evidence.shares_code_with(kernel.name_hash()) ||
           evidence.is_awaited_by(kernel.name_hash());
  }

  /// The blocks of code that each kernel has run on its own thread, by `key_of`.
  own::HashSet<std::size_t> own_code_;
  /// For each block of code, the kernel inside a parallel region that was last seen there.
  own::HashMap<Address, Ledger*> inner_kernels_;
  /// For each block of code, the thread that was last seen there within a scope.
  own::HashMap<Address, pid_t> last_runners_;
};

}  // namespace akin::detail::sampler
