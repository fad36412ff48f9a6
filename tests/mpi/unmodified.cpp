// A program without scopes, whose first rank only waits for the others.
#include <mpi.h>

[[gnu::noinline]] void work(long steps) {
  volatile double value = 1;
  for (long i = 0; i < steps; ++i) value = 2 / (value + 2);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  work(100'000'000L * rank);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
