// Arithmetic on a line of values at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <akin/detail/numeric/vectors.hpp>

namespace akin::detail {

/// Enough for four of the widest vectors, which hides their latency.
inline constexpr std::size_t line_size = 32;

/// One value for each of a block's points, in memory.
struct alignas(64) Line : std::array<double, line_size> {};

template <class Width>
inline constexpr std::size_t lanes_of = sizeof(typename Width::Vector) / sizeof(double);

template <class Width, class = std::make_index_sequence<line_size / lanes_of<Width>>>
class Pack;

/// A line in registers. Operations are in place, so that no vector is ever passed by value, and are
/// folds over `i`, since an array stays in registers only if every index is a constant.
template <class Width, std::size_t... i>
class alignas(64) Pack<Width, std::index_sequence<i...>> {
 public:
  [[gnu::always_inline]] explicit Pack(double value) {
    Vector all;
    Width::fill(all, value);
    ((own_[i] = all), ...);
  }

  [[gnu::always_inline]] explicit Pack(const Line& line) {
    (std::memcpy(&own_[i], &line[i * lanes], sizeof(Vector)), ...);
  }

  [[gnu::always_inline]] void store(Line& line) const {
    (std::memcpy(&line[i * lanes], &own_[i], sizeof(Vector)), ...);
  }

  [[gnu::always_inline]] Pack& add(const Pack& other) {
    return ((own_[i] += other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& add_square_of(const Pack& other) {
    return ((own_[i] += other.own_[i] * other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& subtract(const Pack& other) {
    return ((own_[i] -= other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& multiply(const Pack& other) {
    return ((own_[i] *= other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& divide(const Pack& other) {
    return ((own_[i] /= other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& keep_lesser(const Pack& other) {
    return (Width::keep_lesser(own_[i], other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& keep_greater(const Pack& other) {
    return (Width::keep_greater(own_[i], other.own_[i]), ...), *this;
  }

  [[gnu::always_inline]] Pack& take_roots() { return (Width::take_root(own_[i]), ...), *this; }

  /// Clears the bits of `mask` in each value, and then sets `bits`.
  [[gnu::always_inline]] Pack& replace_bits(std::uint64_t mask, std::uint64_t bits) {
    return (Width::replace_bits(own_[i], mask, bits), ...), *this;
  }

  [[gnu::always_inline]] Pack& drop_signs() { return replace_bits(std::uint64_t{1} << 63U, 0); }

  [[nodiscard, gnu::always_inline]] double sum() const {
    const Vector sums = (own_[i] + ...);
    double sum = 0;
    for (std::size_t lane = 0; lane < lanes; lane += 2) sum += sums[lane] + sums[lane + 1];
    return sum;
  }

  [[nodiscard, gnu::always_inline]] double least() const {
    Vector lesser = own_[0];
    (Width::keep_lesser(lesser, own_[i]), ...);
    double least = lesser[0];
    for (std::size_t lane = 1; lane < lanes; ++lane)
      least = lesser[lane] < least ? lesser[lane] : least;
    return least;
  }

 private:
  using Vector = typename Width::Vector;
  static constexpr std::size_t lanes = lanes_of<Width>;

  std::array<Vector, sizeof...(i)> own_;
};

}  // namespace akin::detail
