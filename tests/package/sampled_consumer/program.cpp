// Uses each library that akin depends on, and fails if one of them gives a wrong result.
// Usage: program PLUGIN
#include <dlfcn.h>

#include <cstdio>
#include <ctime>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include <akin/akin.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/detail/support/printable.hpp>

namespace {

void require(bool holds, const char* claim) {
  if (!holds) throw std::runtime_error{std::string{"it is not so that "} + claim};
}

template <class Step>
void run_kernel(const char* name, Step step) {
  for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 2;) {
    AKIN_SCOPE(name);
    for (std::size_t i = 0; i < 100'000; ++i) step(i);
  }
}

void run_kernels() {
  std::vector<double> storage(200'000, 1);
  double* x = storage.data();
  double* y = x + 100'000;
  unsigned long state = 1;
  run_kernel("add", [&](std::size_t i) { x[i] += 2 * y[i]; });
  run_kernel("subtract", [&](std::size_t i) { x[i] -= 3 * y[i]; });
  run_kernel("shuffle bits", [&](std::size_t i) { state ^= (state << 7U) + (i >> 3U); });
}

void run_plugin(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  require(plugin != nullptr, "the plugin loads");
  reinterpret_cast<void (*)()>(dlsym(plugin, "run_plugin"))();
}

bool refuses_missing_file() try {
  static_cast<void>(akin::load("missing.akin.json"));
  return false;
} catch (const akin::Error&) {
  return true;
}

// These rest on fmt and the C library, whose versions differ most between systems.
void check_text() {
  using akin::detail::parse_number;
  using akin::detail::printable;
  require(printable("a\x1b[2J\n") == "a\\x1b[2J\\n", "control characters are escaped");
  require(printable("k\xe4") == "k\\xe4", "a stray byte is escaped");
  require(printable("k\xf0") == "k\\xf0" && printable("").empty(), "a text may end anywhere");
  require(printable("\u202e") == "\\u202e", "a change of direction is escaped");
  require(printable("gr\u00f6\u00dfe \"1\" \\") == "gr\u00f6\u00dfe \"1\" \\", "plain text stays");
  require(parse_number<double>("-1.5e3") == -1500, "a number is read");
  require(parse_number<double>("4.9e-324") > 0, "the smallest number is read");
  for (const char* text : {"", " 1", "1 ", "+1", "0x10", "1,5", "1e", "1e999", "1e-999"}) {
    require(!parse_number<double>(text), "only a whole decimal number in range is read");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 2, "a plugin is named");
  akin::select_backends("sampler");
  run_kernels();
  akin::save(akin::snapshot(), "saved.akin.json");
  const akin::Profile profile = akin::load("saved.akin.json");

  require(akin::features(profile["add"]).count("sampled.loads") == 1, "the sampler runs");
  require(akin::similarity(profile["add"], profile["subtract"]) >
              akin::similarity(profile["add"], profile["shuffle bits"]),
          "the two updates are most alike");
  akin::ClusterOptions options;
  options.k = 2;
  require(akin::cluster(profile, options).clusters.size() == 2, "there are two clusters");
  require(refuses_missing_file(), "akin's exceptions can be caught");
  check_text();

  run_plugin(argv[1]);
  require(akin::snapshot().contains("in the plugin"), "the plugin shares the collector");
} catch (const std::exception& error) {
  std::fprintf(stderr, "program: %s\n", error.what());
  return 1;
}
