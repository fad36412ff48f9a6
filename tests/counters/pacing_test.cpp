// Which calls are read, on a simulated clock whose ticks are nanoseconds.
#include <akin/detail/counters/counting_probe.hpp>
#include <akin/detail/features/events/totals.hpp>

#include "support/catch.hpp"

namespace pacing {

namespace counting = akin::detail::counting;

constexpr double read_nanoseconds = 500;

/// One thread with two kernels. Its groups have one event each, and take turns as PAPI's do.
class Thread {
 public:
  explicit Thread(std::size_t groups = 1)
      : accumulator_{{"test.",
                      {layout_.begin(), layout_.begin() + static_cast<long>(groups)},
                      true,
                      false,
                      {}},
                     counters_} {}

  void call(std::size_t kernel, std::uint64_t nanoseconds, std::uint64_t events) {
    const akin::Account account{&ledgers_.at(kernel), 0};
    probe_.on_edge({{}, account, true, now_});
    now_ += nanoseconds;
    events_ += events;
    probe_.on_edge({account, {}, false, now_});
  }

  [[nodiscard]] double total(std::size_t kernel, const std::string& event = "test.a") const {
    akin::Kernel sums;
    akin::Counts& counts = sums.batches.emplace_back().counts;
    for (std::size_t i = 0; i < counters_.names().size(); ++i) {
      if (ledgers_.at(kernel).has(i)) counts[counters_.names()[i]] = ledgers_.at(kernel).sum(i, 0);
    }
    const counting::SumsFormat sums_format = accumulator_.sums_format();
    counting::EventTotals{sums_format}.finish(sums);
    return counts.at(event);
  }

  [[nodiscard]] double overhead() const {
    return reads_ * read_nanoseconds / static_cast<double>(now_ - start);
  }

 private:
  struct FakeMeter final : counting::Meter {
    explicit FakeMeter(Thread& owner) : thread{owner} {}

    void read(counting::CounterDelta& delta, double wall_seconds) override {
      ++thread.reads_;
      for (counting::GroupDelta& group : delta) group = {wall_seconds, 0, {0}};
      delta[turn % delta.size()] = {wall_seconds, wall_seconds, {std::exchange(thread.events_, 0)}};
    }
    void select_group(std::uint64_t next) override { turn = next; }

    Thread& thread;
    std::uint64_t turn = 0;
  };

  static constexpr std::uint64_t start = 1'000'000'000;
  std::uint64_t now_ = start;
  std::uint64_t events_ = 0;
  double reads_ = 0;
  counting::Layout layout_{{{"a"}}, {{"b"}}, {{"c"}}};
  akin::Counters counters_;
  counting::EventAccumulator accumulator_;
  std::array<akin::detail::Ledger, 2> ledgers_{
      {{1, counters_.names().size()}, {2, counters_.names().size()}}};
  counting::CountingProbe probe_{std::make_unique<FakeMeter>(*this), accumulator_, read_nanoseconds,
                                 1e-9};
};

TEST_CASE("Reading costs a kernel of any length well under 1%", "[pacing]") {
  const std::uint64_t nanoseconds = GENERATE(1'000U, 10'000U, 100'000U, 300'000U, 10'000'000U);
  const std::uint64_t calls = 500'000'000 / nanoseconds;
  Thread thread;
  for (std::uint64_t call = 0; call < calls; ++call) thread.call(0, nanoseconds, 7);
  CAPTURE(nanoseconds);
  CHECK(thread.overhead() < 0.006);
  CHECK(thread.total(0) == Approx(7 * calls).epsilon(0.005));
}

TEST_CASE("A kernel's few calls are all read, however short and beside whatever", "[pacing]") {
  Thread thread;
  for (std::uint64_t call = 1; call <= 30; ++call) {
    for (int i = 0; i < 1000; ++i) thread.call(0, 100, 1);
    thread.call(1, 50, call);
  }
  CHECK(thread.total(1) == 465);
}

TEST_CASE("No pattern of calls misleads the estimate", "[pacing]") {
  const std::uint64_t period = GENERATE(2U, 3U, 7U, 16U);
  Thread thread;
  for (std::uint64_t call = 0; call < 20'000 * period; ++call) {
    const bool is_large = call % period == 0;
    thread.call(0, is_large ? 40'000 : 2'000, is_large ? 100 : 0);
  }
  CHECK(thread.total(0) == Approx(2e6).epsilon(0.15));
}

TEST_CASE("One long call of a short kernel counts once", "[pacing]") {
  Thread thread;
  for (int call = 0; call < 100'000; ++call) thread.call(0, 1000, 1);
  thread.call(0, 1'000'000'000, 1'000'000);
  CHECK(thread.total(0) == Approx(1'100'000).epsilon(0.002));
}

TEST_CASE("Groups that change between calls all reach each kernel", "[pacing]") {
  const std::size_t groups = GENERATE(2U, 3U);
  Thread thread{groups};
  for (int call = 0; call < 60; ++call) {
    thread.call(0, 1'000'000, 10);
    thread.call(1, 2'000'000, 1000);
  }
  for (const char* event : {"test.a", "test.b"}) {
    CHECK(thread.total(0, event) == Approx(600));
    CHECK(thread.total(1, event) == Approx(60'000));
    CHECK(thread.total(1, event + std::string{".counted"}) ==
          Approx(0.12 / double(groups)).epsilon(0.1));
  }
}

}  // namespace pacing
