// Follows the code forward from a sample, the way the thread most likely went.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/estimates/branch_history.hpp>
#include <akin/detail/sampler/features/branch_guess.hpp>
#include <akin/detail/sampler/x86_64/machine.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/scope.hpp>

namespace akin::detail::sampler {

struct Step {
  const Instruction* instruction;
  std::uint32_t site;  // the same for each pass of one instruction
  Value address;       // of its memory operand
  bool meets_subnormal = false;
  bool tests_steady_loop = false;  // whose runs are mostly of one length
};

/// The innermost counted loop at a sample. Without one, no turns are left.
struct RunningLoop {
  Address test = 0;
  std::int64_t turns_left = 0;
};

struct Trace {
  own::Vector<Step> steps;
  std::size_t sites = 0;
  /// Whether the steps are whole turns of a loop, so that the first one follows the last.
  bool is_cycle = false;
  Address stack_pointer = 0;
  /// What the instruction before the sample really accessed, if the registers still show it.
  Value last_address;
  RunningLoop loop;
};

class Walker {
 public:
  explicit Walker(CodeCache& cache) : cache_{cache} {}

  /// The trace is empty if the code is gone, and lasts until the next walk.
  const Trace& walk(pid_t reader, const Sample& sample) {
    trace_.steps.clear();
    trace_.sites = 0;
    trace_.stack_pointer = sample.rsp;
    trace_.loop = {};
    loop_test_ = {};
    has_loop_run_out_ = false;
    began_in_generated_code_ = cache_.map().is_generated(sample.ip);
    ++walks_;
    machine_.start(reader, snapshot_of(sample));
    Code* const start = cache_.start_at(reader, sample.ip);
    if (start != nullptr) ++start->hits;
    std::size_t turns = 0;
    std::size_t whole_turns_end = 0;
    for (Code* code = start; code != nullptr && !is_long_enough(turns);) {
      code = step(*code);
      if (code != start) continue;
      ++turns;
      whole_turns_end = trace_.steps.size();
    }
    trace_.is_cycle = turns > 0;
    if (turns > 1) trace_.steps.resize(whole_turns_end);
    if (turns == 1) trace_.is_cycle = close_single_turn(whole_turns_end);
    trace_.last_address = trace_.is_cycle ? address_just_used(reader, sample) : Value{};
    return trace_;
  }

 private:
  Value address_just_used(pid_t reader, const Sample& sample) {
    const Instruction& last = *trace_.steps.back().instruction;
    if ((last.outputs & last.memory.inputs()) != 0) return {};
    machine_.start(reader, snapshot_of(sample));
    return machine_.address_of(last.memory);
  }

  /// Strides need three turns to show, which a long loop body takes more steps to make.
  [[nodiscard]] bool is_long_enough(std::size_t turns) const {
    constexpr std::size_t usual_steps = 144;
    constexpr std::size_t most_steps = 768;
    const std::size_t steps = trace_.steps.size();
    const bool is_in_a_loop = turns >= 3 || 3 * trace_.sites <= steps;
    return steps >= (is_in_a_loop ? usual_steps : most_steps);
  }

  /// One turn shows no strides, so what follows it is kept if it is most of another.
  bool close_single_turn(std::size_t end) {
    if (trace_.steps.size() >= end + end / 2) return false;
    trace_.steps.resize(end);
    return true;
  }

  Code* step(Code& code) {
    if (code.last_walk != walks_) {
      code.last_walk = walks_;
      code.site = static_cast<std::uint32_t>(trace_.sites++);
    }
    const bool has_address = code.memory.happens() || code.operation == Operation::address;
    const Value address = has_address ? machine_.address_of(code.memory) : Value{};
    // A block move has samples of its own, in proportion to its time.
    if (code.kind == Kind::block_move && !trace_.steps.empty()) return nullptr;
    trace_.steps.push_back(
        {&code, code.site, address, code.flops > 0 && machine_.meets_subnormal(code, address)});
    switch (code.kind) {
      case Kind::boundary:
      case Kind::block_move:
        return nullptr;
      case Kind::branch:
        return follow_branch(code);
      case Kind::jump:
      case Kind::call:
      case Kind::return_:
        return enter(machine_.transfer(code));
      default:
        machine_.run(code, address);
        return cache_.after(code);
    }
  }

  /// A scope's edge ends the kernel, and with it the walk.
  Code* enter(Value destination) {
    if (!destination) return nullptr;
    const Hooks* hooks = current_hooks();
    const auto is = [&](auto* hook) { return reinterpret_cast<Address>(hook) == *destination; };
    if (hooks != nullptr && (is(hooks->begin) || is(hooks->end) || is(hooks->end_named))) {
      return nullptr;
    }
    Code* code = cache_.at(*destination);
    // Generated code has samples of its own, and only those come with a copy of it as it was.
    const bool is_unchecked =
        code != nullptr && !began_in_generated_code_ && cache_.map().is_generated(*destination);
    return is_unchecked ? nullptr : code;
  }

  Code* follow_branch(Code& branch) {
    const std::optional<bool> known = machine_.holds(branch.condition);
    const bool is_taken = known ? *known : guess_if_taken(cache_, branch, random_);
    note_loop(branch, is_taken);
    trace_.steps.back().tests_steady_loop = branch.steadiness > 0;
    return is_taken ? cache_.target_of(branch) : cache_.after(branch);
  }

  /// The first branch that goes back is taken for the test of the innermost loop.
  void note_loop(Code& branch, bool is_taken) {
    if (loop_test_.code == nullptr && is_taken && branch.left.constant <= branch.address)
      loop_test_.code = &branch;
    if (loop_test_.code != &branch) return;
    const bool starts_run =
        std::exchange(has_loop_run_out_, !is_taken && loop_test_.passes_left() == 1);
    loop_test_.add(machine_.flags ? machine_.flags->result : Value{}, is_taken,
                   machine_.registers[rsp]);
    if (starts_run) note_length(branch, loop_test_.pass(0).distance);
    if (trace_.loop.test == 0 && loop_test_.even_passes == 3)
      trace_.loop = {branch.address, loop_test_.passes_left()};
  }

  /// One walk seldom sees two whole runs of a loop, so lengths are compared from walk to walk.
  static void note_length(Code& test, std::int64_t length) {
    constexpr int memory = 3;
    const bool repeats = std::exchange(test.last_length, length) == length;
    test.steadiness = std::clamp(test.steadiness + (repeats ? 1 : -1), -memory, memory);
  }

  static constexpr std::size_t most_blocks = 24;

  CodeCache& cache_;
  Machine machine_{most_blocks};
  Trace trace_;
  BranchHistory loop_test_;
  bool has_loop_run_out_ = false;  // at the last pass of that test
  bool began_in_generated_code_ = false;
  Random random_;
  std::uint64_t walks_ = 0;
};

}  // namespace akin::detail::sampler
