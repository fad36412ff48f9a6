// Programs that fork, spawn, unload code or run confined. CTest runs each case with both sources.
#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <cerrno>
#include <cfenv>
#include <csignal>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <thread>

#include <akin/analysis/similarity.hpp>
#include <akin/collect/measure.hpp>
#include <akin/detail/sampler/walk/data_reader.hpp>
#include <akin/detail/system/threads.hpp>
#include <akin/model/kernel.hpp>
#include <akin/scope.hpp>

#include "live.hpp"
#include "seccomp.hpp"

namespace {

void sample_divides(const char* kernel = "kernel") {
  AKIN_SCOPE(kernel);
  loads::divide_for();
}

long lines_with(const char* file, const char* text) {
  std::ifstream lines{file};
  long count = 0;
  for (std::string line; std::getline(lines, line);) {
    count += line.find(text) != std::string::npos ? 1 : 0;
  }
  return count;
}

/// Descriptors, perf rings and timers.
std::array<long, 3> resources_in_use() {
  return {std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {}),
          lines_with("/proc/self/maps", "perf_event"), lines_with("/proc/self/timers", "notify:")};
}

}  // namespace

TEST_CASE("Sampled code may mask signals, start threads and spawn programs", "[hazard]") {
  NEEDS_SAMPLER();
  int failures = 0;
  {
    AKIN_SCOPE("kernel");
    for (int turn = 0; turn < 50; ++turn) {
      sigset_t all;
      sigset_t before;
      sigfillset(&all);
      sigprocmask(SIG_BLOCK, &all, &before);
      loads::divide(10'000);
      sigprocmask(SIG_SETMASK, &before, nullptr);
      std::thread{[] {}}.join();
      failures += std::system("true") != 0 ? 1 : 0;  // through posix_spawn
      loads::divide_for(0.01);
    }
  }
  CHECK(failures == 0);
  CHECK(load_seen_in("kernel") == "divide");
}

TEST_CASE("A child samples itself, and its end doesn't stop its parent's samples", "[hazard]") {
  NEEDS_SAMPLER();
  sample_divides("before");
  CHECK(outcome_in_child([] {
          {
            const akin::Scope scope{"before"};
            loads::hash_for();
          }
          return load_seen_in("before") == "hash";
        }) == 0);
  sample_divides("after");
  CHECK(load_seen_in("after") == "divide");
}

TEST_CASE("A walk leaves a forked process's pages shared", "[fork]") {
  constexpr long pages = 2000;
  constexpr long page = 4096;
  char* data = static_cast<char*>(
      mmap(nullptr, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  SKIP_IF(madvise(data, page, MADV_POPULATE_READ) != 0, "needs Linux 5.14");
  std::memset(data, 7, pages * page);
  REQUIRE(mprotect(data, page, PROT_NONE) == 0);
  const auto faults = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt;
  };
  const auto reads_without_copies = [&] {
    const auto resources = resources_in_use();
    akin::detail::sampler::DataReader::require_available();
    const long before = faults();
    const akin::detail::sampler::DataReader reader{akin::detail::this_thread_id()};
    for (long i = 0; i < pages; ++i) {
      char byte = 0;
      const auto address = reinterpret_cast<akin::detail::Address>(data + i * page);
      if (reader.read(address, &byte, 1) != (i > 0)) return false;
      if (i > 0 && byte != 7) return false;
    }
    return faults() - before < pages / 10 && resources_in_use() == resources;
  };
  CHECK(outcome_in_child(reads_without_copies) == 0);
  filter_call(SYS_perf_event_open, SECCOMP_RET_ERRNO | EPERM);  // as in a container
  CHECK(outcome_in_child(reads_without_copies) == 0);
}

TEST_CASE("A program that replaces a sampled one gets no signal from it", "[hazard]") {
  NEEDS_SAMPLER();
  CHECK(outcome_in_child([] {
          const akin::Scope scope{"kernel"};
          loads::divide_for(0.05);
          if (fork() == 0) {  // holds whatever it inherits while the new program runs
            usleep(500'000);
            std::_Exit(0);
          }
          execl("/bin/sh", "sh", "-c", "i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done", nullptr);
          return false;
        }) == 0);
}

TEST_CASE("Threads that end leave no descriptor, ring or timer behind", "[hazard]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("kernel"); }
  const auto before = resources_in_use();
  for (int i = 0; i < 100; ++i) std::thread{[] { AKIN_SCOPE("kernel"); }}.join();
  CHECK(resources_in_use() == before);
  CHECK(before.at(uses_ring() ? 1 : 2) == 1);
}

TEST_CASE("A thread that is slow to end isn't taken for a new one", "[hazard]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("kernel"); }
  const auto before = resources_in_use();
  static pthread_key_t key;
  static std::array<long, 3> while_ending;
  // The destructor asks to run again, which comes after that of akin's own.
  pthread_key_create(&key, [](void* value) {
    if (value == &key) {
      pthread_setspecific(key, &while_ending);
      return;
    }
    usleep(400'000);
    while_ending = resources_in_use();
  });
  std::thread{[] {
    AKIN_SCOPE("kernel");
    pthread_setspecific(key, &key);
  }}.join();
  CHECK(while_ending == before);
}

TEST_CASE("A host may close every descriptor", "[hazard]") {
  NEEDS_SAMPLER();
  { AKIN_SCOPE("kernel"); }
  closefrom(3);
  sample_divides();
  CHECK(load_seen_in("kernel") == "divide");
}

TEST_CASE("The sampler's thread doesn't keep a process alive", "[hazard]") {
  NEEDS_SAMPLER();
  CHECK(outcome_in_child([] {
          std::thread{[] { sample_divides(); }}.join();
          const auto is_alone = [] { return lines_with("/proc/self/status", "Threads:\t1") == 1; };
          for (int wait = 0; wait < 1000 && !is_alone(); ++wait) usleep(10'000);
          return is_alone();
        }) == 0);
}

TEST_CASE("Where perf is refused, the signal source takes over unless one is forced", "[hazard]") {
  NEEDS_SAMPLER();
  filter_call(SYS_perf_event_open, SECCOMP_RET_ERRNO | EPERM);
  CHECK(outcome_in_child([] {
          { const akin::Scope scope{"kernel"}; }
          return status_of("sampler").available != uses_ring();
        }) == 0);
  unsetenv("AKIN_SAMPLER");
  sample_divides();
  CHECK(load_seen_in("kernel") == "divide");
  CHECK_THAT(status_of("sampler").reason, Says("signal source") && Says("perf_event_open failed"));
}

TEST_CASE("Where code can't be read, the sampler declines and times remain", "[hazard]") {
  NEEDS_SAMPLER();
  filter_call(SYS_process_vm_readv, SECCOMP_RET_ERRNO | EPERM);
  sample_divides();
  CHECK(akin::snapshot()["kernel"].seconds > 0.1);
  CHECK_FALSE(status_of("sampler").available);
  CHECK_THAT(status_of("sampler").reason, Says("process_vm_readv") && Says("seccomp"));
}

TEST_CASE("A filter that kills on one of akin's calls doesn't kill the host", "[hazard]") {
  NEEDS_SAMPLER();
  constexpr unsigned close_range_call = 436;
  const unsigned call =
      GENERATE_COPY(as<unsigned>{}, SYS_perf_event_open, SYS_process_vm_readv,
                    SYS_process_vm_writev, SYS_timer_create, SYS_get_robust_list, close_range_call);
  const unsigned verdict = GENERATE(SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_TRAP);
  CAPTURE(call, verdict);
  const bool is_needed = call == SYS_process_vm_readv ||
                         call == (uses_ring() ? SYS_perf_event_open : SYS_timer_create);
  CHECK(outcome_in_child([&] {
          filter_call(call, verdict);
          akin::select_backends("auto");
          std::thread{[] { loads::hash_for(0.01); }}.join();
          sample_divides();
          if (wait(nullptr) != -1) return false;
          if (!is_needed) return load_seen_in("kernel") == "divide";
          return status_of("sampler").reason.find("seccomp") != std::string::npos;
        }) == 0);
}

TEST_CASE("akin's threads never hold a descriptor that the host could meet", "[hazard]") {
  NEEDS_SAMPLER();
  SKIP_IF(akin::detail::has_sanitizer(), "under a sanitizer they share the host's table");
  SKIP_IF(syscall(436, ~0U, ~0U, 0) != 0, "needs close_range, of Linux 5.9");
  AKIN_SCOPE("kernel");
  const int lowest = dup(0);
  close(lowest);
  int others = 0;
  loads::repeat_for(0.5, [&] {
    std::thread{[] {}}.join();  // keeps the sampler listing threads
    const int next = dup(0);
    others += next != lowest ? 1 : 0;
    close(next);
  });
  CHECK(others == 0);
}

#ifdef __x86_64__

TEST_CASE("A host that traps on floating-point faults gets none from akin", "[hazard]") {
  NEEDS_SAMPLER();
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  sample_divides();
  const akin::Kernel measured = akin::measure("measured", [] { loads::divide(100'000); });
  CHECK(akin::similarity(akin::snapshot()["kernel"], measured) > 0.8);
}

TEST_CASE("The host never sees the trap flag", "[hazard]") {
  NEEDS_SAMPLER();
  constexpr unsigned long trap_flag = 0x100;
  unsigned long flags_seen = 0;
  {
    AKIN_SCOPE("kernel");
    loads::repeat_for(0.3, [&] { flags_seen |= loads::flags_and_block_moves(); });
  }
  CHECK((flags_seen & trap_flag) == 0);
  CHECK(count_of(akin::snapshot()["kernel"], "samples.work") >= 20);
}

TEST_CASE("Code that is gone by the time its samples are read costs only those", "[hazard]") {
  NEEDS_SAMPLER();
  constexpr std::array<unsigned char, 6> count_down{0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
  constexpr std::size_t page = 4096;
  void* code = mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memcpy(code, count_down.data(), count_down.size());
  for (int turn = 0; turn < 20; ++turn) {
    AKIN_SCOPE("kernel");
    REQUIRE(mprotect(code, page, PROT_READ | PROT_EXEC) == 0);
    loads::repeat_for(0.01, [&] { loads::call(code, 100'000); });
    REQUIRE(mprotect(code, page, PROT_NONE) == 0);
    static_cast<void>(akin::snapshot());
  }
  CHECK(count_of(akin::snapshot()["kernel"], "samples.unreadable") > 0);
}

#endif
