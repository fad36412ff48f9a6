// Models what a walk can't run step by step: system calls, the clock, the allocator, the dynamic
// linker and x86's string instructions.
#pragma once

#include <sys/syscall.h>
#include <sys/time.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/sampler/x86_64/emulator.hpp>

namespace akin::detail::sampler {

/// Models a system call. Only those that an allocator makes have a known result.
inline void run_system_call(Emulator& emulator) {
  constexpr Address unmapped = Address{1} << 62U;
  Value& result = emulator.registers[rax];
  const std::uint64_t number = result.or_zero();
  result = {};
  if (number == SYS_mmap) result = unmapped + (emulator.registers[rsi].or_zero() << 12U);
  if (number == SYS_brk) result = emulator.registers[rdi];
  if (number == SYS_munmap || number == SYS_mprotect || number == SYS_madvise) result = 0;
}

/// Models `clock_gettime` and `gettimeofday`, since the clock's data can't be read. Returns whether
/// `function` is one of them.
inline bool run_clock_call(Emulator& emulator, Address function) {
  const bool is_old_style = function == reinterpret_cast<Address>(&gettimeofday);
  if (!is_old_style && function != reinterpret_cast<Address>(&clock_gettime)) return false;
  if (const Value time = emulator.registers[is_old_style ? rdi : rsi]) {
    emulator.memory.store(*time, 8, {});
    emulator.memory.store(*time + 8, 8, {});
  }
  emulator.registers[rax] = 0;
  return true;
}

/// Models `free`, and `malloc` on request. The heap has changed by the time of a walk, so the real
/// `free` would fail its own checks. The real `malloc` mostly works, and tends to return the block
/// that the program got, with data like the program's.
class AllocatorModel {
 public:
  static constexpr double instructions_per_call = 40;

  void start() { next_ = Address{1} << 61U; }

  /// Returns whether the model has replaced `function`. The blocks that it allocates hold unknown
  /// values.
  bool run(Emulator& emulator, Address function, bool fakes_malloc) {
    if (function == reinterpret_cast<Address>(&std::free)) return true;
    if (!fakes_malloc || function != reinterpret_cast<Address>(&std::malloc)) return false;
    constexpr Address spacing = Address{1} << 40U;
    next_ += spacing;
    emulator.registers[rax] = next_;
    return true;
  }

 private:
  Address next_ = 0;
};

/// Whether this is the stub through which the dynamic linker binds a function at its first call.
/// Such a stub pushes a number and jumps.
inline bool is_lazy_binding(CodeCache& cache, CachedInstruction* code) {
  const bool is_endbr =
      code != nullptr && code->length == 4 && code->inputs == 0 && code->outputs == 0;
  if (is_endbr) code = cache.after(*code);
  if (code == nullptr || code->operation != Operation::push ||
      code->left.type != Operand::Type::constant)
    return false;
  const CachedInstruction* next = cache.after(*code);
  return next != nullptr && next->kind == Kind::jump;
}

/// Runs `rep movs` or `rep stos`, and returns the bytes that it loads and stores, if that is known.
/// Only the first bytes reach the walk's memory: a short copy may hold sizes, but a long one holds
/// data.
inline Value run_block_move(Emulator& emulator, const Instruction& instruction) {
  constexpr std::uint64_t most_bytes = 512;
  Registers& registers = emulator.registers;
  const Value count = (instruction.outputs & only(rcx)) != 0 ? registers[rcx] : Value{1};
  const Value to = registers[rdi];
  const Value from = instruction.memory.loads ? registers[rsi] : Value{0};
  if (!count || !to || !from || !instruction.memory.stores) return {};
  const std::uint64_t bytes = *count * instruction.memory.bytes;
  for (std::uint64_t done = 0; done < std::min(bytes, most_bytes); done += 8) {
    const std::size_t piece = std::min<std::uint64_t>(bytes - done, 8);
    const Value filler = registers[rax] == Value{0} ? Value{0} : Value{};
    emulator.memory.store(
        *to + done, piece,
        instruction.memory.loads ? emulator.memory.load(*from + done, piece) : filler);
  }
  registers[rdi] = *to + bytes;
  if (instruction.memory.loads) registers[rsi] = *from + bytes;
  if ((instruction.outputs & only(rcx)) != 0) registers[rcx] = 0;
  return instruction.memory.loads ? 2 * bytes : bytes;
}

}  // namespace akin::detail::sampler
