// A unit test that asks whether a proxy still behaves like the kernel that it stands for.
#include <algorithm>
#include <cstddef>
#include <vector>

#include <akin/integrations/catch2.hpp>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#endif

TEST_CASE("The triad stands for the position update, and a search does not") {
  constexpr std::size_t size = 1'000'000;
  const std::vector<double> before(size, 1);
  const std::vector<double> velocity(size, 2);
  std::vector<double> after(size);

  const akin::Kernel update = akin::measure("position update", [&] {
    std::transform(before.begin(), before.end(), velocity.begin(), after.begin(),
                   [](double x, double v) { return x + 0.01 * v; });
  });
  const akin::Kernel triad = akin::measure("triad", [&] {
    for (std::size_t i = 0; i < size; ++i) after[i] = before[i] + 3 * velocity[i];
  });
  const akin::Kernel search =
      akin::measure("search", [&] { return std::find(before.begin(), before.end(), 0.0); });

  CHECK_THAT(triad, akin::IsSimilarTo(update, 0.9));
  CHECK_THAT(search, !akin::IsSimilarTo(update, 0.5));
}
