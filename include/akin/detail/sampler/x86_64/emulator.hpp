// Emulates instructions on a copy of a thread's registers, well enough to know addresses and most
// branches. The result of any instruction that is not modelled becomes unknown.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/sampler/walk/memory_view.hpp>
#include <akin/detail/sampler/x86_64/instruction.hpp>
#include <akin/detail/sampler/x86_64/integer_arithmetic.hpp>
#include <akin/detail/sampler/x86_64/vector_unit.hpp>

namespace akin::detail::sampler {

using Registers = std::array<Value, integer_registers>;

/// The state that a walk starts from. It never includes vector registers.
struct ThreadSnapshot {
  Address ip = 0;
  Registers registers;
  std::optional<Flags> flags;
  Value thread_pointer;
  StackCopy stack;
  /// Whether to keep the stores of the last walk, which started from the same state.
  bool keeps_stores = false;
};

inline ThreadSnapshot snapshot_of(const Sample& sample) {
  Registers registers{sample.rax, sample.rcx, sample.rdx, sample.rbx,
                      sample.rsp, sample.rbp, sample.rsi, sample.rdi};
  std::copy(sample.r8_to_r15.begin(), sample.r8_to_r15.end(), registers.begin() + r8);
  const std::size_t copied = std::min<std::size_t>(sample.stack_size, sample.stack.size());
  return {sample.ip,
          registers,
          Flags::from_register(sample.flags),
          {},
          {sample.rsp, sample.stack.data(), copied}};
}

class Emulator {
 public:
  explicit Emulator(std::size_t most_blocks) : memory{most_blocks} {}

  void start(pid_t reader, const ThreadSnapshot& snapshot) {
    if (snapshot.keeps_stores) {
      memory.keep_stores_outside_stack();
    } else {
      memory.start(reader, snapshot.stack);
    }
    registers = snapshot.registers;
    flags = snapshot.flags;
    thread_pointer_ = snapshot.thread_pointer;
    for (Lanes& lanes : vectors_) lanes.forget();
  }

  [[nodiscard]] Value address_of(const MemoryAccess& access) const {
    const auto part = [&](std::uint8_t number) {
      if (number == no_register) return Value{0};
      return number < integer_registers ? registers[number] : Value{};
    };
    const Value base = part(access.base);
    const Value index = part(access.index);
    const Value segment = access.thread_local_ ? thread_pointer_ : Value{0};
    if (!base || !index || !segment) return {};
    return *segment + *base + *index * access.scale + access.offset;
  }

  [[nodiscard]] std::optional<bool> holds(std::uint8_t condition) const {
    return flags ? flags->hold(condition) : std::optional<bool>{};
  }

  /// Runs a jump, call or return, and returns its destination.
  Value transfer(const Instruction& instruction) {
    if (instruction.kind == Kind::return_) return pop();
    const Value destination = read(instruction.left, address_of(instruction.memory));
    if (instruction.kind == Kind::call) push(instruction.next());
    return destination;
  }

  /// Runs an instruction that doesn't transfer control. `address` is that of its memory operand.
  void run(const Instruction& instruction, Value address) {
    switch (instruction.operation) {
      case Operation::unknown:
      case Operation::system_call:
        if (instruction.vector_operation == VectorOperation::unknown)
          return forget_outputs(instruction, address);
        return run_on_vectors(instruction, address);
      case Operation::push:
        return push(read(instruction.left, address));
      case Operation::leave:
        registers[rsp] = registers[rbp];
        registers[rbp] = pop();
        return;
      case Operation::wide_multiply:
      case Operation::wide_signed_multiply:
      case Operation::divide:
      case Operation::signed_divide:
        return run_wide(instruction, address);
      case Operation::exchange:
      case Operation::compare_exchange:
        return exchange(instruction, address);
      default:
        break;
    }
    const Value value = result_of(instruction, address);
    if (instruction.target.type == Operand::Type::other) forget_outputs(instruction, address);
    write(instruction.target, address, value);
  }

  void forget_outputs(const Instruction& instruction, Value address) {
    for (RegisterSet left = instruction.outputs; left != 0; left &= left - 1) {
      const std::size_t number = lowest(left);
      if (number < integer_registers) registers[number] = {};
      if (number == flags_register) flags.reset();
      if (number >= first_vector_register && number < first_mask_register) vector(number).forget();
    }
    if (instruction.memory.stores && address) store_lanes(*address, instruction.memory.bytes, {});
  }

  /// Whether an operand of a floating-point operation is subnormal. Call it before the operation
  /// runs.
  bool meets_subnormal(const Instruction& instruction, Value address) {
    const VectorOperands in{*this, instruction, address};
    return is_subnormal(in.left(0).or_zero(), instruction.single_precision) ||
           is_subnormal(in.right(0).or_zero(), instruction.single_precision);
  }

  void push(Value value) {
    Value& top = registers[rsp];
    top += -Address{8};
    if (top) memory.store(*top, 8, value);
  }

  Value pop() {
    Value& top = registers[rsp];
    if (!top) return {};
    const Value value = memory.load(*top, 8);
    top += 8;
    return value;
  }

  Registers registers;
  std::optional<Flags> flags;
  MemoryView memory;

 private:
  Value result_of(const Instruction& instruction, Value address) {
    switch (instruction.operation) {
      case Operation::copy:
        return read(instruction.right, address);
      case Operation::address:
        return address;
      case Operation::pop:
        return pop();
      case Operation::set_if: {
        const std::optional<bool> condition = holds(instruction.condition);
        return condition ? Value{*condition ? 1U : 0U} : Value{};
      }
      case Operation::copy_if: {
        const std::optional<bool> condition = holds(instruction.condition);
        return condition ? read(*condition ? instruction.right : instruction.left, address)
                         : Value{};
      }
      case Operation::sign_extend: {
        const Value narrow = read(instruction.right, address);
        return narrow ? sign_extended(*narrow, instruction.right.bytes) : narrow;
      }
      default:
        return compute(instruction, address);
    }
  }

  Value compute(const Instruction& instruction, Value address) {
    Operation operation = instruction.operation;
    const bool has_one_source = operation >= Operation::count_bits;
    const Value left = has_one_source ? Value{0} : read(instruction.left, address);
    Value right = left ? read(instruction.right, address) : left;
    if (operation == Operation::add_with_carry || operation == Operation::subtract_with_borrow) {
      right = right && flags ? Value{*right + (flags->carry ? 1 : 0)} : Value{};
      operation = operation == Operation::add_with_carry ? Operation::add : Operation::subtract;
    }
    const bool sets_flags = (instruction.outputs & only(flags_register)) != 0;
    if (sets_flags) flags.reset();
    if (!left || !right) return {};
    const bool keeps_result = instruction.target.type != Operand::Type::none;
    const std::size_t bytes = keeps_result ? instruction.target.bytes : instruction.left.bytes;
    const Calculation calculation = calculate(operation, *left, *right, bytes);
    if (sets_flags) flags = calculation.flags;
    return calculation.value;
  }

  void run_wide(const Instruction& instruction, Value address) {
    const Value a = registers[rax];
    const Value b = read(instruction.left, address);
    forget_outputs(instruction, address);
    if (!a || !b || instruction.left.bytes < 4) return;
    if (const auto result = calculate_wide(instruction.operation, *a, *b, instruction.left.bytes)) {
      registers[rdx] = result->high;
      registers[rax] = result->low;
    }
  }

  /// No other thread writes to a walk's memory, so its compare-and-swap always succeeds.
  void exchange(const Instruction& instruction, Value address) {
    const Value left = read(instruction.left, address);
    write(instruction.left, address, read(instruction.right, address));
    if (instruction.operation == Operation::exchange)
      return write(instruction.right, address, left);
    flags = Flags::from_difference(0);
  }

  struct VectorOperands {
    Emulator& emulator;
    const Instruction& instruction;
    Value address;

    [[nodiscard]] Value target(std::size_t lane) const {
      return emulator.read_lane(instruction.target, address, lane);
    }
    [[nodiscard]] Value left(std::size_t lane) const {
      return emulator.read_lane(instruction.left, address, lane);
    }
    [[nodiscard]] Value right(std::size_t lane) const {
      return emulator.read_lane(instruction.right, address, lane);
    }
    [[nodiscard]] Value mask(std::size_t lane) const {
      return emulator.vector(instruction.condition).get(lane);
    }
  };

  void run_on_vectors(const Instruction& instruction, Value address) {
    const VectorOperands in{*this, instruction, address};
    if (instruction.vector_operation == VectorOperation::compare_to_flags) {
      flags = compare(instruction, in.left(0), in.right(0));
      return;
    }
    Lanes result;
    const std::size_t lanes = lanes_of_result(instruction);
    for (std::size_t lane = 0; lane < lanes; ++lane)
      result.set(lane, lane_result(instruction, in, lane));
    const Operand& target = instruction.target;
    if (target.type == Operand::Type::vector_register) return vector(target.number).take(result);
    if (target.bytes <= 8) return write(target, address, result.get(0));
    if (address) store_lanes(*address, target.bytes, result);
  }

  Lanes& vector(std::size_t number) {
    return vectors_[(number - first_vector_register) % vectors_.size()];
  }

  Value read_lane(const Operand& operand, Value address, std::size_t lane) {
    if (operand.type == Operand::Type::vector_register) return vector(operand.number).get(lane);
    // The decoder gives constant operands to an instruction that clears its register.
    if (operand.type == Operand::Type::constant) return 0;
    // Vector loads may use only half of the memory blocks. The rest is kept for indices and
    // pointers.
    if (operand.type == Operand::Type::memory && memory.is_half_full()) return {};
    if (operand.bytes <= 8) return lane == 0 ? read(operand, address) : Value{};
    const bool is_loaded =
        operand.type == Operand::Type::memory && address && 8 * lane < operand.bytes;
    return is_loaded ? memory.load(*address + 8 * lane, 8) : Value{};
  }

  void store_lanes(Address address, std::size_t bytes, const Lanes& lanes) {
    for (std::size_t i = 0; 8 * i < bytes; ++i) {
      memory.store(address + 8 * i, std::min<std::size_t>(bytes - 8 * i, 8),
                   i < Lanes::count ? lanes.get(i) : Value{});
    }
  }

  Value read(const Operand& operand, Value address) {
    Value value;
    if (operand.type == Operand::Type::constant) return operand.constant;
    if (operand.type == Operand::Type::integer_register) value = registers[operand.number];
    if (operand.type == Operand::Type::memory && address && operand.bytes <= 8) {
      value = memory.load(*address, operand.bytes);
    }
    return value ? *value & low_bytes(operand.bytes) : value;
  }

  void write(const Operand& operand, Value address, Value value) {
    if (operand.type == Operand::Type::memory && address)
      memory.store(*address, std::min<std::size_t>(operand.bytes, 8), value);
    if (operand.type != Operand::Type::integer_register) return;
    Value& whole = registers[operand.number];
    const std::uint64_t mask = low_bytes(operand.bytes);
    // Writes of under 4 bytes keep the upper bytes. Compilers use those only after clearing them,
    // so unknown ones count as zero.
    const std::uint64_t kept = operand.bytes < 4 ? whole.or_zero() & ~mask : 0;
    whole = value ? Value{(*value & mask) | kept} : value;
  }

  std::array<Lanes, first_mask_register - first_vector_register> vectors_;
  Value thread_pointer_;
};

}  // namespace akin::detail::sampler
