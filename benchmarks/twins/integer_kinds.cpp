// Kernels that mostly compare, count and hash.
#include <algorithm>
#include <array>
#include <cstdint>

#include "kinds.hpp"

namespace twins {
namespace {

using std::size_t;

void quicksort(int* first, int* last) {  // NOLINT(misc-no-recursion)
  while (last - first > 1) {
    const int pivot = first[(last - first) / 2];
    int* left = first;
    int* right = last - 1;
    while (left <= right) {
      while (*left < pivot) ++left;
      while (*right > pivot) --right;
      if (left <= right) std::swap(*left++, *right--);
    }
    quicksort(first, right + 1);
    first = left;
  }
}

Body sort_by_hand() {
  return [keys = random_below<int>(1'000'000, 30'000), work = std::vector<int>()]() mutable {
    work = keys;
    quicksort(work.data(), work.data() + work.size());
  };
}

Body sort_by_library() {
  return [values = random_doubles(60'000), work = Doubles()]() mutable {
    work = values;
    std::sort(work.begin(), work.end());
  };
}

Body filter_by_index() {
  constexpr size_t n = 200'000;
  return [in = random_doubles(n), out = Doubles(n)]() mutable {
    size_t kept = 0;
    for (size_t i = 0; i < n; ++i) {
      if (in[i] > 1) out[kept++] = in[i];
    }
  };
}

Body filter_by_copy_if() {
  return [in = random_below<int>(1000, 700'000), out = std::vector<int>(700'000)]() mutable {
    std::copy_if(in.begin(), in.end(), out.begin(), [](int value) { return value < 450; });
  };
}

Body histogram_of_keys() {
  return
      [keys = random_below<unsigned>(1024, 1'000'000), bins = std::vector<long>(1024)]() mutable {
        for (const unsigned key : keys) ++bins[key];
      };
}

Body histogram_of_bytes() {
  constexpr size_t n = 3'000'000;
  return [pixels = random_below<std::uint8_t>(256, n)] {
    std::array<unsigned, 256> counts{};
    for (size_t i = 0; i < n; ++i) counts[pixels[i]] += 1;
    keep(counts.data());
  };
}

Body search_by_hand() {
  Doubles grid = random_doubles(200'000);
  std::sort(grid.begin(), grid.end());
  return [grid, wanted = random_doubles(10'000)] {
    for (const double energy : wanted) {
      size_t low = 0;
      size_t high = grid.size();
      while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        (grid[middle] > energy ? high : low) = middle;
      }
      keep(low);
    }
  };
}

Body search_by_lower_bound() {
  auto keys = random_below<long>(1U << 30U, 600'000);
  std::sort(keys.begin(), keys.end());
  return [keys, queries = random_below<long>(1U << 30U, 20'000)] {
    for (const long query : queries) keep(&*std::lower_bound(keys.begin(), keys.end() - 1, query));
  };
}

Body hash_a_counter() {
  return [] {
    std::uint64_t digest = 0;
    for (std::uint64_t i = 0; i < 500'000; ++i) {
      std::uint64_t x = (i ^ i >> 31U) * 0x7fb5'd329'728e'a185U;
      x = (x ^ x >> 27U) * 0x81da'def4'bc2d'd44dU;
      digest += x ^ x >> 33U;
    }
    keep(digest);
  };
}

struct Mixer {
  std::uint32_t position = 0;
  std::uint32_t next() {
    std::uint32_t bits = position += 0x9e37'79b9U;
    for (const std::uint32_t factor : {0x2c1b'3c6dU, 0x297a'2d39U}) {
      bits ^= bits >> 15U;
      bits *= factor;
    }
    return bits ^ bits >> 16U;
  }
};

Body hash_by_generator() {
  return [mixer = Mixer{}]() mutable {
    std::uint32_t folded = 0;
    for (int draw = 0; draw < 1'500'000; ++draw) folded ^= mixer.next();
    keep(folded);
  };
}

}  // namespace

std::vector<Kind> integer_kinds() {
  return {{"sort", sort_by_hand, sort_by_library},
          {"filter", filter_by_index, filter_by_copy_if},
          {"histogram", histogram_of_keys, histogram_of_bytes},
          {"search", search_by_hand, search_by_lower_bound},
          {"hash", hash_a_counter, hash_by_generator}};
}

}  // namespace twins
