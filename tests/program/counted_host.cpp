// A program without scopes, whose two kernels run known numbers of instructions. Its argument is
// the length of a call, in iterations. With a second one, no integer tells the calls apart.
#include <cstdlib>

// Each iteration has four instructions in the first kernel, and six in the second.
[[gnu::noinline]] void four(long iterations) {
  long value = 3;
  asm volatile("1: imul %1, %1; add $1, %1; sub $1, %0; jne 1b" : "+r"(iterations), "+r"(value));
}

[[gnu::noinline]] void six(long iterations) {
  long value = 3;
  asm volatile("1: imul %1, %1; add $1, %1; imul %1, %1; add $1, %1; sub $1, %0; jne 1b"
               : "+r"(iterations), "+r"(value));
}

int main(int count, char** words) {
  constexpr long all_iterations = 1'000'000'000;
  const long iterations = std::strtol(words[1], nullptr, 10);
  if (count > 2) {
    // NOLINTNEXTLINE(clang-analyzer-security.FloatLoopCounter): it hides the count from a walk
    for (double done = 0; done < all_iterations; done += static_cast<double>(iterations))
      four(iterations);
    return 0;
  }
  for (long calls = all_iterations / iterations; calls > 0; --calls) {
    four(iterations);
    six(iterations);
  }
}
