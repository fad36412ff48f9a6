// The sampler on running code. CTest runs each case with both sample sources.
#include <random>
#include <thread>
#include <vector>

#include <akin/analysis/similarity.hpp>
#include <akin/collect/measure.hpp>
#include <akin/model/features.hpp>
#include <akin/model/kernel.hpp>
#include <akin/scope.hpp>

#include "live.hpp"

namespace {

akin::Kernel measure_triad(std::size_t bytes) {
  const std::size_t size = bytes / (3 * sizeof(double));
  std::vector<double> a(size);
  const std::vector<double> b(size, 1);
  const std::vector<double> c(size, 2);
  return akin::measure("triad", [&] { loads::triad(a.data(), b.data(), c.data(), size); });
}

akin::Kernel measure_sort() {
  std::vector<double> shuffled(20'000);
  std::minstd_rand random{1};
  for (double& value : shuffled) value = static_cast<double>(random());
  std::vector<double> values;
  return akin::measure("sort", [&] {
    values = shuffled;
    loads::sort(values.data(), values.size());
  });
}

}  // namespace

TEST_CASE("The sampler says which source it uses", "[sampler]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("kernel"); }
  CHECK(status_of("sampler").available);
  CHECK_THAT(status_of("sampler").reason, Says(uses_ring() ? "ring source" : "signal source ("));
}

TEST_CASE("Samples belong to the innermost scope, and none to unmarked code", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("outer");
    loads::hash_for(0.1);
    {
      AKIN_SCOPE("inner");
      loads::divide_for();
    }
    loads::hash_for(0.1);
  }
  loads::divide_for();
  CHECK(load_seen_in("outer") == "hash");
  CHECK(load_seen_in("inner") == "divide");
}

TEST_CASE("Threads that live for less than the period get features too", "[sampler]") {
  NEEDS_SAMPLER();
  for (int task = 0; task < 500; ++task) {
    std::thread{[] {
      AKIN_SCOPE("task");
      loads::divide_for(0.001);
    }}.join();
  }
  CHECK(load_seen_in("task") == "divide");
}

TEST_CASE("Scopes far shorter than the period get features once they add up", "[sampler]") {
  NEEDS_SAMPLER();
  loads::repeat_for(1, [] {
    for (int i = 0; i < 100; ++i) {
      {
        AKIN_SCOPE("divide");
        loads::divide(4000);
      }
      AKIN_SCOPE("hash");
      loads::hash(10'000);
    }
  });
  CHECK(load_seen_in("divide") == "divide");
  CHECK(load_seen_in("hash") == "hash");
}

TEST_CASE("A long scope is sampled to its end", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("long");
    loads::divide_for(0.7);  // more samples than a ring holds
    loads::hash_for(0.7);
  }
  CHECK(load_seen_in("long") == "both");
}

TEST_CASE("Each thread's samples go to its own scope", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("main");
    std::thread marked{[] {
      AKIN_SCOPE("other");
      loads::hash_for();
    }};
    loads::divide_for();
    marked.join();
  }
  CHECK(load_seen_in("main") == "divide");
  CHECK(load_seen_in("other") == "hash");
}

TEST_CASE("Too few samples give no features, and a message with the remedy", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("brief");
    loads::divide_for(0.01);
  }
  const akin::Kernel brief = akin::snapshot()["brief"];
  CHECK(akin::features(brief).empty());
  CHECK_THROWS_WITH(akin::similarity(brief, brief),
                    Says("too few samples") && Says("use akin::measure"));
}

TEST_CASE("AKIN_SAMPLER_HZ sets the rate", "[sampler]") {
  NEEDS_SAMPLER();
  const int rate = uses_ring() ? 2000 : 50;  // a timer can't outrun Linux's tick
  setenv("AKIN_SAMPLER_HZ", std::to_string(rate).c_str(), 1);
  {
    AKIN_SCOPE("kernel");
    loads::divide_for(0.5);
  }
  CHECK(count_of(akin::snapshot()["kernel"], "samples.work") == Approx(0.5 * rate).epsilon(0.5));
}

TEST_CASE("Samples stand for CPU time, whatever rate the source reaches", "[sampler]") {
  NEEDS_SAMPLER();
  setenv("AKIN_SAMPLER_HZ", "4000", 1);
  {
    AKIN_SCOPE("kernel");
    loads::divide_for(0.5);
  }
  CHECK(count_of(akin::snapshot()["kernel"], "samples.seconds") == Approx(0.5).epsilon(0.5));
}

TEST_CASE("A rate that is no number is refused, with the range", "[sampler]") {
  NEEDS_SAMPLER();
  setenv("AKIN_SAMPLER_HZ", "3k", 1);
  { AKIN_SCOPE("kernel"); }
  CHECK_THAT(status_of("sampler").reason, Says("'3k'") && Says("from 10 to 10000"));
}

TEST_CASE("A reset discards the samples that are still on their way", "[sampler]") {
  NEEDS_SAMPLER();
  {
    AKIN_SCOPE("kernel");
    loads::divide_for();
    akin::reset();
    loads::hash_for();
  }
  CHECK(load_seen_in("kernel") == "hash");
}

TEST_CASE("measure samples its body's inner scopes, and forgets earlier bodies", "[sampler]") {
  NEEDS_SAMPLER();
  CHECK(load_seen_in(akin::measure("first", [] { loads::hash(100'000); })) == "hash");
  CHECK(load_seen_in(akin::measure("second", [] {
          const akin::Scope scope{"inner"};
          loads::divide(100'000);
        })) == "divide");
  CHECK(akin::snapshot().kernels().empty());
}

TEST_CASE("A kernel is like itself, unlike a sort, and unlike itself out of cache", "[sampler]") {
  NEEDS_SAMPLER();
  const akin::Kernel small = measure_triad(std::size_t{16} << 10U);
  CHECK(akin::similarity(small, measure_triad(std::size_t{16} << 10U)) > 0.9);
  const akin::Kernel sort = measure_sort();
  CHECK(akin::similarity(small, sort, {"sampled"}) < 0.3);
  CHECK(akin::similarity(small, sort) < 0.5);  // neither waits for memory
  const akin::Kernel large = measure_triad(std::size_t{128} << 20U);
  CHECK(akin::features(small).at("sampled.working_set") < 0.2);
  CHECK(akin::features(large).at("sampled.working_set") > 0.6);
}
