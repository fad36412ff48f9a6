// A program with its own use for signals and stacks. CTest runs each case with both sources.
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <future>
#include <vector>

#include <akin/analysis/similarity.hpp>
#include <akin/collect/measure.hpp>
#include <akin/model/kernel.hpp>

#include "live.hpp"

namespace {

volatile std::sig_atomic_t signals_seen = 0;

void handle(int signal, void (*handler)(int), int flags = 0) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  REQUIRE(sigaction(signal, &action, nullptr) == 0);
}

void count_signals(int signal) {
  handle(signal, [](int) { signals_seen = signals_seen + 1; });
}

/// Alternates between `step` and the divide load, in a scope that must get its features.
template <class Step>
void while_sampled(Step step) {
  {
    AKIN_SCOPE("sampled");
    for (int turn = 0; turn < 100; ++turn) {
      step();
      loads::divide_for(0.003);
    }
  }
  CHECK(load_seen_in("sampled") == "divide");
}

/// Memory above a page that faults, so that an overflow can't go unnoticed.
stack_t guarded_stack(std::size_t size) {
  constexpr std::size_t guard = 65'536;
  auto* memory = static_cast<char*>(
      mmap(nullptr, guard + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(mprotect(memory, guard, PROT_NONE) == 0);
  return {memory + guard, 0, size};
}

}  // namespace

TEST_CASE("No system call is interrupted or cut short", "[hazard]") {
  NEEDS_SAMPLER();
  const int zeros = open("/dev/zero", O_RDONLY);
  std::vector<char> buffer(std::size_t{4} << 20U);
  int disturbed = 0;
  while_sampled([&] {
    const timespec moment{0, 200'000};
    for (int i = 0; i < 5; ++i) {
      disturbed += nanosleep(&moment, nullptr) != 0 ? 1 : 0;
      disturbed += ppoll(nullptr, 0, &moment, nullptr) != 0 ? 1 : 0;
    }
    disturbed +=
        read(zeros, buffer.data(), buffer.size()) != static_cast<ssize_t>(buffer.size()) ? 1 : 0;
  });
  CHECK(disturbed == 0);
}

TEST_CASE("The host's SIGTRAP handler gets its own traps and no others", "[hazard]") {
  NEEDS_SAMPLER();
  count_signals(SIGTRAP);
  while_sampled([] { raise(SIGTRAP); });
  CHECK(signals_seen == 100);
}

TEST_CASE("The host's SIGPROF handler and timer stay its own", "[hazard]") {
  NEEDS_SAMPLER();
  count_signals(SIGPROF);
  itimerval timer{{0, 0}, {1000, 0}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  while_sampled([] {});
  getitimer(ITIMER_PROF, &timer);
  CHECK(signals_seen == 0);
  CHECK(timer.it_value.tv_sec > 900);
}

TEST_CASE("A thread that blocks all signals, at any time, is sampled and finds none", "[hazard]") {
  NEEDS_SAMPLER();
  sigset_t blocked;
  sigfillset(&blocked);
  { AKIN_SCOPE("before the mask"); }
  sigprocmask(SIG_BLOCK, &blocked, nullptr);
  const timespec no_wait{};
  while_sampled([&] { CHECK(sigtimedwait(&blocked, nullptr, &no_wait) == -1); });
  std::thread{[] {  // it has the mask from its start
    AKIN_SCOPE("thread");
    loads::divide_for();
  }}
      .join();
  CHECK(load_seen_in("thread") == "divide");
}

TEST_CASE("akin replaces no handler, and a host may handle every signal", "[hazard]") {
  NEEDS_SAMPLER();
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < NSIG; ++signal) {
      struct sigaction action {};
      if (sigaction(signal, nullptr, &action) == 0) all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  while_sampled([] {});
  CHECK(handlers() == before);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, [](int) { signals_seen = 1; });
  akin::reset();
  while_sampled([] {});
  CHECK(signals_seen == 0);
}

TEST_CASE("setuid works in a sampled host with threads", "[hazard]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("before the first thread"); }
  std::promise<void> done;
  std::thread other{[&] { done.get_future().wait(); }};
  while_sampled([] { CHECK(setuid(getuid()) == 0); });
  done.set_value();
  other.join();
}

TEST_CASE("A pending cancellation doesn't strike inside akin", "[hazard]") {
  NEEDS_SAMPLER();
  static bool has_passed = false;
  const auto work = [](void*) -> void* {
    pthread_cancel(pthread_self());
    {
      AKIN_SCOPE("first scope");
      loads::divide_for();
    }
    static_cast<void>(akin::snapshot());
    has_passed = true;
    pthread_testcancel();
    return nullptr;
  };
  pthread_t thread{};
  void* result = nullptr;
  REQUIRE(pthread_create(&thread, nullptr, work, nullptr) == 0);
  pthread_join(thread, &result);
  CHECK(has_passed);
  CHECK(result == PTHREAD_CANCELED);
}

TEST_CASE("Sampling goes on after a host's handler jumps away", "[hazard]") {
  NEEDS_SAMPLER();
  static sigjmp_buf back;
  handle(SIGUSR1, [](int) { siglongjmp(back, 1); });
  while_sampled([] {
    if (sigsetjmp(back, 1) == 0) raise(SIGUSR1);
  });
}

TEST_CASE("A signal for the process never lands on the sampler's thread", "[hazard]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("starts the thread"); }
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  sigprocmask(SIG_BLOCK, &wanted, nullptr);
  kill(getpid(), SIGUSR1);  // deadly on a thread that doesn't block it
  usleep(50'000);
  CHECK(sigwaitinfo(&wanted, nullptr) == SIGUSR1);
}

TEST_CASE("A fiber with a 2 KB stack is sampled", "[hazard]") {
  NEEDS_SAMPLER();
  ucontext_t caller{};
  ucontext_t fiber{};
  const stack_t stack = guarded_stack(2048);
  while_sampled([&] {
    getcontext(&fiber);
    fiber.uc_stack = stack;
    fiber.uc_link = &caller;
    makecontext(&fiber, loads::divide_on_a_tiny_stack, 0);
    swapcontext(&caller, &fiber);
  });
}

TEST_CASE("A host's handler runs undisturbed on its own alternate stack", "[hazard]") {
  NEEDS_SAMPLER();
  const bool has_room = GENERATE(true, false);
  const auto size =
      static_cast<std::size_t>(has_room ? sysconf(_SC_SIGSTKSZ) : sysconf(_SC_MINSIGSTKSZ) + 512);
  const stack_t stack = guarded_stack(size);
  REQUIRE(sigaltstack(&stack, nullptr) == 0);
  handle(
      SIGUSR1, [](int) { loads::divide_on_a_tiny_stack(); }, SA_ONSTACK);
  akin::reset();
  {
    AKIN_SCOPE("kernel");
    loads::divide_for(0.03);
    loads::repeat_for(0.3, [] { raise(SIGUSR1); });
  }
  const akin::Kernel kernel = akin::snapshot()["kernel"];
  if (has_room || uses_ring()) {
    CHECK(load_seen_in(kernel) == "divide");
  } else {
    CHECK_THROWS_WITH(akin::similarity(kernel, kernel), Says("alternate signal stack"));
  }
  stack_t current{};
  sigaltstack(nullptr, &current);
  CHECK(current.ss_sp == stack.ss_sp);
}

TEST_CASE("A handler that asks for an alternate stack, but has none, keeps its room", "[hazard]") {
  NEEDS_SAMPLER();
  const auto use_a_megabyte = [](int) {
    std::array<volatile char, std::size_t{1} << 20U> room;
    for (volatile char& byte : room) byte = 1;
    signals_seen = signals_seen + room.back();
  };
  const stack_t none{nullptr, SS_DISABLE, 0};  // in place of Catch2's
  REQUIRE(sigaltstack(&none, nullptr) == 0);
  handle(SIGUSR1, use_a_megabyte, SA_ONSTACK);
  while_sampled([] { raise(SIGUSR1); });
  CHECK(signals_seen == 100);
}

TEST_CASE("A thread with a stack that is cut to size may begin and end", "[hazard]") {
  NEEDS_SAMPLER();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 16'384);
  const auto work = [](void*) -> void* {
    AKIN_SCOPE("kernel");
    loads::divide_for();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, work, nullptr) == 0);
  pthread_join(thread, nullptr);
  CHECK(load_seen_in("kernel") == "divide");
}
