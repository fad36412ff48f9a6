// Does akin name the limit of kernels that were built to have one? Each runs for 0.4 s in a plain
// scope, first alone and then beside a thread that streams through memory.
#include <fmt/format.h>

#include <atomic>
#include <exception>
#include <future>
#include <string_view>

#include <akin/detail/system/stopwatch.hpp>
#include <akin/similarity.hpp>

#include "kernels.hpp"

namespace {

struct Score {
  int right = 0;
  int near = 0;  // unknown, or the other kind of memory limit
  int wrong = 0;
};

void judge(const limits::KnownKernel& known, Score& score) {
  const twins::Body body = known.make();
  akin::reset();
  for (const akin::detail::Stopwatch stopwatch; stopwatch.seconds() < 0.4;) {
    AKIN_SCOPE(known.name);
    body();
  }
  const akin::Limit limit = akin::limit(akin::snapshot()[known.name]);
  const auto is_memory = [](std::string_view name) { return name.substr(0, 6) == "memory"; };
  const bool is_right = limit.name == known.limit;
  const bool is_near = limit.name == "unknown" || (is_memory(limit.name) && is_memory(known.limit));
  ++(is_right ? score.right : is_near ? score.near : score.wrong);
  fmt::print("{} {:<18}{:<17}{}\n", is_right ? ' ' : '!', known.name, limit.name, limit.evidence);
}

void judge_all(const char* condition) {
  Score score;
  for (const auto& family : {limits::memory_kernels(), limits::core_kernels()}) {
    for (const limits::KnownKernel& known : family) judge(known, score);
  }
  fmt::print("{}: {} right, {} unknown or of a neighbouring kind, {} wrong\n\n", condition,
             score.right, score.near, score.wrong);
}

}  // namespace

int main() try {
  judge_all("alone");
  std::atomic<bool> done{false};
  [[maybe_unused]] const std::future<void> load = std::async(std::launch::async, [&] {
    for (const twins::Body stream = limits::memory_kernels().front().make(); !done;) stream();
  });
  judge_all("beside a busy core");
  done = true;
} catch (const std::exception& error) {
  std::fprintf(stderr, "limits: %s\n", error.what());
  return 2;
}
