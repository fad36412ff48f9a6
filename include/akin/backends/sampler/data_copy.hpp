// Some blocks of the host's memory, as they were at the start of a call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include <akin/backends/memory.hpp>

namespace akin::detail::sampler {

class DataCopy {
 public:
  static constexpr std::size_t block_size = 512;

  DataCopy() = default;

  /// Makes room for the blocks at these addresses, so that `fill` needn't allocate.
  explicit DataCopy(std::vector<Address> blocks) {
    constexpr std::size_t most_blocks = 1024;  // Linux reads no more in one system call.
    if (blocks.empty()) return;
    blocks.resize(std::min(blocks.size(), most_blocks));
    std::sort(blocks.begin(), blocks.end());
    for (const Address block : blocks) pieces_.push_back(piece_at(block, block_size));
    // The room is left untouched, as the call may never come.
    bytes_.reset(new unsigned char[blocks.size() * block_size]);
  }

  void fill(pid_t reader) noexcept {
    for (std::size_t next = 0; next < pieces_.size();) {
      const iovec room{&bytes_[next * block_size], (pieces_.size() - next) * block_size};
      next += read_pieces(reader, &pieces_[next], pieces_.size() - next, room) / block_size;
      if (next < pieces_.size()) pieces_[next++].iov_len = 0;  // It is no longer mapped.
    }
  }

  /// Null if the block is not among the copies.
  [[nodiscard]] const unsigned char* find(Address block) const {
    const auto start_of = [](const iovec& one) { return reinterpret_cast<Address>(one.iov_base); };
    const auto piece = std::partition_point(
        pieces_.begin(), pieces_.end(), [&](const iovec& one) { return start_of(one) < block; });
    if (piece == pieces_.end() || start_of(*piece) != block || piece->iov_len == 0) return nullptr;
    return &bytes_[static_cast<std::size_t>(piece - pieces_.begin()) * block_size];
  }

 private:
  std::vector<iovec> pieces_;
  std::unique_ptr<unsigned char[]> bytes_;  // NOLINT(*-avoid-c-arrays)
};

}  // namespace akin::detail::sampler
