// Follows the code forward from a sample, along the path that the thread most likely took.
//
// A walk runs the program's machine code in an `Emulator`, on a copy of a thread's registers and
// stack. A step is one instruction of a walk. The short walks here give the trace that features
// come from; `LongWalk` counts instructions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/estimates/branch_history.hpp>
#include <akin/detail/sampler/features/branch_guess.hpp>
#include <akin/detail/sampler/walk/spilled_pointers.hpp>
#include <akin/detail/sampler/x86_64/emulator.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/scope.hpp>

namespace akin::detail::sampler {

struct Step {
  const Instruction* instruction;
  std::uint32_t site;  // the same for each execution of one instruction
  Value address;       // the address of its memory operand, which may be invented
  bool meets_subnormal = false;
  /// Whether this is the test of a loop whose runs mostly have the same length.
  bool tests_steady_loop = false;
};

/// The innermost counted loop at a sample. If there is none, `iterations_left` is zero.
struct RunningLoop {
  Address test = 0;
  std::int64_t iterations_left = 0;
};

/// The instructions that one walk ran, in order.
struct Trace {
  own::Vector<Step> steps;
  std::size_t sites = 0;
  /// Whether the steps are whole iterations of a loop, so that the first step follows the last.
  bool is_cycle = false;
  Address stack_pointer = 0;
  /// The address that the instruction before the sample really accessed, if the registers still
  /// show it.
  Value last_address;
  RunningLoop loop;
};

class Walker {
 public:
  explicit Walker(CodeCache& cache) : cache_{cache} {}

  /// Returns the trace from a sample, which is valid until the next walk. It is empty if the code
  /// no longer exists.
  const Trace& walk(pid_t reader, const Sample& sample) {
    trace_.steps.clear();
    trace_.sites = 0;
    trace_.stack_pointer = sample.rsp;
    trace_.loop = {};
    loop_test_ = {};
    has_loop_run_out_ = false;
    began_in_generated_code_ = cache_.map().is_generated(sample.ip);
    ++walks_;
    emulator_.start(reader, snapshot_of(sample));
    spilled_.start();
    CachedInstruction* const start = cache_.start_at(reader, sample.ip);
    if (start != nullptr) ++start->hits;
    std::size_t iterations = 0;
    std::size_t whole_iterations_end = 0;
    for (CachedInstruction* code = start; code != nullptr && !is_long_enough(iterations);) {
      code = step(*code);
      if (code != start) continue;
      ++iterations;
      whole_iterations_end = trace_.steps.size();
    }
    trace_.is_cycle = iterations > 0;
    if (iterations > 1) trace_.steps.resize(whole_iterations_end);
    if (iterations == 1) trace_.is_cycle = close_single_iteration(whole_iterations_end);
    trace_.last_address = trace_.is_cycle ? address_just_used(reader, sample) : Value{};
    return trace_;
  }

 private:
  Value address_just_used(pid_t reader, const Sample& sample) {
    const Instruction& last = *trace_.steps.back().instruction;
    if ((last.outputs & last.memory.inputs()) != 0) return {};
    emulator_.start(reader, snapshot_of(sample));
    return emulator_.address_of(last.memory);
  }

  /// Strides show only after three iterations, so the walk may go on for longer in a long loop
  /// body.
  [[nodiscard]] bool is_long_enough(std::size_t iterations) const {
    constexpr std::size_t usual_steps = 144;
    constexpr std::size_t most_steps = 768;
    const std::size_t steps = trace_.steps.size();
    const bool is_in_a_loop = iterations >= 3 || 3 * trace_.sites <= steps;
    return steps >= (is_in_a_loop ? usual_steps : most_steps);
  }

  /// Cuts the trace to its one whole iteration, and returns whether it did. One iteration shows no
  /// strides, so the rest is kept if it is at least half of another.
  bool close_single_iteration(std::size_t end) {
    if (trace_.steps.size() >= end + end / 2) return false;
    trace_.steps.resize(end);
    return true;
  }

  CachedInstruction* step(CachedInstruction& code) {
    if (code.last_walk != walks_) {
      code.last_walk = walks_;
      code.site = static_cast<std::uint32_t>(trace_.sites++);
    }
    const bool has_address = code.memory.happens() || code.operation == Operation::address;
    const Value address = has_address ? emulator_.address_of(code.memory) : Value{};
    // The walk stops before a block move, which gets its own samples in proportion to its time.
    if (code.kind == Kind::block_move && !trace_.steps.empty()) return nullptr;
    const Value traced = address ? address : spilled_.address_of(code.memory, emulator_.registers);
    spilled_.note(code);
    trace_.steps.push_back(
        {&code, code.site, traced, code.flops > 0 && emulator_.meets_subnormal(code, address)});
    switch (code.kind) {
      case Kind::boundary:
      case Kind::block_move:
        return nullptr;
      case Kind::branch:
        return follow_branch(code);
      case Kind::jump:
      case Kind::call:
      case Kind::return_:
        return enter(emulator_.transfer(code));
      default:
        emulator_.run(code, address);
        return cache_.after(code);
    }
  }

  /// Continues at the destination of a jump, call or return. The walk ends at a scope's edge, where
  /// the kernel does.
  CachedInstruction* enter(Value destination) {
    if (!destination) return nullptr;
    const Hooks* hooks = current_hooks();
    const auto is = [&](auto* hook) { return reinterpret_cast<Address>(hook) == *destination; };
    if (hooks != nullptr && (is(hooks->begin) || is(hooks->end) || is(hooks->end_named))) {
      return nullptr;
    }
    CachedInstruction* code = cache_.at(*destination);
    // The walk doesn't enter generated code. Such code gets its own samples, and only those come
    // with a copy of the code as it was.
    const bool is_unchecked =
        code != nullptr && !began_in_generated_code_ && cache_.map().is_generated(*destination);
    return is_unchecked ? nullptr : code;
  }

  CachedInstruction* follow_branch(CachedInstruction& branch) {
    const std::optional<bool> known = emulator_.holds(branch.condition);
    const bool is_taken = known ? *known : guess_if_taken(cache_, branch, random_);
    note_loop(branch, is_taken);
    trace_.steps.back().tests_steady_loop = branch.steadiness > 0;
    return is_taken ? cache_.target_of(branch) : cache_.after(branch);
  }

  /// Tracks the innermost loop, whose test is assumed to be the first backward branch that is
  /// taken.
  void note_loop(CachedInstruction& branch, bool is_taken) {
    if (loop_test_.code == nullptr && is_taken && branch.left.constant <= branch.address)
      loop_test_.code = &branch;
    if (loop_test_.code != &branch) return;
    const bool starts_run = has_loop_run_out_;
    has_loop_run_out_ = !is_taken && loop_test_.executions_left() == 1;
    loop_test_.add(emulator_.flags ? emulator_.flags->result : Value{}, is_taken,
                   emulator_.registers[rsp]);
    if (starts_run) note_length(branch, loop_test_.execution(0).distance);
    if (trace_.loop.test == 0 && loop_test_.regular_executions == 3)
      trace_.loop = {branch.address, loop_test_.executions_left()};
  }

  /// Notes the length of a loop's run. One walk seldom sees two whole runs, so lengths are compared
  /// from walk to walk.
  static void note_length(CachedInstruction& test, std::int64_t length) {
    constexpr int memory = 3;
    const bool repeats = std::exchange(test.last_length, length) == length;
    test.steadiness = std::clamp(test.steadiness + (repeats ? 1 : -1), -memory, memory);
  }

  static constexpr std::size_t most_blocks = 24;

  CodeCache& cache_;
  Emulator emulator_{most_blocks};
  SpilledPointers spilled_;
  Trace trace_;
  BranchHistory loop_test_;
  bool has_loop_run_out_ = false;  // whether the last execution of that test ended the loop
  bool began_in_generated_code_ = false;
  Random random_;
  std::uint64_t walks_ = 0;
};

}  // namespace akin::detail::sampler
