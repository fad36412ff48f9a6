#include <akin/akin.hpp>
#include <akin/integrations/catch2.hpp>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#endif

#include "kernels.hpp"

TEST_CASE("A daxpy stands for the update, but not for the sum") {
  Plate x(side * side, 1);
  Plate y(side * side, 2);
  const akin::Kernel daxpy = akin::measure("daxpy", [&] {
    for (std::size_t i = 0; i < y.size(); ++i) y[i] += 3 * x[i];
  });
  const akin::Kernel step = akin::measure("update", [&] { update(y, x); });
  const akin::Kernel sum = akin::measure("total heat", [&] { return total_heat(x); });

  CHECK_THAT(daxpy, akin::IsSimilarTo(step, 0.8));
  CHECK_THAT(daxpy, !akin::IsSimilarTo(sum, 0.8));
}
