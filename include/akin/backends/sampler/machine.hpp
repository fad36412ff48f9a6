// Runs integer instructions on a copy of a sample's registers: enough to know addresses and most
// branches. Whatever it doesn't model becomes unknown.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/backends/sampler/instruction.hpp>
#include <akin/backends/sampler/integer_arithmetic.hpp>
#include <akin/backends/sampler/memory_view.hpp>

namespace akin::detail::sampler {

class Machine {
 public:
  void start(pid_t reader, const Sample& sample) {
    memory_.start(reader, sample);
    registers_ = {sample.rax, sample.rcx, sample.rdx, sample.rbx,
                  sample.rsp, sample.rbp, sample.rsi, sample.rdi};
    std::copy(sample.r8_to_r15.begin(), sample.r8_to_r15.end(), registers_.begin() + 8);
    flags_ = Flags::from_register(sample.flags);
  }

  [[nodiscard]] Value address_of(const MemoryAccess& access) const {
    const auto part = [&](std::uint8_t number) {
      if (number == no_register) return Value{0};
      return number < integer_registers ? registers_[number] : Value{};
    };
    const Value base = part(access.base);
    const Value index = part(access.index);
    if (!base || !index || access.thread_local_) return {};
    return *base + *index * access.scale + access.offset;
  }

  [[nodiscard]] std::optional<bool> holds(std::uint8_t condition) const {
    return flags_ ? flags_->hold(condition) : std::optional<bool>{};
  }

  /// Where a jump, call or return leads.
  Value transfer(const Instruction& instruction) {
    if (instruction.kind == Kind::return_) return pop();
    const Value destination = read(instruction.left, address_of(instruction.memory));
    if (instruction.kind == Kind::call) push(instruction.next());
    return destination;
  }

  /// For any other instruction. `address` is that of its memory operand.
  void run(const Instruction& instruction, Value address) {
    switch (instruction.operation) {
      case Operation::unknown:
        return forget_outputs(instruction, address);
      case Operation::push:
        return push(read(instruction.left, address));
      case Operation::leave:
        registers_[rsp] = registers_[rbp];
        registers_[rbp] = pop();
        return;
      default:
        break;
    }
    const Value value = result_of(instruction, address);
    if (instruction.target.type == Operand::Type::other) forget_outputs(instruction, address);
    write(instruction.target, address, value);
  }

 private:
  Value result_of(const Instruction& instruction, Value address) {
    const std::optional<bool> condition = holds(instruction.condition);
    switch (instruction.operation) {
      case Operation::copy:
        return read(instruction.right, address);
      case Operation::address:
        return address;
      case Operation::pop:
        return pop();
      case Operation::set_if:
        return condition ? Value{*condition ? 1 : 0} : Value{};
      case Operation::copy_if:
        return condition ? read(*condition ? instruction.right : instruction.left, address)
                         : Value{};
      case Operation::sign_extend: {
        const Value narrow = read(instruction.right, address);
        return narrow ? sign_extended(*narrow, instruction.right.bytes) : narrow;
      }
      default:
        return compute(instruction, address);
    }
  }

  Value compute(const Instruction& instruction, Value address) {
    const bool sets_flags = (instruction.outputs & only(flags_register)) != 0;
    if (sets_flags) flags_.reset();
    const Value left = read(instruction.left, address);
    const Value right = left ? read(instruction.right, address) : left;
    if (!left || !right) return {};
    const bool keeps_result = instruction.target.type != Operand::Type::none;
    const std::size_t bytes = keeps_result ? instruction.target.bytes : instruction.left.bytes;
    const auto [value, flags] = calculate(instruction.operation, *left, *right, bytes);
    if (sets_flags) flags_ = flags;
    return value;
  }

  Value read(const Operand& operand, Value address) {
    Value value;
    if (operand.type == Operand::Type::constant) return operand.constant;
    if (operand.type == Operand::Type::integer_register) value = registers_[operand.number];
    if (operand.type == Operand::Type::memory && address) {
      value = memory_.load(*address, operand.bytes);
    }
    return value ? *value & low_bytes(operand.bytes) : value;
  }

  void write(const Operand& operand, Value address, Value value) {
    if (operand.type == Operand::Type::memory && address) {
      memory_.store(*address, operand.bytes, value);
    }
    if (operand.type != Operand::Type::integer_register) return;
    Value& whole = registers_[operand.number];
    const std::uint64_t mask = low_bytes(operand.bytes);
    // Narrow writes keep the upper bytes. Compilers don't use those without having cleared them.
    const std::uint64_t kept = operand.bytes < 4 ? whole.value_or(0) & ~mask : 0;
    whole = value ? Value{(*value & mask) | kept} : value;
  }

  void forget_outputs(const Instruction& instruction, Value address) {
    for (RegisterSet left = instruction.outputs & 0xffffU; left != 0; left &= left - 1) {
      registers_[static_cast<std::size_t>(__builtin_ctzll(left))].reset();
    }
    if ((instruction.outputs & only(flags_register)) != 0) flags_.reset();
    if (instruction.memory.stores && address) memory_.store(*address, instruction.memory.bytes, {});
  }

  void push(Value value) {
    if (Value& top = registers_[rsp]) memory_.store(*top -= 8, 8, value);
  }

  Value pop() {
    Value& top = registers_[rsp];
    return top ? memory_.load((*top += 8) - 8, 8) : top;
  }

  std::array<Value, integer_registers> registers_;
  std::optional<Flags> flags_;
  MemoryView memory_;
};

}  // namespace akin::detail::sampler
