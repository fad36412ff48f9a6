// How much akin slows an application down, which runs for 10 s or the seconds that are given. Two
// copies of it, one with akin off, take short turns on the same data and the same core, so that the
// machine's own drift falls on both alike.
#include <fmt/format.h>

#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <akin/similarity.hpp>

#include "twins/kinds.hpp"

namespace {

using Application = std::vector<std::pair<const char*, twins::Body>>;

struct Seconds {
  double wall = 0;
  double cpu = 0;  // of all threads: the slowdown where akin's thread finds no idle core
};

void stay_on(int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(static_cast<unsigned>(core), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

/// Runs one time step for each request, and answers with the totals so far.
[[noreturn]] void serve(const Application& application, int core, int socket) {
  { AKIN_SCOPE("start"); }  // akin's thread starts here, and so is not tied to the core
  stay_on(core);
  Seconds total;
  for (char request = 0; read(socket, &request, 1) == 1 && request != 0;) {
    const auto start = std::chrono::steady_clock::now();
    for (const auto& [name, body] : application) {
      AKIN_SCOPE(name);
      body();
    }
    total.wall += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    total.cpu = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    if (write(socket, &total, sizeof total) < 0) break;
  }
  std::_Exit(0);
}

class Copy {
 public:
  Copy(const Application& application, const char* backends, int core) {
    process_ = socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets_.data()) == 0 ? fork() : -1;
    if (process_ < 0) {
      throw akin::Error{"a copy of the application can't start"};
    }
    if (process_ != 0) return;
    akin::select_backends(backends);
    serve(application, core, sockets_[1]);
  }

  ~Copy() {
    if (write(sockets_[0], "", 1) == 1) waitpid(process_, nullptr, 0);
  }

  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;

  Seconds step() {
    Seconds total;
    if (write(sockets_[0], "s", 1) == 1 && read(sockets_[0], &total, sizeof total) > 0) {
      return total;
    }
    throw akin::Error{"a copy of the application has stopped"};
  }

 private:
  std::array<int, 2> sockets_{};
  pid_t process_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  const double seconds = argc > 1 ? std::stod(argv[1]) : 10;
  Application application;
  for (const twins::Kind& kind : twins::all_kinds()) {
    application.emplace_back(kind.name, kind.first());
  }
  const int core = sched_getcpu();
  Copy plain{application, "off", core};
  Copy profiled{application, "auto", core};
  // The first step is left out: it copies the pages that the two processes still share.
  const Seconds plain_start = plain.step();
  const Seconds profiled_start = profiled.step();
  Seconds without;
  Seconds with;
  while (without.wall - plain_start.wall < seconds) {
    without = plain.step();
    with = profiled.step();
  }
  const auto print = [&](const char* title, double Seconds::*time) {
    const double before = without.*time - plain_start.*time;
    const double after = with.*time - profiled_start.*time;
    fmt::print("{:<28}{:.2f} s without akin, {:.2f} s with it: {:+.1f}%\n", title, before, after,
               100 * (after / before - 1));
  };
  print("elapsed time", &Seconds::wall);
  print("CPU time of all threads", &Seconds::cpu);
} catch (const std::exception& error) {
  std::fprintf(stderr, "slowdown: %s\n", error.what());
  return 2;
}
