// How much time the command may take from a program that it samples.
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include <akin/detail/sampler/program/allowance.hpp>
#include <akin/detail/sampler/program/program_sampler.hpp>

#include "support/catch.hpp"

namespace allowance {

using namespace akin::detail::sampler;

/// Returns the share of 100 s that an analysis gets if it takes all that it may.
double share_taken(std::size_t cpus, std::size_t threads, bool takes_bursts) {
  constexpr double round_seconds = 0.025;
  Allowance allowed{cpus, takes_bursts, 1e9};
  double taken = 0;
  for (int i = 0; i < 4000; ++i) {
    const Allowance::Round round{round_seconds, round_seconds * static_cast<double>(threads),
                                 threads, allowed.has_time_for_samples() ? 0.002 : 0,
                                 allowed.has_time_for_bursts() ? 0.002 : 0};
    allowed.add(round);
    taken += round.on_samples + round.on_bursts;
  }
  return taken / 100;
}

TEST_CASE("The analysis takes no more from many busy threads than from few", "[times]") {
  const bool takes_bursts = GENERATE(false, true);
  const Approx without_idle_cpu = Approx(takes_bursts ? 0.0045 : 0.0033).epsilon(0.05);
  for (const std::size_t threads : {1U, 2U, 128U}) {
    CHECK(share_taken(threads, threads, takes_bursts) == without_idle_cpu);
    CHECK(share_taken(0, threads, takes_bursts) == without_idle_cpu);
    CHECK(share_taken(threads + 1, threads, takes_bursts) ==
          Approx(takes_bursts ? 0.022 : 0.011).margin(0.001));
  }
}

[[gnu::noinline]] void sampled_function(long iterations) {
  asm volatile("1: sub $1, %0; jne 1b" : "+r"(iterations));
}

/// Stands for a large node: each of 64 threads has run `sampled_function` since the last reading.
class ManyThreads final : public Feed {
 public:
  [[nodiscard]] std::chrono::nanoseconds period() const override {
    return std::chrono::milliseconds{3};
  }
  [[nodiscard]] std::chrono::nanoseconds time_to_fill() const override {
    return std::chrono::seconds{1};
  }
  void attach(pid_t /*child*/) override {}

  void read(FeedListener& listener) override {
    Sample sample{};
    sample.ip = reinterpret_cast<akin::detail::Address>(&sampled_function);
    for (const double now = clock_.seconds(); seconds_ < now; seconds_ += 0.003) {
      for (const pid_t thread : threads_.ids) listener.on_sample(getpid(), thread, sample);
    }
  }

 private:
  /// The sampler tells threads apart only while they live.
  struct IdleThreads {
    IdleThreads() {
      for (std::thread& thread : threads) {
        std::promise<pid_t> id;
        std::future<pid_t> known = id.get_future();
        thread = std::thread{[ended = ended, own = std::move(id)]() mutable {
          own.set_value(akin::detail::this_thread_id());
          ended.wait();
        }};
        ids.push_back(known.get());
      }
    }
    ~IdleThreads() {
      end.set_value();
      for (std::thread& thread : threads) thread.join();
    }

    std::promise<void> end;
    std::shared_future<void> ended = end.get_future();
    std::array<std::thread, 64> threads;
    std::vector<pid_t> ids;
  };

  IdleThreads threads_;
  akin::detail::Stopwatch clock_;
  double seconds_ = 0;
};

TEST_CASE("About eight threads' worth of samples are used", "[times]") {
  const auto stride_for = [](std::size_t threads, double load) {
    Allowance allowed{128, true, 0};
    allowed.add({0.03, 0.03 * load, threads});
    return allowed.stride();
  };
  CHECK(stride_for(1, 1) == 1);
  CHECK(stride_for(8, 8.5) == 1);
  CHECK(stride_for(20, 2) == 1);
  CHECK(stride_for(64, 63) == 8);
}

TEST_CASE("The samples that are used stand for all the time of many threads", "[times]") {
  ManyThreads feed;
  ProgramSampler sampler{feed, false, false};
  while (sampler.sampled_seconds() < 64) {
    std::this_thread::sleep_for(std::chrono::milliseconds{30});
    sampler.run_round();
  }
  const akin::Run run = sampler.runs({}, false).at(0);
  REQUIRE(run.kernels.size() == 1);
  CHECK(run.kernels[0].name == "allowance::sampled_function");
  CHECK(run.kernels[0].seconds == Approx(sampler.sampled_seconds()).epsilon(0.03));
}

}  // namespace allowance
