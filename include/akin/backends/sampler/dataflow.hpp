// Tells a kernel's data from its loop counters and addresses, and finds its chains of dependence.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <akin/backends/sampler/strides.hpp>

namespace akin::detail::sampler {

/// Where a value comes from.
struct Lineage {
  bool is_data = false;
  std::uint32_t cycles = 0;  // along its longest chain of operations on data
  std::uint32_t loads = 0;   // along its longest chain of loads that wait for one another

  void join(const Lineage& other) {
    is_data = is_data || other.is_data;
    cycles = std::max(cycles, other.cycles);
    loads = std::max(loads, other.loads);
  }
};

class Dataflow {
 public:
  struct Flow {
    bool on_data;
    bool address_from_data;
  };

  void start() {
    registers_.fill({});
    for (std::size_t i = first_vector_register; i < register_count; ++i) {
      registers_[i].is_data = true;
    }
    slots_.fill({});
    longest_ = {};
  }

  /// Before the same turns are followed again, which in truth would reach other elements.
  void forget_elements() {
    for (Slot& slot : slots_) {
      if (!slot.is_variable) slot = {};
    }
  }

  Flow follow(const Step& step, Motion motion) {
    const Instruction& instruction = *step.instruction;
    if (instruction.kind == Kind::stack) return forget(instruction.outputs);
    if (instruction.kind == Kind::call || instruction.kind == Kind::return_) return {};
    const Lineage address = joined(instruction.memory.inputs());
    Lineage value = joined(instruction.inputs);
    if (instruction.memory.loads) value.join(loaded(step, motion, address));
    value.is_data = value.is_data || (instruction.outputs >> first_vector_register) != 0 ||
                    instruction.kind == Kind::bit_mixing || instruction.kind == Kind::divide;
    if (value.is_data) value.cycles += latency(instruction.kind);
    for (RegisterSet left = instruction.outputs & ~only(rsp); left != 0; left &= left - 1) {
      registers_[lowest(left)] = value;
    }
    if (instruction.memory.stores && step.address) {
      slot_at(*step.address) = {*step.address, value, motion == Motion::fixed};
    }
    longest_.join(value);
    return {value.is_data, address.is_data};
  }

  [[nodiscard]] const Lineage& longest() const { return longest_; }

 private:
  struct Slot {
    Address address = 0;
    Lineage value;
    bool is_variable = false;
  };

  /// Typical of recent x86 cores; only the proportions matter.
  static std::uint32_t latency(Kind kind) {
    switch (kind) {
      case Kind::move:
        return 0;
      case Kind::integer_multiply:
      case Kind::fp_add:
        return 3;
      case Kind::fp_multiply:
      case Kind::fp_fused:
      case Kind::convert:
        return 4;
      case Kind::divide:
      case Kind::root:
        return 15;
      default:
        return 1;
    }
  }

  static std::size_t lowest(RegisterSet set) {
    return static_cast<std::size_t>(__builtin_ctzll(set));
  }

  Slot& slot_at(Address address) {
    return slots_[(address >> 2U ^ address >> 12U) % slots_.size()];
  }

  [[nodiscard]] Lineage joined(RegisterSet set) const {
    Lineage all;
    for (; set != 0; set &= set - 1) all.join(registers_[lowest(set)]);
    return all;
  }

  Lineage loaded(const Step& step, Motion motion, const Lineage& address) {
    constexpr std::uint32_t load_latency = 5;
    Lineage value;
    if (motion != Motion::fixed) value = {true, address.cycles + load_latency, address.loads + 1};
    if (step.address && slot_at(*step.address).address == *step.address) {
      value.join(slot_at(*step.address).value);
    }
    return value;
  }

  Flow forget(RegisterSet set) {
    for (; set != 0; set &= set - 1) registers_[lowest(set)] = {};
    return {};
  }

  std::array<Lineage, register_count> registers_;
  std::array<Slot, 128> slots_;
  Lineage longest_;
};

}  // namespace akin::detail::sampler
