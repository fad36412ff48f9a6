// `measure` of bodies that change their own input.
#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

#include "live.hpp"
#include "support/scratch.hpp"

namespace {

template <class... Callables>
std::string stderr_of_measure(Callables... callables) {
  const Scratch scratch;
  const int original = dup(STDERR_FILENO);
  std::FILE* file = std::fopen(scratch.path("err").c_str(), "w");
  REQUIRE((original >= 0 && file != nullptr));
  dup2(fileno(file), STDERR_FILENO);
  static_cast<void>(akin::measure("body", callables...));
  dup2(original, STDERR_FILENO);
  close(original);
  std::fclose(file);
  return scratch.read("err");
}

template <class Value>
std::vector<Value> shuffled_indices(std::size_t size) {
  std::vector<Value> values(size);
  std::iota(values.begin(), values.end(), Value{0});
  std::shuffle(values.begin(), values.end(), std::mt19937{1});
  return values;
}

}  // namespace

TEST_CASE("A reset runs before each call, and is neither timed nor counted", "[measure]") {
  akin::select_backends("timer");
  bool is_fresh = false;
  int stale_calls = 0;
  const auto body = [&] {
    AKIN_SCOPE("inner", akin::Work{3, 0});
    if (!std::exchange(is_fresh, false)) ++stale_calls;
  };
  const auto reset = [&] {
    AKIN_SCOPE("reset", akin::Work{100, 0});
    std::thread{[] {
      AKIN_BEGIN("on the reset's thread", akin::Work{1000, 0});
      AKIN_END("on the reset's thread");
    }}.join();
    usleep(2000);
    is_fresh = true;
  };
  AKIN_BEGIN("around");
  const akin::Kernel kernel = akin::measure("body", body, reset);
  AKIN_END("around");
  CHECK(stale_calls == 0);
  CHECK(kernel.call_times.quantile(0.5) < 0.0005);
  CHECK(count_of(kernel, "work.flops") == 3 * kernel.calls);
  const akin::Profile profile = akin::snapshot();
  CHECK(profile.kernels().size() == 1);
  CHECK(profile["around"].seconds < 0.002 * kernel.calls);
  CHECK(profile.warnings().empty());
}

TEST_CASE("A reset's samples go to no kernel", "[sampler]") {
  NEEDS_SAMPLER();
  AKIN_BEGIN("around");
  const akin::Kernel kernel = akin::measure(
      "body", [] { loads::hash(1'000'000); }, [] { loads::divide(1'000'000); });
  AKIN_END("around");
  CHECK(load_seen_in(kernel) == "hash");
  const std::string around = load_seen_in("around");  // it has akin's own work between calls
  CHECK((around != "divide" && around != "both"));
}

TEST_CASE("measure passes on its reset's exception, and works afterwards", "[measure]") {
  akin::select_backends("timer");
  const auto body = [] { AKIN_SCOPE("inner", akin::Work{1, 0}); };
  const auto throws = [] { throw std::runtime_error{"from the reset"}; };
  CHECK_THROWS_WITH(akin::measure("body", body, throws), "from the reset");
  { AKIN_SCOPE("after"); }
  CHECK(akin::snapshot()["after"].calls == 1);
  const akin::Kernel kernel = akin::measure("body", body);
  CHECK(count_of(kernel, "work.flops") == kernel.calls);
}

TEST_CASE("measure says when a body changes its input, unless a reset restores it", "[measure]") {
  akin::select_backends("timer");
  const std::vector<double> original = shuffled_indices<double>(100'000);
  std::vector<double> values = original;
  const auto sort = [&] { loads::sort(values.data(), values.size()); };
  CHECK_THAT(stderr_of_measure(sort), Says("first call of measure(\"body\") is unlike the rest"));
  CHECK(stderr_of_measure(sort, [&] { values = original; }).empty());
}

TEST_CASE("measure says when a body gets slower", "[measure]") {
  akin::select_backends("timer");
  std::size_t steps = 0;
  CHECK_THAT(stderr_of_measure([&] { loads::hash(steps += 100); }), Says("unlike the rest"));
}

TEST_CASE("measure says when a body's values decay to subnormal ones", "[sampler]") {
  NEEDS_SAMPLER();
  std::vector<double> values(1000, 1);
  const auto damp = [&] { loads::damp(values.data(), values.size()); };
  CHECK_THAT(stderr_of_measure(damp), Says("subnormal"));
  CHECK(stderr_of_measure(damp).empty());  // now they are subnormal from the start
  CHECK(stderr_of_measure([] { loads::hash(1000); }).empty());
  CHECK(std::fetestexcept(FE_UNDERFLOW) != 0);
}

TEST_CASE("A first call that is merely cold draws no word", "[measure]") {
  SECTION("new pages") {
    constexpr std::size_t size = std::size_t{32} << 20U;
    const std::unique_ptr<char, void (*)(void*)> memory{static_cast<char*>(std::malloc(size)),
                                                        std::free};
    const auto touch = [&] {
      for (std::size_t at = 0; at < size; at += 4096) memory.get()[at] = 1;
    };
    CHECK(stderr_of_measure(touch).empty());
  }
  SECTION("cold caches") {
    constexpr std::size_t lines = 16'384;
    constexpr std::size_t stride = 16;
    const std::vector<std::size_t> order = shuffled_indices<std::size_t>(lines);
    std::vector<std::size_t> next(lines * stride);
    for (std::size_t i = 0; i < lines; ++i) next[order[i] * stride] = order[(i + 1) % lines];
    const auto chase = [links = next.data()] {
      std::size_t at = 0;
      for (std::size_t i = 0; i < lines; ++i) at = links[at * stride];
      return at;
    };
    std::vector<char> other_data(std::size_t{64} << 20U);
    for (std::size_t at = 0; at < other_data.size(); at += 64) other_data[at] = 1;
    CHECK(stderr_of_measure(chase).empty());
  }
  SECTION("a pool's start") {
    bool has_pool = false;
    const auto start_pool = [&] {
      if (std::exchange(has_pool, true)) return loads::hash(1000);
      std::thread{pause}.detach();
      loads::hash_for(0.005);
    };
    CHECK(stderr_of_measure(start_pool).empty());
  }
}
