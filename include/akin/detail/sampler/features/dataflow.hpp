// Tells a kernel's data from its loop counters and addresses, and finds its dependence chains.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/features/strides.hpp>

namespace akin::detail::sampler {

/// The longest dependence chains that lead to a value.
struct Dependences {
  std::uint16_t cycles = 0;      // the latency of the longest chain of operations on data
  std::uint16_t loads = 0;       // the length of the longest chain of dependent loads
  std::uint16_t all_cycles = 0;  // like `cycles`, but including counters and addresses
  std::uint16_t multiplies = 0;  // the most integer multiplications in one chain
  bool is_data = false;

  void join(const Dependences& other) {
    is_data = is_data || other.is_data;
    cycles = std::max(cycles, other.cycles);
    loads = std::max(loads, other.loads);
    all_cycles = std::max(all_cycles, other.all_cycles);
    multiplies = std::max(multiplies, other.multiplies);
  }
};

class Dataflow {
 public:
  struct Flow {
    bool on_data;
    bool address_from_data;
  };

  void start(bool is_in_loop) {
    // A vector register that a whole loop leaves unchanged may hold a spilled pointer or bound.
    may_hold_spill_ = is_in_loop ? ~RegisterSet{0} : 0;
    registers_.fill({});
    for (std::size_t i = first_vector_register; i < register_count; ++i) {
      registers_[i].is_data = true;
    }
    slots_.fill({});
    longest_ = {};
  }

  /// Forgets the stored array elements before the same iterations are followed again, since further
  /// iterations would really reach other elements.
  void forget_elements() {
    for (Slot& slot : slots_) {
      if (!slot.is_variable) slot = {};
    }
  }

  /// Propagates dependences through one step. Returns whether it works on data, and whether its
  /// address comes from data.
  Flow follow(const Step& step, AccessPattern pattern) {
    const Instruction& instruction = *step.instruction;
    if (instruction.kind == Kind::stack) return forget(instruction.outputs);
    if (instruction.kind == Kind::call || instruction.kind == Kind::return_) return {};
    const Dependences address = joined(instruction.memory.inputs());
    Dependences value = joined(instruction.inputs);
    if (instruction.memory.loads) value.join(loaded(step, pattern, address));
    if (instruction.moves_out_of_vector() && (instruction.inputs & ~may_hold_spill_) == 0)
      value = {};
    may_hold_spill_ &= ~instruction.outputs;
    if (instruction.kind == Kind::move && !value.is_data) may_hold_spill_ |= instruction.outputs;
    // No index takes more multiplications in a row than this, but a random generator or a hash
    // does.
    constexpr std::uint32_t most_for_an_index = 3;
    if (instruction.kind == Kind::integer_multiply) ++value.multiplies;
    add(value.all_cycles, latency(instruction.kind));
    value.is_data = value.is_data || value.multiplies > most_for_an_index ||
                    (instruction.outputs >> first_vector_register) != 0 ||
                    instruction.kind == Kind::bit_mixing || instruction.kind == Kind::divide;
    if (value.is_data) add(value.cycles, latency(instruction.kind));
    for (RegisterSet left = instruction.outputs & ~only(rsp); left != 0; left &= left - 1) {
      registers_[lowest(left)] = value;
    }
    if (instruction.memory.stores && step.address) {
      slot_at(*step.address) = {*step.address, value, pattern == AccessPattern::fixed};
    }
    longest_.join(value);
    return {value.is_data, address.is_data};
  }

  [[nodiscard]] const Dependences& longest() const { return longest_; }

 private:
  struct Slot {
    Address address = 0;
    Dependences value;
    bool is_variable = false;
  };

  /// Before version 10, GCC's -Wconversion objects to `+=` on a short integer.
  static void add(std::uint16_t& cycles, std::uint16_t more) {
    cycles = static_cast<std::uint16_t>(cycles + more);
  }

  /// These latencies are typical of recent x86 cores. Only their proportions matter.
  static std::uint16_t latency(Kind kind) {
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

  Slot& slot_at(Address address) {
    return slots_[(address >> 2U ^ address >> 12U) % slots_.size()];
  }

  [[nodiscard]] Dependences joined(RegisterSet set) const {
    Dependences all;
    for (; set != 0; set &= set - 1) all.join(registers_[lowest(set)]);
    return all;
  }

  Dependences loaded(const Step& step, AccessPattern pattern, const Dependences& address) {
    constexpr std::uint16_t load_latency = 5;
    Dependences value;
    if (pattern != AccessPattern::fixed) {
      value = address;
      value.is_data = true;
      value.multiplies = 0;
      add(value.cycles, load_latency);
      add(value.all_cycles, load_latency);
      ++value.loads;
    }
    if (step.address && slot_at(*step.address).address == *step.address) {
      value.join(slot_at(*step.address).value);
    }
    return value;
  }

  Flow forget(RegisterSet set) {
    for (; set != 0; set &= set - 1) registers_[lowest(set)] = {};
    return {};
  }

  std::array<Dependences, register_count> registers_;
  RegisterSet may_hold_spill_ = 0;  // the registers that the trace has put no data in
  std::array<Slot, 128> slots_;
  Dependences longest_;
};

}  // namespace akin::detail::sampler
