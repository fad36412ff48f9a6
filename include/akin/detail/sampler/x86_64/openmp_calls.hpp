// Models OpenMP's runtime in a walk. The walk runs a parallel region as one of its threads, which
// represents them all. A loop that the runtime shares out is run whole, and counts once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/x86_64/emulator.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

enum class OpenMpCall : std::uint8_t {
  nothing,
  yes,
  single,
  end_of_sharing,
  llvm_team_size,
  thread_number,
  team_size,
  gnu_parallel,
  gnu_parallel_loop,
  gnu_first_chunk,
  gnu_next_chunk,
  gnu_first_unsigned_chunk,
  llvm_parallel,
  llvm_static_4,
  llvm_static_8,
  llvm_dynamic,
  llvm_next_chunk_4,
  llvm_next_chunk_8,
};

// The entry points of libgomp and of LLVM's runtime that loops use.
// clang-format off
#define AKIN_DETAIL_OPENMP_CALLS(X) \
  X(GOMP_barrier, end_of_sharing) \
  X(GOMP_loop_end, nothing) \
  X(GOMP_loop_end_nowait, nothing) \
  X(GOMP_atomic_start, nothing) \
  X(GOMP_atomic_end, nothing) \
  X(GOMP_critical_start, nothing) \
  X(GOMP_critical_end, nothing) \
  X(__kmpc_barrier, nothing) \
  X(__kmpc_for_static_fini, end_of_sharing) \
  X(__kmpc_end_reduce, nothing) \
  X(__kmpc_end_reduce_nowait, nothing) \
  X(__kmpc_global_thread_num, nothing) \
  X(__kmpc_push_num_threads, llvm_team_size) \
  X(__kmpc_critical, nothing) \
  X(__kmpc_end_critical, nothing) \
  X(__kmpc_end_single, end_of_sharing) \
  X(__kmpc_end_master, end_of_sharing) \
  X(__kmpc_dispatch_deinit, nothing) \
  X(GOMP_single_start, single) \
  X(__kmpc_reduce, yes) \
  X(__kmpc_reduce_nowait, yes) \
  X(__kmpc_single, single) \
  X(__kmpc_master, single) \
  X(omp_get_thread_num, thread_number) \
  X(omp_get_num_threads, team_size) \
  X(GOMP_parallel, gnu_parallel) \
  X(GOMP_parallel_loop_nonmonotonic_dynamic, gnu_parallel_loop) \
  X(GOMP_parallel_loop_nonmonotonic_guided, gnu_parallel_loop) \
  X(GOMP_loop_nonmonotonic_dynamic_start, gnu_first_chunk) \
  X(GOMP_loop_nonmonotonic_guided_start, gnu_first_chunk) \
  X(GOMP_loop_nonmonotonic_dynamic_next, gnu_next_chunk) \
  X(GOMP_loop_nonmonotonic_guided_next, gnu_next_chunk) \
  X(GOMP_loop_ull_nonmonotonic_dynamic_start, gnu_first_unsigned_chunk) \
  X(GOMP_loop_ull_nonmonotonic_guided_start, gnu_first_unsigned_chunk) \
  X(GOMP_loop_ull_nonmonotonic_dynamic_next, gnu_next_chunk) \
  X(GOMP_loop_ull_nonmonotonic_guided_next, gnu_next_chunk) \
  X(__kmpc_fork_call, llvm_parallel) \
  X(__kmpc_for_static_init_4, llvm_static_4) \
  X(__kmpc_for_static_init_4u, llvm_static_4) \
  X(__kmpc_for_static_init_8, llvm_static_8) \
  X(__kmpc_for_static_init_8u, llvm_static_8) \
  X(__kmpc_dispatch_init_4, llvm_dynamic) \
  X(__kmpc_dispatch_init_4u, llvm_dynamic) \
  X(__kmpc_dispatch_init_8, llvm_dynamic) \
  X(__kmpc_dispatch_init_8u, llvm_dynamic) \
  X(__kmpc_dispatch_next_4, llvm_next_chunk_4) \
  X(__kmpc_dispatch_next_4u, llvm_next_chunk_4) \
  X(__kmpc_dispatch_next_8, llvm_next_chunk_8) \
  X(__kmpc_dispatch_next_8u, llvm_next_chunk_8)
// clang-format on

// A weak reference is null where the program lacks the function.
#define AKIN_DETAIL_DECLARE(name, call) static void weak##name() __attribute__((weakref(#name)));
AKIN_DETAIL_OPENMP_CALLS(AKIN_DETAIL_DECLARE)  // NOLINT(*-reserved-identifier, *-identifier-naming)
#undef AKIN_DETAIL_DECLARE

inline own::HashMap<Address, OpenMpCall> openmp_entry_points() {
#define AKIN_DETAIL_LIST(name, call) {reinterpret_cast<Address>(&weak##name), OpenMpCall::call},
  return {AKIN_DETAIL_OPENMP_CALLS(AKIN_DETAIL_LIST)};
#undef AKIN_DETAIL_LIST
}
#undef AKIN_DETAIL_OPENMP_CALLS

/// A thread's place in the parallel region in which a walk starts.
struct TeamPlace {
  std::uint64_t number = 0;
  std::uint64_t size = 1;
  std::uint64_t size_of_new_teams = 1;
};

class OpenMpModel {
 public:
  /// Starts a new walk. Without a `place`, the walk counts one thread's work, and is lost at any
  /// call whose result depends on the team. `which_thread`, from 0 up to 1, picks the thread of a
  /// new team that the walk follows.
  void start(std::optional<TeamPlace> place, double which_thread) {
    place_ = place;
    which_thread_ = which_thread;
    chunk_.reset();
    region_frame_ = {};
    requested_size_ = 0;
    is_sharing_ = false;
    largest_team_ = 1;
  }

  /// Returns the number of threads that run the walk's current instruction.
  [[nodiscard]] double threads() const {
    return region_frame_ && !is_sharing_ ? static_cast<double>(place_->size) : 1;
  }

  [[nodiscard]] std::uint64_t largest_team() const { return largest_team_; }

  /// Ends the region once its body's stack frame is gone. Called after each call or return.
  void note_stack(Value stack_pointer) {
    if (!region_frame_ || stack_pointer.or_zero() <= *region_frame_) return;
    region_frame_ = {};
    place_->number = 0;
    place_->size = 1;
  }

  [[nodiscard]] std::optional<OpenMpCall> find(Address function) const {
    const auto found = entry_points_.find(function);
    return function != 0 && found != entry_points_.end() ? std::optional{found->second}
                                                         : std::nullopt;
  }

  /// Does what the runtime's function would, with the emulator at its entry. Returns the address at
  /// which the walk goes on.
  Value run(OpenMpCall call, Emulator& emulator) {
    const Registers in = emulator.registers;
    const auto give = [&](Value result) {
      emulator.registers[rax] = result;
      return emulator.pop();
    };
    if (call == OpenMpCall::end_of_sharing || call == OpenMpCall::team_size) is_sharing_ = false;
    if (call == OpenMpCall::nothing || call == OpenMpCall::end_of_sharing) return give(0);
    if (!place_) return {};
    if (call == OpenMpCall::thread_number) return give(place_->number);
    if (call == OpenMpCall::team_size) return give(place_->size);
    // In a region that began before the walk, it is unknown which work fell to this thread.
    if (place_->size != 1 && !region_frame_) return {};
    switch (call) {
      case OpenMpCall::single:
        is_sharing_ = true;
        return give(1);
      case OpenMpCall::llvm_team_size:
        requested_size_ = in[rdx];
        return give(0);
      case OpenMpCall::gnu_parallel_loop:
        chunk_ = {in[rcx], in[r8]};
        [[fallthrough]];
      case OpenMpCall::gnu_parallel:
        emulator.registers[rdi] = in[rsi];
        return enter_region(in[rdi], in[rdx], in[rsp]);
      case OpenMpCall::llvm_parallel:
        arrange_llvm_arguments(emulator);
        return enter_region(in[rdx], std::exchange(requested_size_, 0), in[rsp]);
      case OpenMpCall::gnu_first_chunk:
        chunk_ = {in[rdi], in[rsi]};
        return give(hand_out(emulator, in[r8], in[r9], 8));
      case OpenMpCall::gnu_first_unsigned_chunk:
        chunk_ = {in[rsi], in[rdx]};
        return give(hand_out(emulator, in[r9], stack_argument(emulator, 0), 8));
      case OpenMpCall::gnu_next_chunk:
        return give(hand_out(emulator, in[rdi], in[rsi], 8));
      case OpenMpCall::llvm_dynamic:
        chunk_ = {in[rcx], in[r8]};
        return give(0);
      case OpenMpCall::llvm_next_chunk_4:
      case OpenMpCall::llvm_next_chunk_8:
        return give(
            hand_out(emulator, in[rcx], in[r8], call == OpenMpCall::llvm_next_chunk_4 ? 4 : 8));
      case OpenMpCall::llvm_static_4:
      case OpenMpCall::llvm_static_8:
        keep_whole_range(emulator, call == OpenMpCall::llvm_static_4 ? 4 : 8);
        return give(0);
      default:
        return give(1);
    }
  }

 private:
  /// Starts a parallel region. A `size` of zero asks for the default team.
  Value enter_region(Value body, Value size, Value stack_pointer) {
    if (region_frame_ || !size || !stack_pointer) return {};
    const std::uint64_t wanted = *size & low_bytes(4);
    place_->size = wanted != 0 ? wanted : place_->size_of_new_teams;
    place_->number = static_cast<std::uint64_t>(which_thread_ * static_cast<double>(place_->size));
    region_frame_ = stack_pointer;
    is_sharing_ = false;
    largest_team_ = std::max(largest_team_, place_->size);
    return body;
  }

  static Value stack_argument(Emulator& emulator, std::size_t index) {
    const Value top = emulator.registers[rsp];
    return top ? emulator.memory.load(*top + 8 + 8 * index, 8) : top;
  }

  /// Turns the arguments of `__kmpc_fork_call` into those of the region's body, which takes two
  /// pointers to thread numbers in place of the call's first three arguments.
  static void arrange_llvm_arguments(Emulator& emulator) {
    Registers& registers = emulator.registers;
    const std::uint64_t shared = std::min<std::uint64_t>(registers[rsi].or_zero() & 0xffffU, 256);
    registers[rdx] = registers[rcx];
    registers[rcx] = registers[r8];
    registers[r8] = registers[r9];
    registers[r9] = stack_argument(emulator, 0);
    registers[rsi] = registers[rdi];  // any readable memory will do for the thread numbers
    for (std::uint64_t i = 0; i + 4 < shared; ++i) {
      emulator.memory.store(registers[rsp].or_zero() + 8 + 8 * i, 8,
                            stack_argument(emulator, i + 1));
    }
  }

  /// Hands out the next chunk of a loop. The first chunk is the whole loop, and there is no second.
  Value hand_out(Emulator& emulator, Value to_first, Value to_last, std::size_t bytes) {
    const auto chunk = std::exchange(chunk_, std::nullopt);
    is_sharing_ = chunk.has_value();
    if (!chunk) return 0;
    if (!to_first || !to_last) return {};
    emulator.memory.store(*to_first, bytes, chunk->first);
    emulator.memory.store(*to_last, bytes, chunk->second);
    return 1;
  }

  /// Gives the walk all of a static loop. The bounds stay as they are, and the stride to the next
  /// chunk leads past them.
  void keep_whole_range(Emulator& emulator, std::size_t bytes) {
    is_sharing_ = true;
    const Value to_last = emulator.registers[r9];
    const Value to_stride = stack_argument(emulator, 0);
    const Value last = to_last ? emulator.memory.load(*to_last, bytes) : to_last;
    if (to_stride) emulator.memory.store(*to_stride, bytes, last ? *last + 1 : last);
  }

  own::HashMap<Address, OpenMpCall> entry_points_ = openmp_entry_points();
  std::optional<TeamPlace> place_;
  std::optional<std::pair<Value, Value>> chunk_;
  double which_thread_ = 0;
  Value region_frame_;  // the stack pointer at the entry of the open region's body
  Value requested_size_;
  bool is_sharing_ = false;  // whether the walk is in work that the team does only once
  std::uint64_t largest_team_ = 1;
};

}  // namespace akin::detail::sampler
