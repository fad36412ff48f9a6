// The warning about scopes whose work ran outside them.
#include <utility>
#include <vector>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/empty_scopes.hpp>
#include <akin/detail/profile/call_times.hpp>
#include <akin/model/profile.hpp>

#include "live.hpp"

namespace {

akin::Kernel timed_kernel(const char* name, double calls, double seconds,
                          std::vector<std::string> parents = {}, akin::Counts counts = {}) {
  const double each = seconds / calls;
  const akin::CallTimes times{each, each, {{akin::detail::time_bucket(each), calls}}};
  const akin::Batch batch{calls, seconds, std::move(counts)};
  return {name, calls, seconds, seconds, std::move(parents), times, {batch}, {}};
}

bool has_empty_scopes(std::vector<akin::Kernel> kernels, double cpu_seconds = 1,
                      const char* compiler = "cc 1") {
  akin::Run run;
  run.origin.compiler = compiler;
  run.kernels = std::move(kernels);
  return akin::detail::empty_scopes_warning(run, cpu_seconds).has_value();
}

}  // namespace

TEST_CASE("A scope whose work ran after it is named, with the remedy", "[scope]") {
  {
    AKIN_SCOPE("main");
    for (int i = 0; i < 1000; ++i) {
      { AKIN_SCOPE("moved"); }
      loads::hash_for(0.0001);
    }
  }
  const akin::Profile profile = akin::snapshot();
  SKIP_IF(!akin::detail::is_as_fast_as_empty_scope(profile["moved"]),
          "an empty scope is too slow in this build");
  const std::vector<akin::Warning> warnings = profile.warnings();
  REQUIRE(warnings.size() == 1);
  CHECK(warnings.front().code == "empty_scopes");
  CHECK_THAT(warnings.front().message, Says("of 'moved' hold") && Says("volatile"));
}

TEST_CASE("An empty scope counts only if time was spent around it", "[scope]") {
  const akin::Kernel root = timed_kernel("k", 1, 186e-9);
  CHECK(has_empty_scopes({root}));
  CHECK(has_empty_scopes({timed_kernel("k", 1000, 15e-6)}));
  CHECK_FALSE(has_empty_scopes({root}, 0.01));
  CHECK_FALSE(has_empty_scopes({root}, 1, ""));
  CHECK_FALSE(has_empty_scopes({root, timed_kernel("other", 1, 1)}));

  const akin::Kernel child = timed_kernel("k", 1, 186e-9, {"main"});
  CHECK(has_empty_scopes({timed_kernel("main", 1, 1), child}));
  CHECK(has_empty_scopes({child}));  // "main" is still open
  CHECK_FALSE(has_empty_scopes({timed_kernel("main", 1, 0.001), child}));
}

TEST_CASE("The time that akin takes to name hot spots is not time around a scope", "[scope]") {
  akin::Run run;
  run.origin.compiler = "cc 1";
  run.kernels = {timed_kernel("k", 1, 186e-9)};
  run.outside_scopes = akin::OutsideScopes{0.01, 0, 0.01, {}};
  CHECK_FALSE(akin::detail::empty_scopes_warning(run, 1));
  run.outside_scopes = akin::OutsideScopes{0.9, 0, 0.9, {}};
  CHECK(akin::detail::empty_scopes_warning(run, 1));
}

TEST_CASE("Scopes that are short, hold scopes or launch GPU work are not empty", "[scope]") {
  CHECK_FALSE(has_empty_scopes({timed_kernel("once", 1, 3e-6)}));
  akin::Kernel seldom_busy = timed_kernel("k", 1000, 15e-6);
  seldom_busy.seconds += 0.001;
  CHECK_FALSE(has_empty_scopes({seldom_busy}));
  CHECK_FALSE(has_empty_scopes({timed_kernel("50 ns", 1000, 50e-6)}));
  CHECK_FALSE(has_empty_scopes({timed_kernel("in a tight loop", 2e7, 0.3)}));
  CHECK_FALSE(
      has_empty_scopes({timed_kernel("k", 1, 2e-7, {}, {{"estimated.instructions", 300}})}));
  CHECK_FALSE(has_empty_scopes({timed_kernel("k", 1, 2e-7, {}, {{"gpu.launches", 1}})}));
  CHECK_FALSE(
      has_empty_scopes({timed_kernel("outer", 1, 1e-7), timed_kernel("k", 1, 0.1, {"outer"})}));
}
