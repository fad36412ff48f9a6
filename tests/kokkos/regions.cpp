// A Kokkos program whose regions are awkward in the way that its argument names.
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <string>

#include <akin/scope.hpp>

namespace {

using Kokkos::Profiling::popRegion;
using Kokkos::Profiling::pushRegion;

void launch(const char* label) {
  Kokkos::parallel_for(label, 1, [](int) { usleep(10'000); });
}

void pop_once_too_often() {
  pushRegion("solve");
  popRegion();
  popRegion();
}

void share_labels() {
  pushRegion("outer");
  for (int step = 0; step < 3; ++step) {
    pushRegion("alone");
    launch("alone");
    popRegion();
  }
  pushRegion("several");
  usleep(30'000);
  for (int step = 0; step < 5; ++step) {
    launch("other");
    launch("several");
  }
  popRegion();
  popRegion();

  pushRegion("parted");
  {
    AKIN_SCOPE("own scope");
    launch("parted");
    launch("parted");
  }
  popRegion();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string name = argc > 1 ? argv[1] : "";
  const Kokkos::ScopeGuard kokkos{argc, argv};
  if (name == "extra_pop") pop_once_too_often();
  if (name == "same_label") share_labels();
}
