// Brings OpenMP to a host that has none.
#include <omp.h>

#include <akin/scope.hpp>

#include "loads.hpp"

extern "C" void run_plugin() {
  AKIN_SCOPE("region");
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    AKIN_SCOPE("own");
    loads::hash_for(0.3);
  } else {
    loads::divide_for(0.3);
  }
}
