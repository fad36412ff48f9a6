#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include <akin/detail/sampler/attribution/code_map.hpp>
#include <akin/detail/sampler/walk/code_copy.hpp>
#include <akin/detail/sampler/x86_64/decoder.hpp>
#include <akin/detail/system/memory.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// What searches of the code have found out about a branch.
struct Verdicts {
  /// Of a loop's test: whether the loop has another way out, which depends on data.
  std::optional<bool> loop_ends_early;
  std::optional<bool> leaves_a_loop;
  /// Set only if one way leaves a loop for a dead end: true if that is the branch's target.
  std::optional<bool> errs_if_taken;
  /// They hold only for as long as the host hasn't called some function of a library.
  bool are_provisional = false;
};

/// An instruction of the host's, and what is known about it.
struct Code : Instruction {
  std::array<unsigned char, ZYDIS_MAX_INSTRUCTION_LENGTH> bytes{};
  Code* following = nullptr;
  Code* target_code = nullptr;
  std::uint64_t hits = 0;       // samples that were taken here
  std::uint64_t last_walk = 0;  // the last one that came by, which knows it as `site`
  std::uint32_t site = 0;
  /// For each of the long walks that run side by side, its step count when it last came by.
  std::array<std::uint64_t, 3> last_step{};
  std::uint64_t last_search = 0;
  Address last_address = 0;  // of its memory operand
  /// Of a loop's test: the most turns that it had within a survey of an outer loop, and elsewhere.
  std::int64_t most_surveyed_turns = 0;
  std::int64_t most_other_turns = 0;
  /// Of a loop's test: the length of its last run, and whether lengths lately tend to repeat (above
  /// zero) or to change.
  std::int64_t last_length = 0;
  int steadiness = 0;
  Verdicts verdicts;
};

/// Decodes each instruction once.
class CodeCache {
 public:
  /// Starts a new walk, after which earlier pointers are void. The bytes are read again, since a
  /// library may have been unloaded and another put in its place. All generated code is read again
  /// too, since a JIT compiler may have replaced it.
  Code* start_at(pid_t reader, Address address) {
    reader_ = reader;
    window_size_ = 0;
    Code now;
    if (fetch(address, now) == 0) return nullptr;
    const auto known = by_address_.find(address);
    const bool replaced =
        known != by_address_.end() &&
        std::memcmp(now.bytes.data(), known->second.bytes.data(), known->second.length) != 0;
    if (replaced || has_stale_generated_code() || by_address_.size() > most_instructions) clear();
    return at(address);
  }

  CodeMap& map() { return map_; }

  /// Whether all that it has decoded within the copy's span is as it is there.
  [[nodiscard]] bool agrees_with(const CodeCopy& copy) const {
    for (Address address = copy.span.begin; address < copy.span.end; ++address) {
      const auto known = by_address_.find(address);
      if (known == by_address_.end()) continue;
      const Code& code = known->second;
      const std::size_t size = std::min<std::size_t>(code.length, copy.span.end - address);
      if (std::memcmp(code.bytes.data(), &copy.bytes[address - copy.span.begin], size) != 0)
        return false;
    }
    return true;
  }

  /// For code that is gone: walks see only the copy, until this is called with null. Earlier
  /// pointers are void.
  void read_from(const CodeCopy* copy) {
    copy_ = copy;
    clear();
  }

  [[nodiscard]] bool reads_copy() const { return copy_ != nullptr; }

  /// Null where there is no readable, valid instruction.
  Code* at(Address address) {
    const auto known = by_address_.find(address);
    if (known != by_address_.end()) return &known->second;
    Code code;
    const std::size_t size = fetch(address, code);
    const auto instruction = Decoder::decode(address, code.bytes.data(), size);
    if (!instruction) return nullptr;
    static_cast<Instruction&>(code) = *instruction;
    Code* kept = &by_address_.emplace(address, code).first->second;
    if (map_.is_generated(address)) generated_[address - address % code_page_size].push_back(kept);
    return kept;
  }

  Code* after(Code& code) {
    if (code.following == nullptr) code.following = at(code.next());
    return code.following;
  }

  std::uint64_t start_search() { return ++searches_; }

  /// Of a direct branch.
  Code* target_of(Code& code) {
    if (code.target_code == nullptr) code.target_code = at(code.left.constant);
    return code.target_code;
  }

  /// Of a jump or call that is direct, or goes through a fixed slot as into a library. It is null
  /// for any other.
  Code* destination_of(Code& code) {
    if (code.left.type == Operand::Type::constant) return target_of(code);
    if (code.left.type != Operand::Type::memory || code.memory.inputs() != 0) return nullptr;
    return at(value_in(code.memory.offset));
  }

  /// Notes that the verdicts on `branch` rest on a slot that the dynamic linker has yet to fill.
  void rely_on_unbound(Address slot, Code& branch) {
    unbound_.try_emplace(slot, value_in(slot));
    branch.verdicts.are_provisional = true;
  }

  /// Takes the provisional verdicts back if the host has since called one of their functions.
  void review_verdicts(pid_t reader) {
    reader_ = reader;
    const auto is_unbound = [&](const auto& slot) { return value_in(slot.first) == slot.second; };
    if (std::all_of(unbound_.begin(), unbound_.end(), is_unbound)) return;
    unbound_.clear();
    ++reversals_;
    for (auto& entry : by_address_) {
      if (entry.second.verdicts.are_provisional) entry.second.verdicts = {};
    }
  }

  /// How often provisional verdicts have been taken back.
  [[nodiscard]] std::uint64_t reversals() const { return reversals_; }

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
      for (const Code* code : decoded) {
        if (std::memcmp(code->bytes.data(), &now[code->address - page], code->length) != 0)
          return true;
      }
    }
    return false;
  }

  /// Returns the number of bytes. The code that follows is read with them, to save system calls.
  std::size_t fetch(Address address, Code& code) {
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
  const CodeCopy* copy_ = nullptr;
  std::uint64_t searches_ = 0;
  std::array<unsigned char, 512> window_{};
  Address window_start_ = 0;
  std::size_t window_size_ = 0;
  own::HashMap<Address, Code> by_address_;
  own::HashMap<Address, own::Vector<const Code*>> generated_;  // by page
  CodeMap map_;
  own::HashMap<Address, Address> unbound_;  // the stub that each slot pointed to
  std::uint64_t reversals_ = 0;
};

}  // namespace akin::detail::sampler
