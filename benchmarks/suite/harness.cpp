// Selects the suite's kernels, and runs each of them in a scope for a set time.
#include "harness.hpp"

#include <map>

#include <akin/collect/measure.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace suite {
namespace {

using akin::detail::Stopwatch;

bool contains(const std::string& name, const std::string& part) {
  return akin::detail::lower_case(name).find(akin::detail::lower_case(part)) != std::string::npos;
}

/// The names of a program's kernels. It names them only as it runs, so it is run at the smallest
/// size.
std::vector<std::string> kernels_of(const Variant& variant, Program program) {
  Bench bench{variant, smallest_size};
  program(bench);
  std::vector<std::string> names;
  for (const Call& call : bench.calls()) names.push_back(call.kernel);
  return akin::detail::distinct(names);
}

/// Repeats all the calls that a program makes to one kernel.
class Repeater {
 public:
  Repeater(const Variant& variant, const Bench& bench, const std::string& kernel)
      : variant_{variant} {
    for (const Call& call : bench.calls()) {
      if (call.kernel == kernel) calls_.push_back(&call);
    }
  }

  /// Finds how many calls a scope must hold for its own cost to be negligible.
  Index warm_up() {
    constexpr double shortest_scope_seconds = 50e-6;
    for (;; repeats_ *= 2) {
      const Stopwatch stopwatch;
      repeat(*calls_.front());
      if (stopwatch.seconds() >= shortest_scope_seconds) return repeats_;
    }
  }

  void time(double seconds, Result& result) const {
    const auto times = static_cast<double>(repeats_);
    double calls = 0;
    akin::Work work;
    const Stopwatch stopwatch;
    do {
      for (const Call* call : calls_) {
        const akin::Work of_scope{times * call->work.flops, times * call->work.bytes};
        const akin::Scope scope{call->kernel, of_scope};
        repeat(*call);
        calls += times;
        work = {work.flops + of_scope.flops, work.bytes + of_scope.bytes};
      }
    } while (stopwatch.seconds() < seconds);
    result.seconds = stopwatch.seconds() / calls;
    result.work = {work.flops / calls, work.bytes / calls};
  }

 private:
  void repeat(const Call& call) const {
    for (Index i = 0; i < repeats_; ++i) call.body();
    variant_.wait();
  }

  const Variant& variant_;
  std::vector<const Call*> calls_;
  Index repeats_ = 1;
};

/// Corrects the kernel's number of calls. The collector has counted scopes, each of which held
/// `repeats` calls.
void count_calls(akin::Kernel& kernel, Index repeats) {
  if (repeats <= 1) return;
  kernel.calls *= static_cast<double>(repeats);
  for (akin::Batch& batch : kernel.batches) batch.calls *= static_cast<double>(repeats);
  kernel.call_times = {};
}

}  // namespace

std::vector<Selection> select(const Variant& variant, const std::vector<std::string>& filters) {
  std::vector<Selection> selections;
  std::vector<std::string> all;
  for (const Program program : variant.programs) {
    Selection selection{program, {}};
    for (const std::string& name : kernels_of(variant, program)) {
      const auto takes_it = [&](const std::string& filter) { return contains(name, filter); };
      if (filters.empty() || std::any_of(filters.begin(), filters.end(), takes_it))
        selection.kernels.push_back(name);
      all.push_back(name);
    }
    if (!selection.kernels.empty()) selections.push_back(selection);
  }
  for (const std::string& filter : filters) {
    if (std::any_of(all.begin(), all.end(),
                    [&](const auto& name) { return contains(name, filter); }))
      continue;
    akin::detail::fail("no kernel's name contains '{}'; {}", filter,
                       akin::detail::suggest(filter, {all.begin(), all.end()}));
  }
  return selections;
}

akin::Run measure(const Variant& variant, const std::vector<Selection>& selections, Index size,
                  double seconds, const std::function<void(const Result&)>& report) {
  // This scope starts the back ends, which would otherwise add their time to the first kernel.
  { AKIN_SCOPE("start"); }
  akin::reset();
  std::map<std::string, Index> repeats;
  for (const Selection& selection : selections) {
    Bench bench{variant, size};
    selection.program(bench);
    for (const std::string& kernel : selection.kernels) {
      Result result{kernel, size, 0, {}, {}};
      for (const Check& check : bench.checks()) {
        if (check.kernel == kernel) result.checks.push_back(check);
      }
      Repeater repeater{variant, bench, kernel};
      repeats[kernel] = repeater.warm_up();
      repeater.time(seconds, result);
      report(result);
    }
  }
  akin::Run run = akin::snapshot().runs().front();
  for (akin::Kernel& kernel : run.kernels) count_calls(kernel, repeats[kernel.name]);
  return run;
}

}  // namespace suite
