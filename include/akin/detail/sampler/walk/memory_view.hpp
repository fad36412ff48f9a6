// The program's memory as a walk sees it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <akin/detail/sampler/walk/data_reader.hpp>
#include <akin/detail/sampler/walk/value.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// The bytes below the stack pointer, in which a leaf function may keep data.
inline constexpr Address red_zone = 128;

/// The part of a thread's stack that was copied with its registers.
struct StackCopy {
  Address address = 0;
  const unsigned char* bytes = nullptr;
  std::size_t size = 0;
};

/// A load finds the walk's own stores first, then the copy of the stack, and then the program's
/// memory as it is now. Nothing is ever written to the program's memory.
class MemoryView {
 public:
  /// Reading a block of the program's memory costs a system call. So a walk gets at most
  /// `most_blocks`, and all other memory is unknown to it.
  explicit MemoryView(std::size_t most_blocks)
      : most_blocks_{most_blocks}, table_(2 * most_blocks) {}

  void start(pid_t reader, StackCopy stack) {
    host_ = DataReader{reader};
    stack_ = stack;
    for (std::size_t i = 0; i < used_; ++i) table_[blocks_[i]->place] = nullptr;
    used_ = 0;
  }

  /// Starts another walk from the same copy of the stack, and keeps the last walk's stores outside
  /// the stack.
  void keep_stores_outside_stack() {
    constexpr Address deeper_frames = 65'536;
    for (std::size_t i = 0; i < used_; ++i) {
      Block& block = *blocks_[i];
      if (block.address + deeper_frames < stack_.address ||
          block.address >= stack_.address + stack_.size)
        continue;
      block.was_read = false;
      block.states.fill(unread);
    }
  }

  /// Stores at most 8 bytes. `load` has the same limit.
  void store(Address address, std::size_t bytes, Value value) {
    const std::size_t offset = address % Block::size;
    const std::size_t fitting = std::min(bytes, Block::size - offset);
    if (fitting < bytes)
      store(address + fitting, bytes - fitting, value ? *value >> 8 * fitting : value);
    Block* block = block_at(address - offset);
    if (block == nullptr) return;
    put(&block->bytes[offset], fitting, value.or_zero());
    put(&block->states[offset], fitting, value ? every_byte(known) : every_byte(unknown));
  }

  Value load(Address address, std::size_t bytes) {
    const std::size_t offset = address % Block::size;
    if (const std::size_t fitting = Block::size - offset; fitting < bytes) {
      const Value low = load(address, fitting);
      const Value high = load(address + fitting, bytes - fitting);
      return low && high ? *low | *high << 8 * fitting : Value{};
    }
    Block* block = block_at(address - offset);
    if (block == nullptr) return {};
    const auto is_known = [&] {
      return get(&block->states[offset], bytes) == (every_byte(known) & mask(bytes));
    };
    if (!block->was_read && !is_known()) read(*block);
    return is_known() ? get(&block->bytes[offset], bytes) : Value{};
  }

  [[nodiscard]] bool is_half_full() const { return 2 * used_ >= most_blocks_; }

  /// Whether all blocks are in use, so that a store or a load may have been dropped.
  [[nodiscard]] bool is_full() const { return used_ == most_blocks_; }

 private:
  enum State : std::uint8_t { unread, known, unknown };

  struct Block {
    static constexpr std::size_t size = 512;
    Address address = 0;
    std::size_t place = 0;  // the block's index in `table_`
    bool was_read = false;
    // Eight bytes of padding let any access move a whole word.
    std::array<unsigned char, size + 8> bytes{};
    std::array<unsigned char, size + 8> states{};
  };

  static constexpr std::uint64_t every_byte(State state) { return state * 0x0101'0101'0101'0101U; }

  static constexpr std::uint64_t mask(std::size_t bytes) {
    return bytes >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * bytes) - 1;
  }

  static std::uint64_t get(const unsigned char* from, std::size_t bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, from, sizeof word);
    return word & mask(bytes);
  }

  static void put(unsigned char* to, std::size_t bytes, std::uint64_t value) {
    const std::uint64_t word = (get(to, 8) & ~mask(bytes)) | (value & mask(bytes));
    std::memcpy(to, &word, sizeof word);
  }

  Block* block_at(Address address) {
    constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
    std::size_t place = ((address * golden_ratio >> 32U) * table_.size()) >> 32U;
    for (; table_[place] != nullptr; place = place + 1 == table_.size() ? 0 : place + 1) {
      if (table_[place]->address == address) return table_[place];
    }
    return is_full() ? nullptr : add_block(address, place);
  }

  Block* add_block(Address address, std::size_t place) {
    if (used_ == blocks_.size()) blocks_.push_back(own::make_box(Block{}));
    Block& block = *blocks_[used_++];
    block.address = address;
    block.place = place;
    block.was_read = false;
    block.states.fill(unread);
    table_[place] = &block;
    return &block;
  }

  /// Fills in the bytes of a block that the walk hasn't stored to.
  void read(Block& block) {
    block.was_read = true;
    std::array<unsigned char, Block::size> bytes{};
    std::array<unsigned char, Block::size> states{};
    const Span whole{block.address, block.address + Block::size};
    const Span copied{stack_.address, stack_.address + stack_.size};
    const bool is_readable = (copied.begin <= whole.begin && whole.end <= copied.end) ||
                             host_.read(block.address, bytes.data(), Block::size);
    states.fill(is_readable ? known : unknown);
    // The red zone lies below the copy of the stack, and so is unknown.
    const Address end = std::min(whole.end, copied.end);
    for (Address at = std::max(whole.begin, copied.begin - red_zone); at < end; ++at) {
      states[at - whole.begin] = at >= copied.begin ? known : unknown;
      if (at >= copied.begin) bytes[at - whole.begin] = stack_.bytes[at - copied.begin];
    }
    for (std::size_t i = 0; i < Block::size; i += 8) {
      const std::uint64_t own = get(&block.states[i], 8);
      // This mask has 0xff in each byte that the walk has stored to, whose state is not `unread`.
      const std::uint64_t stored = ((own | own >> 1U) & every_byte(known)) * 0xffU;
      put(&block.bytes[i], 8, (get(&block.bytes[i], 8) & stored) | (get(&bytes[i], 8) & ~stored));
      put(&block.states[i], 8, own | (get(&states[i], 8) & ~stored));
    }
  }

  std::size_t most_blocks_;
  DataReader host_;
  StackCopy stack_;
  own::Vector<Block*> table_;  // a hash table by address, never over half full
  own::Vector<own::Box<Block>> blocks_;
  std::size_t used_ = 0;
};

}  // namespace akin::detail::sampler
