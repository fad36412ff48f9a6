// A library with one kernel, whose name is the macro NAME.

[[gnu::noinline]] double NAME(const double* x, long n) {
  double value = 1;
  for (long i = 0; i < n; ++i) value = x[i] / value + 1;
  return value;
}

extern "C" double plugin_kernel(const double* x, long n) { return NAME(x, n) + 1; }
