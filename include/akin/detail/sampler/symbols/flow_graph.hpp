// Divides a function's machine code into basic blocks, and finds which may follow which.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include <akin/detail/sampler/x86_64/decoder.hpp>

namespace akin::detail::sampler {

struct FlowBlock {
  Span code;
  Address last = 0;  // the address of its last instruction
  std::vector<std::size_t> successors = {};
  std::vector<std::size_t> predecessors = {};
  /// Whether it ends with a branch on whether a counter has reached a small constant.
  bool tests_small_bound = false;
};

class FlowGraph {
 public:
  /// `bytes` is the code of a function that starts at `start`.
  FlowGraph(Address start, std::string_view bytes) {
    const std::vector<Instruction> code = decode(start, bytes);
    const std::vector<const Instruction*> endings = make_blocks(code);
    std::vector<std::size_t> switches;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const Instruction& last = *endings[i];
      if (const std::optional<Address> target = target_of(last)) link(i, block_at(*target));
      if (is_switch(last)) switches.push_back(i);
      if (falls_through(last)) link(i, block_at(last.next()));
    }
    // The tables of `switch` statements aren't read. They lead to the blocks that nothing else
    // does.
    for (std::size_t i = 1; i < blocks.size() && !switches.empty(); ++i) {
      if (!blocks[i].predecessors.empty()) continue;
      const auto later = std::lower_bound(switches.begin(), switches.end(), i);
      link(later != switches.begin() ? later[-1] : *later, i);
    }
  }

  /// Returns the index of the block that holds the address.
  [[nodiscard]] std::optional<std::size_t> block_at(Address address) const {
    const auto found =
        std::partition_point(blocks.begin(), blocks.end(),
                             [&](const FlowBlock& one) { return one.code.end <= address; });
    if (found == blocks.end() || !found->code.holds(address)) return std::nullopt;
    return found - blocks.begin();
  }

  std::vector<FlowBlock> blocks;  // in order of address
  bool calls_itself = false;
  std::uint64_t frame_size = 0;  // the most bytes that one instruction reserves on the stack

 private:
  static std::optional<Address> target_of(const Instruction& code) {
    const bool jumps = code.kind == Kind::branch || code.kind == Kind::jump;
    if (!jumps || code.left.type != Operand::Type::constant) return std::nullopt;
    return code.left.constant;
  }

  static bool falls_through(const Instruction& code) {
    return code.kind != Kind::jump && code.kind != Kind::return_;
  }

  static bool is_switch(const Instruction& code) {
    return code.kind == Kind::jump &&
           (code.left.type == Operand::Type::integer_register || code.memory.index != no_register);
  }

  static bool is_padding(const Instruction& code) {
    return code.kind == Kind::move && (code.inputs | code.outputs) == 0 && !code.memory.happens();
  }

  /// Whether the instruction loads something other than a local variable. A comparison of that with
  /// a constant, as in a search, says nothing about the length of a loop.
  static bool loads_data(const Instruction& code) {
    return code.memory.loads && (code.memory.index != no_register ||
                                 (code.memory.base != rsp && code.memory.base != rbp));
  }

  std::vector<Instruction> decode(Address start, std::string_view bytes) {
    std::vector<Instruction> code;
    for (std::size_t at = 0; at < bytes.size();) {
      const auto next = Decoder::decode(start + at, &bytes[at], bytes.size() - at);
      if (!next) break;
      at += next->length;
      calls_itself = calls_itself || (next->kind == Kind::call && next->left.constant == start);
      if (next->operation == Operation::subtract && next->target.number == rsp &&
          next->right.type == Operand::Type::constant &&
          static_cast<std::int64_t>(next->right.constant) > 0)
        frame_size = std::max(frame_size, next->right.constant);
      // Padding after a jump is never run, and would hide that nothing leads to the next block.
      if (code.empty() || falls_through(code.back()) || !is_padding(*next)) code.push_back(*next);
    }
    return code;
  }

  /// Returns the last instruction of each block.
  std::vector<const Instruction*> make_blocks(const std::vector<Instruction>& code) {
    constexpr std::uint64_t small_bound = 128;
    std::set<Address> targets;
    for (const Instruction& one : code) {
      if (const std::optional<Address> target = target_of(one)) targets.insert(*target);
    }
    std::vector<const Instruction*> endings;
    bool is_small = false;
    RegisterSet with_data = 0;
    for (const Instruction& one : code) {
      if (blocks.empty() || targets.count(one.address) != 0 ||
          endings.back()->kind == Kind::branch || !falls_through(*endings.back())) {
        blocks.push_back({{one.address, 0}});
        endings.emplace_back();
      }
      if ((one.outputs & only(flags_register)) != 0) {
        is_small = one.kind == Kind::compare && one.right.type == Operand::Type::constant &&
                   one.right.constant > 1 && one.right.constant <= small_bound &&
                   !loads_data(one) && (one.inputs & with_data) == 0;
      }
      with_data &= ~one.outputs;
      if (loads_data(one)) with_data |= one.outputs & ~only(flags_register);
      FlowBlock& block = blocks.back();
      block.code.end = one.next();
      block.last = one.address;
      block.tests_small_bound = is_small && one.kind == Kind::branch;
      endings.back() = &one;
    }
    return endings;
  }

  void link(std::size_t from, std::optional<std::size_t> to) {
    if (!to) return;
    blocks[from].successors.push_back(*to);
    blocks[*to].predecessors.push_back(from);
  }
};

}  // namespace akin::detail::sampler
