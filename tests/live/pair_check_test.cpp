// What the check of pairs concludes from a simulated thread, whose data the tests rewrite.
#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include <akin/detail/sampler/estimates/kernel_meter.hpp>

#include "machine_code.hpp"
#include "support/catch.hpp"

// Each of the `rdi` bytes at `rsi` says how often an inner loop iterates. rcx counts the rows.
MACHINE_CODE(rows_of_given_lengths,
             "movzbl (%rsi,%rcx),%eax; 2: dec %eax; jnz 2b; inc %rcx; cmp %rcx,%rdi; jne 1b");

namespace {

/// The thread has had ten samples in its loop, and has three periods to go.
class ThreadInLoop {
 public:
  static constexpr std::size_t rows_per_period = 1000;
  static constexpr std::size_t samples = 10;
  static constexpr std::size_t rows_done = samples * rows_per_period;
  static constexpr std::size_t all_rows = rows_done + 3 * rows_per_period;

  ThreadInLoop() {
    stream_.pace.period = stream_.pace.usual_period = std::chrono::milliseconds{3};
    tools_.budget.set_effort(1000);  // so that no walk is skipped on a slow machine
  }

  /// Shortens this many rows from the first on, and restores the others.
  void shorten(std::size_t count) {
    std::fill(lengths_.begin(), lengths_.end(), full_length);
    std::fill_n(lengths_.begin(), count, full_length / 4);
  }

  void vary_lengths() {
    std::minstd_rand random{1};
    for (std::uint8_t& length : lengths_) length = static_cast<std::uint8_t>(150 + random() % 50);
  }

  /// The first samples are drained without a check, as when a kernel doesn't need one yet.
  void walk_early() {
    for (std::size_t i = 1; i < samples; ++i) add_sample(i * rows_per_period);
    stream_.drain([](auto&&...) { return true; });
    add_sample(rows_done);
    stream_.drain([&](auto /*running_kernels*/, auto /*position*/, auto& sample, auto* previous) {
      check.walk_early(reader_, tools_, stream_, *previous, sample, seconds_);
      return true;
    });
  }

  /// Each round comes at twice the kernel's time, so that each has a repeat.
  void walk_late(int rounds = 1) {
    for (int i = 0; i < rounds; ++i) check.walk_late(reader_, tools_, seconds_ *= 2);
  }

  /// Gives the meter a round with the samples of a new call.
  void meter_call(bool has_ended) {
    end_call();
    for (std::size_t i = 1; i <= samples; ++i) add_sample(i * rows_per_period);
    if (has_ended) end_call();
    stream_.drain([&](auto /*running_kernels*/, auto /*position*/, auto& sample, auto* previous) {
      meter_.add_sample(reader_, stream_, previous, sample);
      return true;
    });
    meter_.end_round(reader_);
  }

  [[nodiscard]] double instructions_per_row() const {
    using akin::detail::sampler::Readings;
    const auto sum = [&](Readings::Sum which) {
      return ledger_.sum(static_cast<std::size_t>(tools_.counters.pairs[which]), 0);
    };
    return sum(Readings::instructions) / sum(Readings::weight) / rows_per_period;
  }

  akin::detail::sampler::PairCheck check;

 private:
  static constexpr std::uint8_t full_length = 200;

  void end_call() { stream_.own_markers.mark(stream_.ring, &ledger_); }

  void add_sample(std::size_t row) {
    using akin::detail::sampler::Ring;
    akin::detail::sampler::Sample sample{};
    sample.header = {PERF_RECORD_SAMPLE, 0, Ring::slot_size};
    sample.ip = address_of(rows_of_given_lengths);
    sample.rdi = all_rows;
    sample.rsi = address_of(lengths_.data());
    sample.rcx = row;
    perf_event_mmap_page* page = stream_.ring.page();
    std::memcpy(reinterpret_cast<char*>(page) + Ring::page_size + page->data_head % Ring::data_size,
                &sample, sizeof sample);
    page->data_head += Ring::slot_size;
  }

  std::vector<std::uint8_t> lengths_ = std::vector<std::uint8_t>(all_rows, full_length);
  pid_t reader_ = akin::detail::this_thread_id();
  double seconds_ = 0.03;
  akin::Counters counters_;
  akin::detail::sampler::CodeCache cache_;
  akin::detail::sampler::MeterTools tools_{cache_, akin::detail::sampler::RateCounters{counters_}};
  akin::detail::sampler::Stream stream_;
  akin::detail::Ledger ledger_{0, counters_.names().size()};
  akin::detail::sampler::RewriteFindings findings_;
  akin::detail::sampler::KernelHoldBudget holds_;
  akin::detail::sampler::KernelMeter meter_{tools_, ledger_, findings_, holds_};
};

}  // namespace

TEST_CASE_METHOD(ThreadInLoop, "Data that stays raises no doubt about pairs", "[walk]") {
  // A repeat that tried other iterations would find other lengths.
  vary_lengths();
  walk_early();
  CHECK(check.chance_of_miss() == 1);
  walk_late(10);
  CHECK(check.chance_of_miss() < 0.05);
  CHECK(check.doubt() == 0);
}

TEST_CASE_METHOD(ThreadInLoop, "Rewriting shows whether or not the host restores the data",
                 "[walk]") {
  const std::size_t lag = GENERATE(10U, 2500U);
  const bool is_restored = GENERATE(false, true);
  shorten(rows_done - lag);
  walk_early();
  shorten(is_restored ? 0 : all_rows - lag);
  walk_late();
  CHECK(check.doubt() >= akin::detail::sampler::largest_error);
}

TEST_CASE_METHOD(ThreadInLoop, "A gap counts at once in a short kernel", "[walk]") {
  walk_early();
  walk_late(5);
  shorten(all_rows);
  walk_late();
  CHECK(check.doubt() >= akin::detail::sampler::largest_error);
}

TEST_CASE_METHOD(ThreadInLoop, "A gap counts in a long kernel only if that runs on", "[walk]") {
  walk_early();
  walk_late(10);
  shorten(all_rows);
  walk_late();
  CHECK(check.doubt() == 0);
  walk_late();
  CHECK(check.doubt() >= akin::detail::sampler::largest_error);
}

TEST_CASE_METHOD(ThreadInLoop, "Pairs of a call that ended before the check began don't count",
                 "[walk]") {
  shorten(all_rows);
  meter_call(/*has_ended=*/true);
  CHECK(instructions_per_row() == Approx(104));
  shorten(0);
  for (int call = 0; call < 10; ++call) meter_call(/*has_ended=*/false);
  CHECK(instructions_per_row() == Approx(404));
}
