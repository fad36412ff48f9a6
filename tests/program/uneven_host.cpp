// A program without scopes, whose loops do uneven work. Without an argument it runs `skewed`, which
// takes 6.7e9 instructions in all. With one it runs `converging`, which takes about 1e10.
#include <cstddef>
#include <vector>

// Most of the time goes to runs of long rows, but most rows are short.
[[gnu::noinline]] void skewed(const std::vector<long>& rows) {
  long value = 3;
  for (long length : rows) {
    asm volatile("1: imul %1, %1; add $1, %1; sub $1, %0; jne 1b" : "+r"(length), "+r"(value));
  }
}

// The inner loop may run 100 times, but a value in a vector register ends it after 50.
[[gnu::noinline]] void converging(long cells, double start, double divisor, double tolerance) {
  for (; cells > 0; --cells) {
    long left = 100;
    double residual = start;
    asm volatile(
        "1: .rept 20; nop; .endr; sub $1, %0; je 2f; divsd %2, %1; comisd %3, %1; ja 1b; 2:"
        : "+r"(left), "+x"(residual)
        : "x"(divisor), "x"(tolerance));
  }
}

int main(int count, char** /*words*/) {
  std::vector<long> rows(20'000);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i % 100 < 20 ? 400 : 4;
  for (int call = 0; call < 1000; ++call) {
    if (count == 1) skewed(rows);
    if (count > 1) converging(8000, count / 2.0, 2, 1e-15);
  }
}
