// Reads the threads' tables while those threads keep running. It needs the collector's lock, and
// doesn't use the program's heap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include <akin/detail/collect/kernel_sums.hpp>
#include <akin/detail/collect/tables/registry.hpp>
#include <akin/detail/system/own_text.hpp>

namespace akin::detail {

enum class OpenCalls { left_out, counted };

class ReadOut {
 public:
  ReadOut(const Registry& registry, OpenCalls open_calls) : registry_{registry} {
    for (const auto& table : registry.tables()) add_table(*table, open_calls);
    const auto has_no_call = [](const KernelSums& kernel) { return kernel.total().calls == 0; };
    kernels.erase(std::remove_if(kernels.begin(), kernels.end(), has_no_call), kernels.end());
  }

  /// The kernels, in the order in which they were first seen.
  own::Vector<KernelSums> kernels;

 private:
  void add_table(const ThreadTable& table, OpenCalls open_calls) {
    own::Vector<Frame> frames;
    if (open_calls == OpenCalls::counted) frames = table.open_frames();
    const Ticks now = registry_.shared.clock.now();
    for (const auto& record : table.records().all()) {
      const auto [place, is_new] = places_.emplace(record->name, kernels.size());
      if (is_new) kernels.emplace_back(registry_.backends, seconds_per_tick_).name = record->name;
      KernelSums& kernel = kernels[place->second];
      kernel.add(*record, registry_.shared.epoch);
      const auto is_of_it = [&](const Frame& frame) { return frame.charged == record.get(); };
      if (std::any_of(frames.begin(), frames.end(), is_of_it))
        add_open_calls(kernel, *record, frames, table.open_frames(), now);
    }
  }

  /// Adds the record's open calls. `later` is a second copy of the frames: a call that is missing
  /// from it has ended meanwhile, and may be in the record already.
  static void add_open_calls(KernelSums& kernel, const Record& record,
                             const own::Vector<Frame>& frames, const own::Vector<Frame>& later,
                             Ticks now) {
    bool is_outermost = true;  // a recursion's inclusive time counts once
    for (std::size_t i = 0; i < std::min(frames.size(), later.size()); ++i) {
      const Frame& frame = frames[i];
      if (frame.charged != &record || frame.ticket != later[i].ticket ||
          frame.start != later[i].start)
        continue;
      const Ticks end = i + 1 < frames.size() ? std::min(frames[i + 1].start, now) : now;
      const Ticks self = end - std::min(end, frame.start + frame.children);
      const Ticks inclusive = now - std::min(now, frame.start);
      kernel.add_open_call(frame.batch, self, is_outermost ? inclusive : 0);
      is_outermost = false;
    }
  }

  const Registry& registry_;
  double seconds_per_tick_ = registry_.shared.clock.seconds_per_tick();
  own::Map<std::string_view, std::size_t> places_;
};

/// Calls `use(code, message)` for each of the collector's warnings. The messages have nothing that
/// JSON would have to escape.
template <class Use>
void for_each_warning(const CollectorState& shared, Use use) {
  own::String message;
  if (const auto ends = shared.misplaced_ends.load()) {
    own::append(message, ends,
                " scope ends didn't match their thread's innermost scope, so the times around them "
                "may be off; check that each begin has an end of the same name on the same thread");
    use("misplaced_ends", std::exchange(message, {}));
  }
  if (const auto scopes = shared.dropped_scopes.load()) {
    own::append(message, scopes,
                " scopes were counted as part of their parents, as akin ran out of memory or "
                "passed the limit of ",
                NameLimit::most, " names or ", deepest_nesting,
                " levels; keep numbers that vary out of names");
    use("dropped_scopes", message);
  }
}

}  // namespace akin::detail
