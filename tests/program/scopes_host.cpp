// A program with scopes, which has two threads for each CPU.
#include <thread>
#include <vector>

#include <akin/scope.hpp>

#include "spin.hpp"

int main() {
  std::vector<std::thread> threads(2 * std::size_t{std::thread::hardware_concurrency()});
  for (std::thread& thread : threads) {
    thread = std::thread{[] {
      const akin::Scope scope{"spin"};
      spin(100);
    }};
  }
  for (std::thread& thread : threads) thread.join();
}
