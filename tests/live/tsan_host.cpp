// A program that is built with TSan, and links a libakin that is not. It has no race.
#include <string>
#include <thread>
#include <vector>

#include <akin/akin.hpp>

#include "loads.hpp"

namespace {

void work() {
  for (int call = 0; call < 200; ++call) {
    AKIN_SCOPE("kernel " + std::to_string(call % 20));
    loads::divide_for(0.0005);
    if (call % 50 == 0) static_cast<void>(akin::snapshot());
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the abort fails the test
int main() {
  std::vector<std::thread> threads(3);
  for (std::thread& thread : threads) thread = std::thread{work};
  for (std::thread& thread : threads) thread.join();
  return akin::snapshot()["kernel 7"].calls == 30 ? 0 : 1;
}
