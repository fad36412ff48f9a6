// What a walk does in place of Linux, the clock, the allocator, the dynamic linker and x86's string
// instructions.
#pragma once

#include <sys/syscall.h>
#include <sys/time.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

#include <akin/detail/sampler/walk/code_cache.hpp>
#include <akin/detail/sampler/x86_64/machine.hpp>

namespace akin::detail::sampler {

/// Only the calls that an allocator makes have a known result.
inline void run_system_call(Machine& machine) {
  constexpr Address unmapped = Address{1} << 62U;
  Value& result = machine.registers[rax];
  const std::uint64_t number = result.or_zero();
  result = {};
  if (number == SYS_mmap) result = unmapped + (machine.registers[rsi].or_zero() << 12U);
  if (number == SYS_brk) result = machine.registers[rdi];
  if (number == SYS_munmap || number == SYS_mprotect || number == SYS_madvise) result = 0;
}

/// The clock's data can't be read, so its functions are passed over. Returns whether it was one.
inline bool run_clock_call(Machine& machine, Address function) {
  const bool is_old_style = function == reinterpret_cast<Address>(&gettimeofday);
  if (!is_old_style && function != reinterpret_cast<Address>(&clock_gettime)) return false;
  if (const Value time = machine.registers[is_old_style ? rdi : rsi]) {
    machine.memory.store(*time, 8, {});
    machine.memory.store(*time + 8, 8, {});
  }
  machine.registers[rax] = 0;
  return true;
}

/// The heap has changed by the time of a walk, so `free` would find its own checks failing.
/// `malloc` mostly works, and tends to return the block that the host got, with data like the
/// host's.
class AllocatorModel {
 public:
  static constexpr double instructions_per_call = 40;

  void start() { next_ = Address{1} << 61U; }

  /// Returns whether the function was passed over. Faked blocks hold unknown values.
  bool run(Machine& machine, Address function, bool fakes_malloc) {
    if (function == reinterpret_cast<Address>(&std::free)) return true;
    if (!fakes_malloc || function != reinterpret_cast<Address>(&std::malloc)) return false;
    constexpr Address spacing = Address{1} << 40U;
    machine.registers[rax] = next_ += spacing;
    return true;
  }

 private:
  Address next_ = 0;
};

/// Whether this is the stub through which the dynamic linker finds a function at its first call: it
/// pushes a number and jumps.
inline bool is_lazy_binding(CodeCache& cache, Code* code) {
  const bool is_endbr =
      code != nullptr && code->length == 4 && code->inputs == 0 && code->outputs == 0;
  if (is_endbr) code = cache.after(*code);
  if (code == nullptr || code->operation != Operation::push ||
      code->left.type != Operand::Type::constant)
    return false;
  const Code* next = cache.after(*code);
  return next != nullptr && next->kind == Kind::jump;
}

/// Runs `rep movs` or `rep stos`, and returns the bytes that it moves, if that is known. Only the
/// first of them reach the walk's memory: a short copy may hold sizes, but a long one holds data.
inline Value run_block_move(Machine& machine, const Instruction& instruction) {
  constexpr std::uint64_t most_bytes = 512;
  Registers& registers = machine.registers;
  const Value count = (instruction.outputs & only(rcx)) != 0 ? registers[rcx] : Value{1};
  const Value to = registers[rdi];
  const Value from = instruction.memory.loads ? registers[rsi] : Value{0};
  if (!count || !to || !from || !instruction.memory.stores) return {};
  const std::uint64_t bytes = *count * instruction.memory.bytes;
  for (std::uint64_t done = 0; done < std::min(bytes, most_bytes); done += 8) {
    const std::size_t piece = std::min<std::uint64_t>(bytes - done, 8);
    const Value filler = registers[rax] == Value{0} ? Value{0} : Value{};
    machine.memory.store(
        *to + done, piece,
        instruction.memory.loads ? machine.memory.load(*from + done, piece) : filler);
  }
  registers[rdi] = *to + bytes;
  if (instruction.memory.loads) registers[rsi] = *from + bytes;
  if ((instruction.outputs & only(rcx)) != 0) registers[rcx] = 0;
  return instruction.memory.loads ? 2 * bytes : bytes;
}

}  // namespace akin::detail::sampler
