// Recognises the loops in which a thread waits by calling `sched_yield`, as the idle threads of
// OpenBLAS and of other pools do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <akin/detail/sampler/symbols/function_table.hpp>
#include <akin/detail/sampler/symbols/loop_tree.hpp>
#include <akin/detail/sampler/x86_64/call_target.hpp>

namespace akin::detail::sampler {

class YieldLoops {
 public:
  YieldLoops(const ElfFile& file, const FunctionTable& table)
      : file_{file}, table_{table}, slots_{file.slots_of_import(name)} {}

  /// Whether the address is in a brief loop that yields in every iteration, or in the linker's stub
  /// for that call. `tree` has the loops of its function.
  [[nodiscard]] bool holds(const LoopTree& tree, Address address) const {
    constexpr Address most_bytes = 128;
    const std::optional<std::size_t> loop = tree.loop_at(address);
    if (!loop) return is_stub(address);
    Address bytes = 0;
    bool yields = false;
    for (const FlowBlock* block : tree.only_path_of(*loop)) {
      bytes += block->code.end - block->code.begin;
      if (bytes > most_bytes) return false;
      yields = yields || calls_yield(block->code);
    }
    return yields;
  }

 private:
  static constexpr std::string_view name = "sched_yield";

  [[nodiscard]] std::optional<Instruction> instruction_at(Address address) const {
    const std::string_view bytes = file_.bytes_from(address);
    return Decoder::decode(address, bytes.data(), bytes.size());
  }

  [[nodiscard]] bool is_slot(Address address) const {
    return std::count(slots_.begin(), slots_.end(), address) > 0;
  }

  [[nodiscard]] bool is_stub(Address address) const {
    const std::optional<Address> slot = slot_of_stub(address, file_.bytes_from(address));
    return slot && is_slot(*slot);
  }

  [[nodiscard]] bool calls_yield(Span block) const {
    for (Address at = block.begin; at < block.end;) {
      const std::optional<Instruction> code = instruction_at(at);
      if (!code) break;
      at = code->next();
      if (code->kind != Kind::call) continue;
      const Address target = code->left.constant;
      const bool uses_slot = code->memory.loads && is_slot(code->memory.offset);
      if (uses_slot || is_stub(target) || table_.at(target).name == name) return true;
    }
    return false;
  }

  const ElfFile& file_;
  const FunctionTable& table_;
  std::vector<Address> slots_;
};

}  // namespace akin::detail::sampler
