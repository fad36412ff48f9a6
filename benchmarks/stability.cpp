// Does a kernel look like itself when it is measured again, and unlike what it is not?
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <future>
#include <map>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include <akin/detail/system/stopwatch.hpp>
#include <akin/similarity.hpp>

#include "twins/kinds.hpp"

namespace {

twins::Body triad_on(std::size_t bytes) {
  const std::size_t size = bytes / (3 * sizeof(double));
  return [a = twins::Doubles(size), b = twins::Doubles(size, 1), c = twins::Doubles(size, 2),
          size]() mutable {
    for (std::size_t i = 0; i < size; ++i) a[i] = b[i] + 0.5 * c[i];
  };
}

twins::Body first_of_kind(std::string_view name) {
  for (const twins::Kind& kind : twins::all_kinds()) {
    if (kind.name == name) return kind.first();
  }
  return {};
}

/// Another thread streams through memory meanwhile.
akin::Kernel measure_beside_load(const char* name, const twins::Body& body) {
  static const twins::Body stream = triad_on(std::size_t{96} << 20U);
  std::atomic<bool> done{false};
  [[maybe_unused]] const std::future<void> load = std::async(std::launch::async, [&] {
    while (!done) stream();
  });
  akin::Kernel kernel = akin::measure(name, body);
  done = true;
  return kernel;
}

using Figures = std::vector<std::pair<double, const char*>>;

void print_range(const char* title, Figures figures) {
  std::sort(figures.begin(), figures.end());
  fmt::print("{:<38} median {:.3f}, from {:.3f} ({}) to {:.3f} ({})\n", title,
             figures[figures.size() / 2].first, figures.front().first, figures.front().second,
             figures.back().first, figures.back().second);
}

/// Each round takes a minute, and is compared with the rounds before it.
void measure_each_again(int rounds) {
  Figures again;
  Figures seconds;
  std::map<std::string_view, std::vector<akin::Kernel>> earlier;
  for (int round = 0; round < rounds; ++round) {
    const akin::detail::Stopwatch of_round;
    for (const twins::Kind& kind : twins::all_kinds()) {
      const twins::Body body = kind.first();
      const akin::detail::Stopwatch stopwatch;
      const akin::Kernel now =
          round % 2 == 0 ? akin::measure(kind.name, body) : measure_beside_load(kind.name, body);
      if (round % 2 == 0) seconds.emplace_back(stopwatch.seconds(), kind.name);
      for (const akin::Kernel& before : earlier[kind.name])
        again.emplace_back(akin::similarity(before, now), kind.name);
      earlier[kind.name].push_back(now);
    }
    if (round + 1 < rounds)
      std::this_thread::sleep_for(std::chrono::duration<double>{60 - of_round.seconds()});
  }
  print_range("similarity to itself", again);
  const auto is_low = [](const auto& figure) { return figure.first < 0.9; };
  fmt::print("{:<38} {} of {}\n", "under 0.9", std::count_if(again.begin(), again.end(), is_low),
             again.size());
  print_range("seconds that measure takes", seconds);
}

void tell_apart() {
  const akin::Kernel small = akin::measure("small", triad_on(std::size_t{16} << 10U));
  const akin::Kernel medium = akin::measure("medium", triad_on(std::size_t{256} << 10U));
  const akin::Kernel large = akin::measure("large", triad_on(std::size_t{512} << 20U));
  const akin::Kernel sort = akin::measure("sort", first_of_kind("sort"));
  fmt::print("{:<38} {:.3f}, {:.3f}, {:.3f}\n", "sort to triads on 16 KB, 256 KB, 512 MB",
             akin::similarity(sort, small), akin::similarity(sort, medium),
             akin::similarity(sort, large));
  fmt::print("{:<38} {:.3f}\n", "triad on 16 KB to triad on 512 MB",
             akin::similarity(small, large));
}

}  // namespace

int main() try {
  measure_each_again(6);  // every other one beside a busy core
  tell_apart();
} catch (const std::exception& error) {
  std::fprintf(stderr, "stability: %s\n", error.what());
  return 2;
}
