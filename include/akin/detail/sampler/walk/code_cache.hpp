// Reads and decodes the program's machine code, and keeps what walks learn about each instruction.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include <akin/detail/sampler/attribution/code_map.hpp>
#include <akin/detail/sampler/walk/code_copy.hpp>
#include <akin/detail/sampler/walk/other_program.hpp>
#include <akin/detail/sampler/x86_64/decoder.hpp>
#include <akin/detail/system/memory.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// What searches of the code have found out about a branch.
struct BranchFacts {
  /// For a loop's test: whether the loop has another exit, which depends on data.
  std::optional<bool> loop_ends_early;
  /// Whether one direction of the branch exits a loop.
  std::optional<bool> leaves_a_loop;
  /// Set only if one direction leaves a loop for an error path. True if that is the taken
  /// direction.
  std::optional<bool> is_error_if_taken;
  /// Whether these facts hold only until the program first calls some library function.
  bool are_provisional = false;
};

/// An instruction of the program, with what is known about it.
struct CachedInstruction : Instruction {
  std::array<unsigned char, ZYDIS_MAX_INSTRUCTION_LENGTH> bytes{};
  CachedInstruction* following = nullptr;
  CachedInstruction* target_code = nullptr;
  std::uint64_t hits = 0;  // the number of samples that were taken here
  /// The number of the last `Walker` walk that ran the instruction. `site` is its index in that
  /// walk.
  std::uint64_t last_walk = 0;
  std::uint32_t site = 0;
  /// For each of the long walks that run side by side, the step at which it last ran the
  /// instruction.
  std::array<std::uint64_t, 3> last_step{};
  std::uint64_t last_search = 0;
  Address last_address = 0;  // the address that its memory operand last had
  /// For a loop's test: the most iterations that the loop had within a survey of an outer loop, and
  /// outside all surveys.
  std::int64_t most_surveyed_iterations = 0;
  std::int64_t most_other_iterations = 0;
  /// For a loop's test: the length of the loop's last run, and whether lengths have lately tended
  /// to repeat (above zero) or to change.
  std::int64_t last_length = 0;
  int steadiness = 0;
  BranchFacts facts;
  std::optional<KernelNumber> kernel;  // what `CodeCache::kernel_of` has returned
};

/// Decodes each instruction only once. Throughout the sampler, a `reader` is the id of a living
/// thread of the program, which the system calls that read its memory need.
class CodeCache {
 public:
  /// Starts a new walk, which invalidates earlier pointers. The bytes at `address` are read again,
  /// since a library may have been unloaded and another put in its place. All generated code is
  /// read again too, since a JIT compiler may have replaced it.
  CachedInstruction* start_at(pid_t reader, Address address) {
    reader_ = reader;
    window_size_ = 0;
    CachedInstruction now;
    if (fetch(address, now) == 0) return nullptr;
    const auto known = by_address_.find(address);
    const bool replaced =
        known != by_address_.end() &&
        std::memcmp(now.bytes.data(), known->second.bytes.data(), known->second.length) != 0;
    if (replaced || has_stale_generated_code() || by_address_.size() > most_instructions) clear();
    return at(address);
  }

  CodeMap& map() { return map_; }

  /// Makes this the cache of the process that has `thread`.
  void follow(pid_t thread, OtherProgram& program) {
    map_.follow(thread);
    other_ = &program;
  }

  /// Returns the kernel of an unmodified program that the instruction is part of, or zero.
  KernelNumber kernel_of(CachedInstruction& code) {
    if (other_ == nullptr) return 0;
    if (!code.kernel) code.kernel = other_->kernel_at(code.address);
    return *code.kernel;
  }

  /// Returns the address that a library's function has in this process, by which it is recognised.
  [[nodiscard]] Address own_copy_of(Address function) const {
    return other_ != nullptr ? other_->own_copy_of(function) : function;
  }

  /// Whether all cached instructions within the copy's span have the same bytes as the copy.
  [[nodiscard]] bool agrees_with(const CodeCopy& copy) const {
    for (Address address = copy.span.begin; address < copy.span.end; ++address) {
      const auto known = by_address_.find(address);
      if (known == by_address_.end()) continue;
      const CachedInstruction& code = known->second;
      const std::size_t size = std::min<std::size_t>(code.length, copy.span.end - address);
      if (std::memcmp(code.bytes.data(), &copy.bytes[address - copy.span.begin], size) != 0)
        return false;
    }
    return true;
  }

  /// Makes walks see only `copy`, for code that no longer exists, until this is called with null.
  /// Invalidates earlier pointers.
  void read_from(const CodeCopy* copy) {
    copy_ = copy;
    clear();
  }

  [[nodiscard]] bool reads_copy() const { return copy_ != nullptr; }

  /// Returns the instruction at `address`, or null if there is no readable, valid one.
  CachedInstruction* at(Address address) {
    const auto known = by_address_.find(address);
    if (known != by_address_.end()) return &known->second;
    CachedInstruction code;
    const std::size_t size = fetch(address, code);
    const auto instruction = Decoder::decode(address, code.bytes.data(), size);
    if (!instruction) return nullptr;
    static_cast<Instruction&>(code) = *instruction;
    CachedInstruction* kept = &by_address_.emplace(address, code).first->second;
    if (map_.is_generated(address)) generated_[address - address % code_page_size].push_back(kept);
    return kept;
  }

  /// Returns the next instruction in memory.
  CachedInstruction* after(CachedInstruction& code) {
    if (code.following == nullptr) code.following = at(code.next());
    return code.following;
  }

  std::uint64_t start_search() { return ++searches_; }

  /// Returns the target of a direct branch.
  CachedInstruction* target_of(CachedInstruction& code) {
    if (code.target_code == nullptr) code.target_code = at(code.left.constant);
    return code.target_code;
  }

  /// Returns the destination of a jump or call that is direct, or that goes through a fixed slot,
  /// as calls into a library do. Returns null for any other.
  CachedInstruction* destination_of(CachedInstruction& code) {
    if (code.left.type == Operand::Type::constant) return target_of(code);
    if (code.left.type != Operand::Type::memory || code.memory.inputs() != 0) return nullptr;
    return at(value_in(code.memory.offset));
  }

  /// Notes that the facts about `branch` rest on a slot that the dynamic linker has yet to fill.
  void rely_on_unbound(Address slot, CachedInstruction& branch) {
    unbound_.try_emplace(slot, value_in(slot));
    branch.facts.are_provisional = true;
  }

  /// Retracts all provisional facts if the program has since called a function that one of them
  /// rests on.
  void review_facts(pid_t reader) {
    reader_ = reader;
    const auto is_unbound = [&](const auto& slot) { return value_in(slot.first) == slot.second; };
    if (std::all_of(unbound_.begin(), unbound_.end(), is_unbound)) return;
    unbound_.clear();
    ++retractions_;
    for (auto& entry : by_address_) {
      if (entry.second.facts.are_provisional) entry.second.facts = {};
    }
  }

  /// The number of times that provisional facts have been retracted.
  [[nodiscard]] std::uint64_t retractions() const { return retractions_; }

 private:
  static constexpr std::size_t most_instructions = 100'000;  // 25 MB

  [[nodiscard]] Address value_in(Address slot) const {
    Address value = 0;
    read_memory(reader_, slot, &value, sizeof value);
    return value;
  }

  void clear() {
    by_address_.clear();
    generated_.clear();
  }

  [[nodiscard]] bool has_stale_generated_code() const {
    for (const auto& [page, decoded] : generated_) {
      std::array<unsigned char, code_page_size + ZYDIS_MAX_INSTRUCTION_LENGTH> now{};
      read_memory(reader_, page, now.data(), now.size());
      for (const CachedInstruction* code : decoded) {
        if (std::memcmp(code->bytes.data(), &now[code->address - page], code->length) != 0)
          return true;
      }
    }
    return false;
  }

  /// Reads an instruction's bytes into `code`, and returns how many it could read. The following
  /// code is read with them, to save system calls.
  std::size_t fetch(Address address, CachedInstruction& code) {
    if (copy_ != nullptr) {
      if (!copy_->span.holds(address)) return 0;
      const std::size_t size = std::min<std::size_t>(code.bytes.size(), copy_->span.end - address);
      std::memcpy(code.bytes.data(), &copy_->bytes[address - copy_->span.begin], size);
      return size;
    }
    const Address offset = address - window_start_;
    if (offset >= window_size_ || window_size_ - offset < code.bytes.size()) {
      window_start_ = address;
      window_size_ = read_memory(reader_, address, window_.data(), window_.size());
    }
    const std::size_t size = std::min(code.bytes.size(), window_size_ - (address - window_start_));
    std::memcpy(code.bytes.data(), &window_[address - window_start_], size);
    return size;
  }

  pid_t reader_ = 0;
  OtherProgram* other_ = nullptr;
  const CodeCopy* copy_ = nullptr;
  std::uint64_t searches_ = 0;
  std::array<unsigned char, 512> window_{};
  Address window_start_ = 0;
  std::size_t window_size_ = 0;
  own::HashMap<Address, CachedInstruction> by_address_;
  own::HashMap<Address, own::Vector<const CachedInstruction*>> generated_;  // by page
  CodeMap map_;
  /// For each unfilled slot that a fact rests on, the linker's stub that it pointed to.
  own::HashMap<Address, Address> unbound_;
  std::uint64_t retractions_ = 0;
};

}  // namespace akin::detail::sampler
