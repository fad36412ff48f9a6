// The names that symbols get.
#include <akin/detail/sampler/symbols/function_names.hpp>
#include <akin/detail/sampler/symbols/names.hpp>

#include "support/catch.hpp"

namespace naming {

using akin::detail::sampler::source_name;

TEST_CASE("A symbol is named after its function in the source", "[names]") {
  CHECK(source_name("triad") == "triad");
  CHECK(source_name("_Z4spmvRK6MatrixPd") == "spmv");
  CHECK(source_name("_ZNK4mesh6Domain6volumeEi") == "mesh::Domain::volume");
  CHECK(source_name("_ZN12_GLOBAL__N_14stepEv") == "step");
  CHECK(source_name("_Z4axpyIfEvPT_i") == "axpy<float>");
  CHECK(source_name("_Z3sumIiESt6vectorIT_SaIS1_EEv") == "sum<int>");
  CHECK(source_name("_ZN4GridclEii") == "Grid::operator()");
  CHECK(source_name("_ZltRK1AS1_") == "operator<");
  CHECK(source_name("_ZZ4mainENKUliE_clEi") == "main::{lambda(int)#1}::operator()");
  CHECK(source_name("__hydro_MOD_advect") == "hydro::advect");
  CHECK(source_name("dgemm_") == "dgemm");
}

TEST_CASE("Clones and OpenMP regions have the name of their function", "[names]") {
  for (const char* suffix : {".constprop.0", ".isra.0.cold", ".part.3", "._omp_fn.12",
                             ".omp_outlined", ".llvm.123", ".lto_priv.0"})
    CHECK(source_name(std::string{"_ZL4spmvPd"} + suffix) == "spmv");
}

TEST_CASE("Clang's lambdas are counted within their function", "[names]") {
  const std::vector<akin::detail::sampler::Symbol> symbols{
      {{}, "_ZZ5earlyvENK3$_0clEv"},
      {{}, "_ZZ5solvevENK4$_10clEv"},
      {{}, "_Z6forallIiZ5solvevE3$_9EvT_T0_"},
      {{}, "_ZZNK4Grid3runEvENK4$_12clEv.omp_outlined"}};
  akin::detail::sampler::FunctionNames names{symbols};
  CHECK(names.of(symbols[1].name) == "solve()::{lambda#2}::operator()");
  CHECK(names.of(symbols[2].name) == "forall<int, solve()::{lambda#1}>");
  CHECK(names.of(symbols[3].name) == "Grid::run() const::{lambda#1}::operator()");
  CHECK(names.of("_ZZ5solvevENK4$_11clEv") == "solve()::{lambda}::operator()");
  CHECK(names.of("_Z4a$_1v") == "a$_1");
}

TEST_CASE("Long names are cut short, and stay distinct", "[names]") {
  const auto instance = [](char last) {
    return source_name("_Z5solveI200" + std::string(199, 'T') + last + "Evv");
  };
  CHECK_THAT(instance('a'), Catch::StartsWith("solve<...> #"));
  CHECK(instance('a') != instance('b'));
  CHECK(source_name(std::string(1'000'000, 'x')).size() < 120);
}

TEST_CASE("A symbol whose signature would fill the memory is named by its outline", "[names]") {
  // Each argument is a pair of the one before it, as in nested expression templates.
  const auto with_pairs = [](std::size_t count) {
    const std::string digits = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    std::string symbol = "_ZN4mesh5solveE4PairIiiE";
    for (const char digit : digits.substr(0, count))
      symbol += fmt::format("S0_IS{0}_S{0}_E", digit);
    return symbol;
  };
  CHECK(source_name(with_pairs(8)) == "mesh::solve");
  CHECK_THAT(source_name(with_pairs(35)), Catch::StartsWith("mesh::solve #"));
  CHECK(source_name(with_pairs(35)) != source_name(with_pairs(34)));
}

TEST_CASE("A symbol that is too long for the demangler is named by its outline", "[names]") {
  CHECK_THAT(source_name("_ZNK4RAJA6forallI" + std::string(2000, 'i') + "E3runEv"),
             Catch::StartsWith("RAJA::forall<...> #"));
}

TEST_CASE("A hostile symbol gets a name of plain text", "[names]") {
  CHECK(source_name("a\x1b[2J\nb\xff") == R"(a\x1b[2J\nb\xff)");
  CHECK(source_name("_Z") == "_Z");
  CHECK(source_name("_Z1fI" + std::string(100'000, 'P') + "iEvv").size() < 120);
}

}  // namespace naming
