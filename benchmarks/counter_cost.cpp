// What a scope with counters costs, beside two PAPI_read calls on the same events. It counts
// cycles and instructions, or software events on a machine without a PMU.
#include <fmt/format.h>

#include <papi.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <vector>

#include <akin/detail/support/text.hpp>
#include <akin/similarity.hpp>

namespace {

struct Events {
  const char* for_perf;
  std::array<const char*, 2> for_papi;
};

constexpr Events hardware{"cycles,instructions", {"PAPI_TOT_CYC", "PAPI_TOT_INS"}};
constexpr Events software{"task-clock,page-faults", {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"}};

/// Returns the running set, or PAPI_NULL.
int start_papi(const Events& events) {
  int set = PAPI_NULL;
  PAPI_create_eventset(&set);
  for (const char* event : events.for_papi) {
    if (PAPI_add_named_event(set, event) != PAPI_OK) return PAPI_NULL;
  }
  return PAPI_start(set) == PAPI_OK ? set : PAPI_NULL;
}

[[gnu::noinline]] void kernel(long steps) {
  unsigned long state = 1;
  for (long step = 0; step < steps; ++step) {
    state *= state + 1;
    asm volatile("" : "+r"(state));
  }
}

template <class Call>
double nanoseconds_per_call(int calls, Call call) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) call();
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / calls;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Case {
  const char* backend;
  bool reads_every_call;
  double kernel_nanoseconds;
};

/// The three ways of calling the kernel take short turns, so that drift falls on all alike. A turn
/// is long enough to hold many of akin's readings.
void run(const Case& one) {
  PAPI_library_init(PAPI_VER_CURRENT);
  const Events* events = &hardware;
  int set = start_papi(hardware);
  if (set == PAPI_NULL) set = start_papi(*(events = &software));
  if (set == PAPI_NULL) throw akin::Error{"PAPI counts nothing on this machine"};
  setenv("AKIN_PERF_EVENTS", events->for_perf, 1);
  setenv("AKIN_PAPI_EVENTS", akin::detail::joined(events->for_papi).c_str(), 1);
  setenv("AKIN_EVERY_CALL", one.reads_every_call ? "1" : "0", 1);
  akin::select_backends(one.backend);

  const double step_nanoseconds = nanoseconds_per_call(100, [] { kernel(100'000); }) / 100'000;
  const auto steps = static_cast<long>(one.kernel_nanoseconds / step_nanoseconds);
  const int calls = static_cast<int>(5e6 / std::max(one.kernel_nanoseconds, 1000.0));
  std::array<long long, 2> values{};
  std::vector<double> akins;
  std::vector<double> papis;
  for (int round = 0; round < 300; ++round) {
    const double bare = nanoseconds_per_call(calls, [&] { kernel(steps); });
    akins.push_back(nanoseconds_per_call(calls,
                                         [&] {
                                           AKIN_SCOPE("kernel");
                                           kernel(steps);
                                         }) -
                    bare);
    papis.push_back(nanoseconds_per_call(calls,
                                         [&] {
                                           PAPI_read(set, values.data());
                                           kernel(steps);
                                           PAPI_read(set, values.data());
                                         }) -
                    bare);
  }
  if (akin::snapshot()["kernel"].counts().empty()) throw akin::Error{"akin counted nothing"};
  fmt::print("{} on {}, {} call of {:2.0f} us: {:6.0f} ns, {:.2f} of two PAPI_read ({:.0f} ns)",
             one.backend, events->for_perf, one.reads_every_call ? "every" : "usual",
             one.kernel_nanoseconds / 1000, median(akins), median(akins) / median(papis),
             median(papis));
  fmt::print(", {:.1f}% of the kernel\n", 100 * median(akins) / one.kernel_nanoseconds);
}

/// A process chooses its back ends once.
bool run_in_child(const Case& one) {
  if (fork() == 0) {
    try {
      run(one);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "counter_cost: %s\n", error.what());
      std::exit(2);
    }
    std::exit(0);
  }
  int status = 0;
  return wait(&status) > 0 && status == 0;
}

}  // namespace

int main() {
  for (const char* backend : {"perf", "papi"}) {
    for (const Case& one :
         {Case{backend, true, 1e3}, {backend, false, 1e3}, {backend, false, 1e4}}) {
      if (!run_in_child(one)) return 2;
    }
  }
}
