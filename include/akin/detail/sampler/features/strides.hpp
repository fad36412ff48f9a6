// Classifies how the address of each load or store changes from one execution to the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/walk/walker.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

inline Address gap(Address a, Address b) { return a > b ? a - b : b - a; }

enum class AccessPattern : std::uint8_t {
  fixed,       // a spilled variable, a constant or a member that is read again and again
  sequential,  // moves by at most two elements
  strided,     // moves by the same larger step each time
  irregular,
  unknown,  // seen too rarely to tell
};

class Strides {
 public:
  void observe(const Trace& trace) {
    sites_.assign(trace.sites, {});
    for (const Step& step : trace.steps) {
      if (step.instruction->memory.happens()) sites_[step.site].observe(step, trace.stack_pointer);
    }
    for (Site& site : sites_) site.decide();
  }

  [[nodiscard]] AccessPattern pattern(const Step& step) const { return sites_[step.site].pattern; }

  /// Returns the bytes between two executions of an access, or zero unless it is sequential or
  /// strided.
  [[nodiscard]] Address stride(const Step& step) const {
    const Site& site = sites_[step.site];
    if (site.pattern == AccessPattern::sequential) return site.last_short_step;
    return site.pattern == AccessPattern::strided
               ? std::min(site.last_long_step, -site.last_long_step)
               : 0;
  }

 private:
  /// The addresses of one instruction of the trace.
  struct Site {
    void observe(const Step& step, Address stack_pointer) {
      const MemoryAccess& access = step.instruction->memory;
      const bool is_plain = access.index == no_register;
      is_variable = is_plain && (access.base == rsp || access.base == no_register);
      if (!step.address) return;
      constexpr Address nearby_frames = 16'384;
      is_on_stack = is_plain && gap(*step.address, stack_pointer) < nearby_frames;
      if (last) {
        const Address stride = *step.address - *last;
        if (stride == 0) {
          ++stays;
        } else if (gap(*step.address, *last) <= 2 * Address{access.bytes}) {
          ++short_steps;
          last_short_step = gap(*step.address, *last);
        } else {
          repeats += stride == last_long_step ? 1 : 0;
          ++long_steps;
          last_long_step = stride;
        }
      }
      last = step.address;
    }

    void decide() {
      const unsigned moves = short_steps + long_steps;
      if (is_variable || stays > 2 * moves || (moves == 0 && is_on_stack)) {
        pattern = AccessPattern::fixed;
      } else if (short_steps > 0 && short_steps + stays >= long_steps) {
        pattern = AccessPattern::sequential;
      } else if (long_steps > 1) {
        pattern = 2 * repeats >= long_steps - 1 ? AccessPattern::strided : AccessPattern::irregular;
      }
    }

    Value last;
    Address last_short_step = 0, last_long_step = 0;
    unsigned stays = 0, short_steps = 0, long_steps = 0, repeats = 0;
    bool is_variable = false;
    bool is_on_stack = false;
    AccessPattern pattern = AccessPattern::unknown;
  };

  own::Vector<Site> sites_;
};

}  // namespace akin::detail::sampler
