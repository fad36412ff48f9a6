// Kernels that wait for memory: streams through more than any cache holds, and accesses that no
// prefetcher foresees.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "kernels.hpp"

namespace limits {
namespace {

using twins::Body;
using twins::Doubles;
using twins::keep;

constexpr std::size_t large = std::size_t{1} << 24U;  // 128 MB of doubles
constexpr std::size_t visits = std::size_t{1} << 17U;

template <class Element>
Body stream(Element element) {
  return [a = Doubles(large), b = Doubles(large, 1), c = Doubles(large, 2), element]() mutable {
    for (std::size_t i = 1; i + 1 < large; ++i) a[i] = element(a.data(), b.data(), c.data(), i);
  };
}

Body triad() {
  return stream([](const double*, const double* b, const double* c, std::size_t i) {
    return b[i] + 3 * c[i];
  });
}

Body axpy() {
  return stream([](const double* a, const double* b, const double*, std::size_t i) {
    return a[i] + 3 * b[i];
  });
}

Body three_points() {
  return stream([](const double*, const double* b, const double*, std::size_t i) {
    return b[i - 1] + b[i] + b[i + 1];
  });
}

Body fill() {
  return stream([](const double*, const double*, const double*, std::size_t) { return 1.5; });
}

Body library_copy() {
  return [to = Doubles(large), from = Doubles(large, 1)]() mutable {
    std::memcpy(to.data(), from.data(), large * sizeof(double));
  };
}

Body triad_of_a_team() {
  return [a = Doubles(large / 2), b = Doubles(large / 2, 1), c = Doubles(large / 2, 2)]() mutable {
#pragma omp parallel for num_threads(32)
    for (std::size_t i = 0; i < large / 2; ++i) a[i] = b[i] + 3 * c[i];
  };
}

Body chase() {
  const std::vector<std::size_t> order = twins::shuffled_indices(large);
  std::vector<std::size_t> next(large);
  for (std::size_t i = 0; i < large; ++i) next[order[i]] = order[(i + 1) % large];
  return [next = std::move(next), at = std::size_t{0}]() mutable {
    for (std::size_t step = 0; step < visits / 4; ++step) at = next[at];
  };
}

/// Each call visits other places, so that none of them stays in a cache.
template <class Visit>
Body random_places(Visit visit) {
  return [table = Doubles(2 * large, 1),
          places = twins::random_below<std::uint32_t>(2 * large, large / 2), first = std::size_t{0},
          visit]() mutable {
    double sum = 0;
    for (std::size_t i = first; i < first + visits; ++i) visit(table[places[i]], sum);
    first = (first + visits) % places.size();
    keep(sum);
  };
}

Body gather() {
  return random_places([](const double& element, double& sum) { sum += element; });
}

Body scatter() {
  return random_places([](double& element, const double&) { element += 1; });
}

Body hash_probe() {
  return [table = std::vector<std::uint64_t>(2 * large, 1), key = std::uint64_t{1}]() mutable {
    std::uint64_t hash = key;
    for (std::size_t i = 0; i < visits / 4; ++i)
      hash = hash * 0x9e37'79b9'7f4a'7c15U + table[hash >> 39U];
    key = hash;
  };
}

Body columns() {
  return [matrix = Doubles(large, 1), column = std::size_t{0}]() mutable {
    constexpr std::size_t side = 4096;
    double sum = 0;
    for (std::size_t j = column; j < column + 256; j += 8) {
      for (std::size_t i = 0; i < side; ++i) sum += matrix[i * side + j];
    }
    column = (column + 256) % side;
    keep(sum);
  };
}

Body naive_product() {
  constexpr std::size_t side = 1024;
  return [a = Doubles(side * side, 1), b = Doubles(side * side, 1), c = Doubles(side)]() mutable {
    for (std::size_t j = 0; j < side; ++j) {
      double sum = 0;
      for (std::size_t k = 0; k < side; ++k) sum += a[k] * b[k * side + j];
      c[j] = sum;
    }
  };
}

/// Its sums form chains, but those are shorter than the wait for the data.
Body dot() {
  return [a = Doubles(large, 1), b = Doubles(large, 2)] {
    std::array<double, 8> sums{};
    for (std::size_t i = 0; i < large; i += sums.size()) {
      for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += a[i + j] * b[i + j];
    }
    keep(std::accumulate(sums.begin(), sums.end(), 0.0));
  };
}

Body transpose() {
  constexpr std::size_t side = 512;
  return [to = Doubles(side * side), from = Doubles(side * side, 1)]() mutable {
    for (std::size_t i = 0; i < side; ++i) {
      for (std::size_t j = 0; j < side; ++j) to[j * side + i] = from[i * side + j];
    }
  };
}

}  // namespace

std::vector<KnownKernel> memory_kernels() {
  const char* const bandwidth = "memory_bandwidth";
  const char* const latency = "memory_latency";
  return {{"triad", bandwidth, triad},
          {"axpy", bandwidth, axpy},
          {"three_points", bandwidth, three_points},
          {"dot", bandwidth, dot},
          {"fill", bandwidth, fill},
          {"library_copy", bandwidth, library_copy},
          {"triad_of_a_team", bandwidth, triad_of_a_team},
          {"chase", latency, chase},
          {"gather", latency, gather},
          {"scatter", latency, scatter},
          {"hash_probe", latency, hash_probe},
          {"columns", latency, columns},
          {"naive_product", latency, naive_product},
          {"transpose", latency, transpose}};
}

}  // namespace limits
