// SIMD arithmetic on one value for each point of a block.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <akin/detail/numeric/simd.hpp>

namespace akin::detail {

/// A block fills four of the widest vectors, which is enough independent work to hide their
/// latency.
inline constexpr std::size_t points_per_block = 32;

/// One value for each point of a block, held in memory.
struct alignas(64) BlockValues : std::array<double, points_per_block> {};

template <class Width>
inline constexpr std::size_t lanes_of = sizeof(typename Width::Vector) / sizeof(double);

template <class Width, class = std::make_index_sequence<points_per_block / lanes_of<Width>>>
class Pack;

/// One value for each point of a block, held in vector registers.
///
/// Operations work in place, so that no vector is ever passed by value. They are fold expressions
/// over `i` and not loops, since an array stays in registers only if every index is a constant.
template <class Width, std::size_t... i>
class alignas(64) Pack<Width, std::index_sequence<i...>> {
 public:
  [[gnu::always_inline]] explicit Pack(double value) {
    Vector all;
    Width::fill(all, value);
    ((vectors_[i] = all), ...);
  }

  [[gnu::always_inline]] explicit Pack(const BlockValues& buffer) {
    (std::memcpy(&vectors_[i], &buffer[i * lanes], sizeof(Vector)), ...);
  }

  [[gnu::always_inline]] void store(BlockValues& buffer) const {
    (std::memcpy(&buffer[i * lanes], &vectors_[i], sizeof(Vector)), ...);
  }

  [[gnu::always_inline]] Pack& add(const Pack& other) {
    ((vectors_[i] += other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& add_square_of(const Pack& other) {
    ((vectors_[i] += other.vectors_[i] * other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& subtract(const Pack& other) {
    ((vectors_[i] -= other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& multiply(const Pack& other) {
    ((vectors_[i] *= other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& divide(const Pack& other) {
    ((vectors_[i] /= other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& keep_lesser(const Pack& other) {
    (Width::keep_lesser(vectors_[i], other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& keep_greater(const Pack& other) {
    (Width::keep_greater(vectors_[i], other.vectors_[i]), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& take_roots() {
    (Width::take_root(vectors_[i]), ...);
    return *this;
  }

  /// Clears the bits of `mask` in each value, and then sets `bits`.
  [[gnu::always_inline]] Pack& replace_bits(std::uint64_t mask, std::uint64_t bits) {
    (Width::replace_bits(vectors_[i], mask, bits), ...);
    return *this;
  }

  [[gnu::always_inline]] Pack& drop_signs() { return replace_bits(std::uint64_t{1} << 63U, 0); }

  [[nodiscard, gnu::always_inline]] double sum() const {
    const Vector sums = (vectors_[i] + ...);
    double sum = 0;
    for (std::size_t lane = 0; lane < lanes; lane += 2) sum += sums[lane] + sums[lane + 1];
    return sum;
  }

  [[nodiscard, gnu::always_inline]] double least() const {
    Vector lesser = vectors_[0];
    (Width::keep_lesser(lesser, vectors_[i]), ...);
    double least = lesser[0];
    for (std::size_t lane = 1; lane < lanes; ++lane)
      least = lesser[lane] < least ? lesser[lane] : least;
    return least;
  }

 private:
  using Vector = typename Width::Vector;
  static constexpr std::size_t lanes = lanes_of<Width>;

  std::array<Vector, sizeof...(i)> vectors_;
};

}  // namespace akin::detail
