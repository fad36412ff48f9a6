// Three kinds of GPU kernel, and a twin of each that computes something else.
#pragma once

/// Three arrays on the GPU. The usual size is larger than any of its caches.
struct Arrays {
  explicit Arrays(unsigned log2_size = 26);
  ~Arrays();
  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;

  unsigned size;
  float* a = nullptr;
  float* b = nullptr;
  float* c = nullptr;
};

/// Launches each of the six in a scope of its name, and returns before they have run.
void launch_all(const Arrays& arrays);

void launch_triad(const Arrays& arrays);

/// Throws if a kernel has failed.
void wait_for_gpu();
