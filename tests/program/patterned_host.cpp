// A program without scopes, whose branch on data follows a pattern that any core learns. Its calls
// are too short to be counted, and no integer tells them apart.
#include <cstddef>
#include <vector>

[[gnu::noinline]] void masked(const std::vector<int>& mask) {
  for (const int is_set : mask) {
    if (is_set != 0) asm volatile("nop");
  }
}

int main() {
  std::vector<int> mask(3000);
  for (std::size_t i = 0; i < mask.size(); i += 3) mask[i] = 1;
  // NOLINTNEXTLINE(clang-analyzer-security.FloatLoopCounter): it hides the count from a walk
  for (double calls = 0; calls < 300'000; ++calls) masked(mask);
}
