#include <stdexcept>
#include <string>

#include <akin/scope.hpp>

#include "kernels.hpp"

constexpr unsigned block_size = 256;
constexpr int steps = 256;

__device__ unsigned place() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Bound by bandwidth.

__global__ void triad(float* a, const float* b, const float* c) {
  a[place()] = b[place()] + 3 * c[place()];
}

__global__ void squared_difference(float* a, const float* b, const float* c) {
  const float difference = b[place()] - c[place()];
  a[place()] = difference * difference;
}

// Bound by arithmetic.

__global__ void geometric_series(float* a, const float* b) {
  const float ratio = b[place()];
  float sum = 1;
  for (int step = 0; step < steps; ++step) sum = sum * ratio + 1;
  a[place()] = sum;
}

__global__ void quadratic_map(float* a, const float* b) {
  float x = b[place()];
  for (int step = 0; step < steps; ++step) x = x * x - 1.5F;
  a[place()] = x;
}

// Uncoalesced: each thread of a warp reads from a cache line of its own.

__global__ void strided_copy(float* a, const float* b, unsigned mask) {
  a[place()] = b[(place() * 33) & mask];
}

__global__ void hashed_gather(float* a, const float* b, unsigned mask) {
  const unsigned hash = place() * 2654435761U;
  a[place()] = b[(hash ^ (hash >> 15)) & mask];
}

static void check(cudaError_t result) {
  if (result == cudaSuccess) return;
  throw std::runtime_error{std::string{"CUDA says: "} + cudaGetErrorString(result)};
}

template <class Kernel, class... Arguments>
static void launch(const char* name, Kernel kernel, const Arrays& arrays, Arguments... arguments) {
  AKIN_SCOPE(name);  // the kernel belongs to this scope, though it runs after the scope has ended
  kernel<<<arrays.size / block_size, block_size>>>(arrays.a, arrays.b, arguments...);
  check(cudaGetLastError());
}

Arrays::Arrays(unsigned log2_size) : size{1U << log2_size} {
  check(cudaMalloc(&a, 3 * sizeof(float) * size));
  b = a + size;
  c = b + size;
  check(cudaMemset(a, 0x3e, 3 * sizeof(float) * size));  // about 0.19 in each element
}

Arrays::~Arrays() { cudaFree(a); }

void launch_triad(const Arrays& arrays) { launch("triad", triad, arrays, arrays.c); }

void launch_all(const Arrays& arrays) {
  launch_triad(arrays);
  launch("geometric_series", geometric_series, arrays);
  launch("strided_copy", strided_copy, arrays, arrays.size - 1);
  launch("squared_difference", squared_difference, arrays, arrays.c);
  launch("quadratic_map", quadratic_map, arrays);
  launch("hashed_gather", hashed_gather, arrays, arrays.size - 1);
}

void wait_for_gpu() { check(cudaDeviceSynchronize()); }
