// Kernels that mostly move data.
#include <algorithm>
#include <memory>
#include <numeric>

#include "kinds.hpp"

namespace twins {
namespace {

using std::size_t;

Body triad_by_index() {
  constexpr size_t n = 2'000'000;
  return [a = Doubles(n), b = random_doubles(n), c = random_doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) a[i] = b[i] + 3.0 * c[i];
  };
}

Body triad_by_transform() {
  constexpr size_t n = 5'000'000;
  return [x = random_doubles(n), y = random_doubles(n), z = Doubles(n)]() mutable {
    std::transform(x.begin(), x.end(), y.begin(), z.begin(),
                   [](double u, double v) { return 0.4 * u + v; });
  };
}

Body copy_by_index() {
  constexpr size_t n = 3'000'000;
  return [from = random_doubles(n), to = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) to[i] = from[i];
  };
}

Body copy_by_algorithm() {
  constexpr size_t n = 12'000'000;
  return [from = std::vector<float>(n, 1), to = std::vector<float>(n)]() mutable {
    std::copy(from.begin(), from.end(), to.begin());
  };
}

Body sum_by_loop() {
  return [values = random_doubles(1'000'000)] {
    double sum = 0;
    for (const double value : values) sum += value;
    keep(sum);
  };
}

Body sum_by_accumulate() {
  return [x = random_doubles(2'500'000)] { keep(std::accumulate(x.begin(), x.end(), 1.0)); };
}

Body dot_by_index() {
  constexpr size_t n = 600'000;
  return [x = random_doubles(n), y = random_doubles(n + 1)] {
    double dot = 0;
    for (size_t i = 0; i < n; ++i) dot += x[i] * y[i];
    keep(dot);
  };
}

Body dot_by_inner_product() {
  return [u = random_doubles(1'500'000), v = random_doubles(1'500'001)] {
    keep(std::inner_product(u.begin(), u.end(), v.begin(), 0.0));
  };
}

Body scan_by_index() {
  constexpr size_t n = 500'000;
  return [in = random_doubles(n), out = Doubles(n)]() mutable {
    for (size_t i = 1; i < n; ++i) out[i] = out[i - 1] + in[i];
  };
}

Body scan_by_partial_sum() {
  return [in = random_doubles(1'200'000), out = Doubles(1'200'000)]() mutable {
    std::partial_sum(in.begin(), in.end(), out.begin());
  };
}

Body gather_by_index() {
  constexpr size_t n = 1'000'000;
  return [index = shuffled_indices(n), from = random_doubles(n), to = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) to[i] = from[index[i]];
  };
}

Body gather_by_transform() {
  constexpr size_t n = 2'000'000;
  return [keys = random_below<unsigned>(n, n), table = Doubles(n, 2), out = Doubles(n)]() mutable {
    std::transform(keys.begin(), keys.end(), out.begin(), [&](unsigned key) { return table[key]; });
  };
}

Body scatter_by_index() {
  constexpr size_t n = 800'000;
  return [index = shuffled_indices(n), from = random_doubles(n), to = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) to[index[i]] = from[i];
  };
}

Body scatter_by_iterator() {
  constexpr size_t n = 2'000'000;
  return [slots = random_below<unsigned>(n, n), in = Doubles(n, 2), out = Doubles(n)]() mutable {
    auto value = in.cbegin();
    for (const unsigned slot : slots) out[slot] = *value++;
  };
}

Body chase_indices() {
  const auto order = shuffled_indices(2'000'000);
  std::vector<size_t> next(order.size());
  for (size_t i = 0; i < order.size(); ++i) next[order[i]] = order[(i + 1) % order.size()];
  return [next, place = size_t{0}]() mutable {
    for (int hop = 0; hop < 30'000; ++hop) place = next[place];
  };
}

Body chase_pointers() {
  struct Node {
    const Node* next;
    long payload;
  };
  const auto order = shuffled_indices(2'500'000);
  const auto nodes = std::make_shared<std::vector<Node>>(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    (*nodes)[order[i]].next = &(*nodes)[order[(i + 1) % order.size()]];
  }
  return [nodes, node = static_cast<const Node*>(nodes->data())]() mutable {
    for (int left = 20'000; left > 0; --left) node = node->next;
  };
}

Body transpose_by_index() {
  constexpr size_t n = 900;
  return [a = random_doubles(n * n), b = Doubles(n * n)]() mutable {
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j < n; ++j) b[j * n + i] = a[i * n + j];
    }
  };
}

Body transpose_by_pointer() {
  constexpr size_t rows = 1100;
  constexpr size_t columns = 1500;
  return [in = random_doubles(rows * columns), out = Doubles(rows * columns)]() mutable {
    double* to = out.data();
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = 0; row < rows; ++row) *to++ = in[row * columns + column];
    }
  };
}

Body stencil_flat() {
  constexpr size_t n = 800;
  return [u = random_doubles(n * n), v = Doubles(n * n)]() mutable {
    for (size_t i = n + 1; i < n * (n - 1) - 1; ++i) {
      v[i] = 0.2 * (u[i] + u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
    }
  };
}

Body stencil_of_rows() {
  using Grid = std::vector<Doubles>;
  constexpr size_t n = 1300;
  return [old = Grid(n, random_doubles(n)), next = Grid(n, Doubles(n))]() mutable {
    for (size_t y = 1; y + 1 < n; ++y) {
      for (size_t x = 1; x + 1 < n; ++x) {
        next[y][x] = (old[y - 1][x] + old[y][x - 1] + old[y][x + 1] + old[y + 1][x]) * 0.25;
      }
    }
  };
}

Body sparse_by_rows() {
  constexpr size_t rows = 60'000;
  std::vector<size_t> start(rows + 1);
  for (size_t row = 0; row < rows; ++row) start[row + 1] = start[row] + 8 + row % 7;
  return [start, column = random_below<unsigned>(rows, start.back()),
          value = random_doubles(start.back()), x = random_doubles(rows),
          y = Doubles(rows)]() mutable {
    for (size_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (size_t k = start[row]; k < start[row + 1]; ++k) sum += value[k] * x[column[k]];
      y[row] = sum;
    }
  };
}

Body sparse_by_entries() {
  struct Entry {
    size_t column;
    double value;
  };
  constexpr size_t n = 100'000;
  std::vector<std::vector<Entry>> matrix(n);
  const auto columns = random_below<size_t>(n, 14 * n);
  for (size_t k = 0; k < columns.size(); ++k) matrix[k / 14].push_back({columns[k], 0.5});
  return [matrix, x = random_doubles(n), y = Doubles(n)]() mutable {
    std::transform(matrix.begin(), matrix.end(), y.begin(), [&](const std::vector<Entry>& row) {
      double total = 0;
      for (const Entry& entry : row) total += entry.value * x[entry.column];
      return total;
    });
  };
}

}  // namespace

std::vector<Kind> memory_kinds() {
  return {{"triad", triad_by_index, triad_by_transform},
          {"copy", copy_by_index, copy_by_algorithm},
          {"sum", sum_by_loop, sum_by_accumulate},
          {"dot", dot_by_index, dot_by_inner_product},
          {"scan", scan_by_index, scan_by_partial_sum},
          {"gather", gather_by_index, gather_by_transform},
          {"scatter", scatter_by_index, scatter_by_iterator},
          {"chase", chase_indices, chase_pointers},
          {"transpose", transpose_by_index, transpose_by_pointer},
          {"stencil", stencil_flat, stencil_of_rows},
          {"sparse", sparse_by_rows, sparse_by_entries}};
}

}  // namespace twins
