#include "variants.hpp"

#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/error.hpp>

#include "heat/plate.hpp"

namespace suite {

namespace serial {
Variant start();
}
namespace openmp {
Variant start();
}
namespace kokkos {
Variant start();
}

namespace {

template <heat::Solver Solve>
Variant with_heat(Variant variant) {
  variant.programs.push_back([](Bench& bench) { heat::run(bench, Solve); });
  return variant;
}

struct Choice {
  const char* name;
  Variant (*start)();
};

const std::vector<Choice> choices{
    {"serial", [] { return with_heat<heat::solve_serial>(serial::start()); }},
#ifdef SUITE_HAS_OPENMP
    {"openmp", [] { return with_heat<heat::solve_openmp>(openmp::start()); }},
#endif
#ifdef SUITE_HAS_KOKKOS
    {"kokkos", [] { return with_heat<heat::solve_kokkos>(kokkos::start()); }},
#endif
#ifdef SUITE_HAS_CUDA
    {"cuda", [] { return with_heat<heat::solve_cuda>({}); }},
#endif
};

}  // namespace

std::vector<std::string> variant_names() {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const Choice& choice : choices) names.emplace_back(choice.name);
  return names;
}

Variant start_variant(const std::string& name) {
  for (const Choice& choice : choices) {
    if (choice.name == name) return choice.start();
  }
  akin::detail::fail("this build has no variant '{}', only {}", name,
                     akin::detail::joined(variant_names()));
}

}  // namespace suite
