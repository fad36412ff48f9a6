// A program for `unmodified_study.py cost` whose speed other guests of a VM hardly change, since it
// only waits for a chain of multiplications. Its threads meet at a barrier after each step.
// Usage: steady_load THREADS STEPS, where a step takes about a millisecond.
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

[[gnu::noinline]] void step() {
  static thread_local volatile std::uint64_t state = 3;
  std::uint64_t value = state;
  for (int i = 0; i < 1'000'000; ++i) value = value * value + 1;
  state = value;
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const long threads = std::strtol(words[1], nullptr, 10);
  const long steps = std::strtol(words[2], nullptr, 10);
  std::atomic<long> arrivals{0};
  const auto work = [&] {
    for (long done = 1; done <= steps; ++done) {
      step();
      ++arrivals;
      while (arrivals < done * threads) continue;
    }
  };
  std::vector<std::thread> others;
  for (long i = 1; i < threads; ++i) others.emplace_back(work);
  work();
  for (std::thread& other : others) other.join();
}
