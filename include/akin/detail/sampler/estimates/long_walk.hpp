// Counts the instructions that a thread runs from a known state. A long walk emulates the code on a
// copy of that state, and skips most iterations of its loops.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/loop_skipper.hpp>
#include <akin/detail/sampler/features/branch_guess.hpp>
#include <akin/detail/sampler/features/strides.hpp>
#include <akin/detail/sampler/x86_64/openmp_calls.hpp>
#include <akin/detail/sampler/x86_64/string_calls.hpp>
#include <akin/detail/sampler/x86_64/system_models.hpp>
#include <akin/detail/system/own_heap.hpp>
#include <akin/scope.hpp>

namespace akin::detail::sampler {

class LongWalk {
 public:
  enum class Status { walking, at_end, lost };

  struct Options {
    std::optional<TeamPlace> team;
    /// Picks the thread to follow in a team that the call starts, as a fraction from 0 up to 1.
    double which_thread = 0;
    bool counts_inner_scopes = false;
    /// Whether the walk starts at a sample and not at a call. It then records loop positions.
    bool is_from_sample = false;
    SurveySize survey_size = SurveySize::usual;
    bool fakes_allocator = false;
    /// Walks with the same seed try the same iterations.
    std::optional<std::uint64_t> seed;
    /// If this is set, the walk ends once it has crossed the loop whose test is at this address.
    Address last_loop = 0;
    /// If this is set, the walk ends there.
    std::optional<LoopGoal> goal;
    /// In an unmodified program, the kernel whose work counts. The walk starts in it.
    KernelNumber kernel = 0;
  };

  /// Walks that run side by side need different numbers, which index
  /// `CachedInstruction::last_step`.
  LongWalk(CodeCache& cache, std::size_t number)
      : cache_{cache}, number_{number}, loops_{cache, state_, number} {}

  void start(pid_t reader, const ThreadSnapshot& snapshot, const Options& options) {
    state_.emulator.start(reader, snapshot);
    state_.work = {};
    state_.stores.clear();
    if (options.seed) state_.random = Random{*options.seed};
    stack_ = {snapshot.stack.address, snapshot.stack.address + snapshot.stack.size};
    loops_.start(options.is_from_sample ? Value{stack_.end} : Value{}, options.survey_size,
                 options.goal);
    allocator_.start();
    openmp_.start(options.team, options.which_thread);
    options_ = options;
    first_step_ = state_.step + 1;
    last_test_ = nullptr;
    last_iteration_ = 0;
    is_leaving_akin_ = !options.is_from_sample;
    is_provisional_ = false;
    open_scopes_ = 0;
    kernel_ = options.kernel;
    guesses_in_a_row_ = 0;
    code_ = cache_.at(snapshot.ip);
    status_ = code_ != nullptr ? Status::walking : Status::lost;
  }

  Status run(std::uint64_t steps) {
    for (const std::uint64_t end = state_.step + steps;
         status_ == Status::walking && state_.step < end;) {
      last_address_ = code_->address;
      code_ = step(*code_);
      if (code_ == nullptr && status_ == Status::walking) status_ = Status::lost;
    }
    if (state_.emulator.memory.is_full()) status_ = Status::lost;
    return status_;
  }

  [[nodiscard]] const WorkDone& work() const { return state_.work; }
  [[nodiscard]] std::uint64_t steps() const { return state_.step + 1 - first_step_; }
  [[nodiscard]] Address last_address() const { return last_address_; }
  [[nodiscard]] const own::Vector<LoopPosition>& loop_positions() const {
    return loops_.loop_positions();
  }
  [[nodiscard]] bool has_reached_goal() const { return loops_.has_reached_goal(); }
  [[nodiscard]] std::uint64_t largest_team() const { return openmp_.largest_team(); }
  /// Whether the walk has relied on a provisional fact about a branch.
  [[nodiscard]] bool is_provisional() const { return is_provisional_; }
  [[nodiscard]] bool has_run(const CachedInstruction& code) const {
    return code.last_step[number_] >= first_step_;
  }
  [[nodiscard]] bool has_run_after_start(const CachedInstruction& code) const {
    return code.last_step[number_] > first_step_;
  }
  [[nodiscard]] bool has_ever_run(const CachedInstruction& code) const {
    return code.last_step[number_] != 0;
  }

 private:
  /// Whether the current instruction is this kernel's work, and not that of an inner scope or
  /// of another function.
  [[nodiscard]] bool work_counts() const {
    return (open_scopes_ == 0 || options_.counts_inner_scopes) && kernel_ == options_.kernel;
  }

  CachedInstruction* step(CachedInstruction& code) {
    Emulator& emulator = state_.emulator;
    const std::uint64_t last_execution = std::exchange(code.last_step[number_], ++state_.step);
    const bool is_new = last_execution < first_step_;
    if (!is_new) last_iteration_ = code.kind == Kind::branch ? last_execution : 0;
    if ((code.outputs & only(flags_register)) != 0) last_test_ = &code;
    const bool has_address = code.memory.happens() || code.operation == Operation::address;
    const Value address = has_address ? emulator.address_of(code.memory) : Value{};
    if (const KernelNumber kernel = cache_.kernel_of(code)) kernel_ = kernel;
    if (work_counts()) {
      count(code, address);
    } else {
      ++state_.work.elsewhere;
    }
    // The walk of a call starts inside akin, which only pops and returns on its way out.
    constexpr double longest_epilogue = 32;
    if (state_.work.instructions > longest_epilogue) is_leaving_akin_ = false;
    switch (code.kind) {
      case Kind::branch:
        return follow_branch(code, is_new);
      case Kind::jump:
        if (code.left.type == Operand::Type::constant) return cache_.target_of(code);
        return enter(emulator.transfer(code));
      case Kind::call:
        is_leaving_akin_ = false;
        return enter(emulator.transfer(code));
      case Kind::return_:
        if (lacks_return_address()) return nullptr;
        if (is_leaving_akin_) state_.work = {};
        return enter(emulator.transfer(code));
      case Kind::pause:
        // The code is waiting for another thread, which a walk can't follow.
        return nullptr;
      case Kind::boundary:
        return cross_boundary(code);
      case Kind::block_move:
        return move_block(code);
      default:
        emulator.run(code, address);
    }
    if (code.memory.stores && address && !code.uses_vectors() && code.memory.bytes <= 8) {
      state_.stores.add(
          {*address, code.memory.bytes, emulator.memory.load(*address, code.memory.bytes)});
    }
    return cache_.after(code);
  }

  /// Whether the return address lies beyond the copy of the stack, as it may with large frames. On
  /// the live stack a later call has overwritten it, such as the one that ends the scope.
  [[nodiscard]] bool lacks_return_address() const {
    return !options_.is_from_sample && state_.emulator.registers[rsp].or_zero() >= stack_.end;
  }

  /// Adds an instruction to the work. Only accesses to arrays count as bytes, not those to
  /// variables.
  void count(CachedInstruction& code, Value address) {
    WorkDone& work = state_.work;
    const double threads = openmp_.threads();
    work.instructions += threads;
    work.flops += threads * code.flops;
    const MemoryAccess& access = code.memory;
    if (!access.happens() || code.kind == Kind::block_move) return;
    constexpr Address nearby_frames = 16'384;
    const bool is_plain = access.index == no_register;
    const bool stays = address && std::exchange(code.last_address, *address) == *address;
    const bool is_local = address && is_plain && gap(*address, stack_.begin) < nearby_frames;
    if (stays || is_local || (is_plain && access.base == no_register)) return;
    const bool is_gather = (only(access.index) >> first_vector_register) != 0;
    const int bytes = is_gather ? 8 * code.words : access.bytes;
    work.bytes += threads * (access.loads && access.stores ? 2 * bytes : bytes);
  }

  CachedInstruction* follow_branch(CachedInstruction& branch, bool is_new) {
    Emulator& emulator = state_.emulator;
    const std::optional<bool> known = emulator.holds(branch.condition);
    if (!options_.is_from_sample && ends_loop_by_chance(branch, is_new, known.has_value()))
      return nullptr;
    const std::optional<bool> decided = known ? known : guess(branch);
    if (!decided) return nullptr;
    // The walk is lost if it takes an error path. That path may really be a loop's normal exit,
    // which the program has yet to reach.
    if (!options_.is_from_sample && decided == branch.facts.is_error_if_taken) return nullptr;
    if (known) guesses_in_a_row_ = 0;
    bool is_taken = *decided;
    if (!loops_.note_branch(branch, is_taken, work_counts())) return nullptr;
    if (loops_.has_reached_goal()) {
      status_ = Status::at_end;
      return nullptr;
    }
    is_provisional_ = is_provisional_ || branch.facts.are_provisional;
    if (branch.address == options_.last_loop && loops_.has_just_crossed_loop()) {
      status_ = Status::at_end;
      return nullptr;
    }
    is_taken = emulator.holds(branch.condition).value_or(is_taken);
    return is_taken ? cache_.target_of(branch) : cache_.after(branch);
  }

  /// Whether the branch may end a loop on a value that is unknown, or that lacks the skipped
  /// iterations of an inner loop. A solver's residual is such a value, and so is a "changed" flag.
  bool ends_loop_by_chance(CachedInstruction& branch, bool is_new, bool is_known) {
    const bool tests_a_result =
        last_test_ != nullptr && (last_test_->uses_vectors() || last_test_->left.bytes == 1 ||
                                  last_test_->operation == Operation::and_);
    constexpr std::uint64_t few_steps = 4;
    if (is_known && state_.step - last_openmp_call_ <= few_steps)
      return false;  // the branch tests whether OpenMP's runtime has more work
    if (is_known && (!tests_a_result || state_.last_skip < first_step_)) return false;
    if (!is_new) return !is_known && branch.facts.leaves_a_loop == true;
    if (branch.facts.leaves_a_loop == false) return false;
    const std::uint64_t iteration_start =
        start_of_loop_left_by(cache_, branch, {number_, first_step_}, last_iteration_);
    branch.facts.leaves_a_loop = iteration_start != 0;
    return iteration_start != 0 && (!is_known || state_.last_skip >= iteration_start);
  }

  /// Guesses the direction of a branch on an unknown value. A loop in which no branch is known
  /// could have any length. A walk from a sample meets such loops because it lacks the vector
  /// registers, and leaves them at random. Any other walk is lost there, and this returns nothing.
  std::optional<bool> guess(CachedInstruction& branch) {
    if (work_counts()) state_.work.guesses += openmp_.threads();
    // Brent's cycle detection compares each guessed branch with the one at the last power of two.
    is_in_cycle_ = guesses_in_a_row_ > 0 && (is_in_cycle_ || &branch == marked_guess_);
    ++guesses_in_a_row_;
    if ((guesses_in_a_row_ & (guesses_in_a_row_ - 1)) == 0) marked_guess_ = &branch;
    if (!is_in_cycle_) return guess_if_taken(cache_, branch, state_.random);
    if (!options_.is_from_sample) return std::nullopt;
    constexpr double guesses_for_a_length = 20;
    state_.work.guesses += guesses_for_a_length;
    return state_.random.below(2) == 0;
  }

  CachedInstruction* cross_boundary(CachedInstruction& code) {
    if (code.operation == Operation::system_call) {
      run_system_call(state_.emulator);
    } else if ((code.outputs & only(rax)) != 0) {
      // The instruction reads the clock, or asks for the CPU's model.
      state_.emulator.forget_outputs(code, {});
    } else {
      return nullptr;
    }
    return cache_.after(code);
  }

  CachedInstruction* move_block(CachedInstruction& code) {
    const Value bytes = run_block_move(state_.emulator, code);
    if (bytes && work_counts())
      state_.work.bytes += openmp_.threads() * static_cast<double>(*bytes);
    return bytes ? cache_.after(code) : nullptr;
  }

  /// Continues at the destination of a jump, call or return, or runs a model of the function there.
  CachedInstruction* enter(Value destination) {
    Emulator& emulator = state_.emulator;
    if (!destination) return nullptr;
    const Address function = cache_.own_copy_of(*destination);
    if (exits_or_throws(function)) return nullptr;
    openmp_.note_stack(emulator.registers[rsp]);
    const Hooks* hooks = current_hooks();
    const auto is = [&](auto* hook) { return reinterpret_cast<Address>(hook) == function; };
    if (hooks != nullptr && is(hooks->begin)) {
      ++open_scopes_;
      emulator.registers[rax] = 1;  // any ticket other than zero
      return enter(emulator.pop());
    }
    if (hooks != nullptr && (is(hooks->end) || is(hooks->end_named))) return end_scope();
    if (const auto call = openmp_.find(function)) {
      last_openmp_call_ = state_.step;
      return enter(openmp_.run(*call, emulator));
    }
    if (run_clock_call(emulator, function)) return enter(emulator.pop());
    if (allocator_.run(emulator, function, options_.fakes_allocator))
      return return_from_model(AllocatorModel::instructions_per_call);
    if (StringCalls::run(emulator, function))
      return return_from_model(StringCalls::instructions_per_call);
    CachedInstruction* code = cache_.at(*destination);
    if (!is_lazy_binding(cache_, code)) return code;
    // The program has never called this function, so it is skipped. If it matters later, its
    // samples will show that.
    emulator.registers[rax] = {};
    return enter(emulator.pop());
  }

  CachedInstruction* return_from_model(double instructions) {
    if (work_counts()) state_.work.instructions += openmp_.threads() * instructions;
    return enter(state_.emulator.pop());
  }

  CachedInstruction* end_scope() {
    if (open_scopes_ > 0) {
      --open_scopes_;
      return enter(state_.emulator.pop());
    }
    if (loops_.finish()) status_ = Status::at_end;
    return nullptr;
  }

  static constexpr std::size_t most_blocks = 4096;  // 4 MB

  CodeCache& cache_;
  std::size_t number_;
  WalkState state_{most_blocks};
  LoopSkipper loops_;
  OpenMpModel openmp_;
  AllocatorModel allocator_;
  CachedInstruction* code_ = nullptr;
  Address last_address_ = 0;  // the address of the last instruction that was run
  Status status_ = Status::lost;
  Span stack_;  // the part of the stack that was copied
  Options options_;
  bool is_leaving_akin_ = false;
  bool is_provisional_ = false;
  std::uint64_t first_step_ = 0;
  std::uint64_t last_openmp_call_ = 0;
  /// If the walk entered new code at a branch that it had run before, the step of that earlier
  /// execution. Otherwise zero.
  std::uint64_t last_iteration_ = 0;
  const CachedInstruction* last_test_ = nullptr;  // the last instruction that set the flags
  std::size_t open_scopes_ = 0;
  KernelNumber kernel_ = 0;  // the one that the walk is in
  std::uint64_t guesses_in_a_row_ = 0;
  const CachedInstruction* marked_guess_ = nullptr;
  bool is_in_cycle_ = false;
};

}  // namespace akin::detail::sampler
