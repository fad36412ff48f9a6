#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include <akin/backends/memory.hpp>
#include <akin/backends/sampler/code_copy.hpp>
#include <akin/backends/sampler/x86_64/decoder.hpp>
#include <akin/collect/own_heap.hpp>

namespace akin::detail::sampler {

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
  /// Of a loop's test: whether the loop has another way out, which depends on data.
  std::optional<bool> loop_ends_early;
  /// Of a loop's test: the most turns that it had within a survey of an outer loop, and elsewhere.
  std::int64_t most_surveyed_turns = 0;
  std::int64_t most_other_turns = 0;
  /// Of a loop's test: the length of its last run, and whether lengths lately tend to repeat (above
  /// zero) or to change.
  std::int64_t last_length = 0;
  int steadiness = 0;
  /// Of a branch: whether one of its ways leaves a loop.
  std::optional<bool> leaves_a_loop;
  /// Of a branch whose way out of a loop is a dead end: whether that is the way when it is taken.
  std::optional<bool> way_of_error;
};

/// Decodes each instruction once.
class CodeCache {
 public:
  /// Starts a new walk, after which earlier pointers are void. The bytes are read again, since a
  /// library may have been unloaded and another put in its place.
  Code* start_at(pid_t reader, Address address) {
    reader_ = reader;
    window_size_ = 0;
    Code now;
    if (fetch(address, now) == 0) return nullptr;
    const auto known = by_address_.find(address);
    const bool replaced =
        known != by_address_.end() &&
        std::memcmp(now.bytes.data(), known->second.bytes.data(), known->second.length) != 0;
    if (replaced || by_address_.size() > most_instructions) by_address_.clear();
    return at(address);
  }

  /// For generated code, which may be replaced by other code that has some of the same
  /// instructions. Earlier pointers are void.
  void check_page(pid_t reader, Address address) {
    std::array<char, code_page_size> page{};
    read_memory(reader, address - address % page.size(), page.data(), page.size());
    const std::uint64_t print = std::hash<std::string_view>{}({page.data(), page.size()});
    if (page_prints_.size() > most_instructions) page_prints_.clear();
    const auto [known, is_new] = page_prints_.emplace(address / code_page_size, print);
    if (std::exchange(known->second, print) == print && !is_new) return;
    // A walk may have come to a page before any sample did.
    if (!is_new || by_address_.count(address) != 0) by_address_.clear();
  }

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
    by_address_.clear();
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
    return &by_address_.emplace(address, code).first->second;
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

  /// The same for a jump or call through a fixed slot too, as into a library. Else it is null.
  Code* destination_of(Code& code) {
    if (code.left.type == Operand::Type::constant) return target_of(code);
    if (code.left.type != Operand::Type::memory || code.memory.inputs() != 0) return nullptr;
    Address destination = 0;
    read_memory(reader_, code.memory.offset, &destination, sizeof destination);
    return at(destination);
  }

 private:
  static constexpr std::size_t most_instructions = 100'000;  // 25 MB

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
  own::HashMap<Address, std::uint64_t> page_prints_;
};

}  // namespace akin::detail::sampler
