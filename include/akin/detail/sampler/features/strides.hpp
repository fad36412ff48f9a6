// How each load or store moves through memory from one pass to the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/walk/walk.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

inline Address gap(Address a, Address b) { return a > b ? a - b : b - a; }

enum class Motion : std::uint8_t {
  fixed,     // a spilled variable, a constant or a member that is read again and again
  creeping,  // by a few elements at most
  even,      // by the same larger step each time
  erratic,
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

  [[nodiscard]] Motion motion(const Step& step) const { return sites_[step.site].motion; }

  /// The bytes between two passes, or zero unless they creep or are even.
  [[nodiscard]] Address stride(const Step& step) const {
    const Site& site = sites_[step.site];
    if (site.motion == Motion::creeping) return site.last_creep;
    return site.motion == Motion::even ? std::min(site.last_leap, -site.last_leap) : 0;
  }

 private:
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
          ++creeps;
          last_creep = gap(*step.address, *last);
        } else {
          repeats += stride == last_leap ? 1 : 0;
          ++leaps;
          last_leap = stride;
        }
      }
      last = step.address;
    }

    void decide() {
      const unsigned moves = creeps + leaps;
      if (is_variable || stays > 2 * moves || (moves == 0 && is_on_stack)) {
        motion = Motion::fixed;
      } else if (creeps > 0 && creeps + stays >= leaps) {
        motion = Motion::creeping;
      } else if (leaps > 1) {
        motion = 2 * repeats >= leaps - 1 ? Motion::even : Motion::erratic;
      }
    }

    Value last;
    Address last_creep = 0, last_leap = 0;
    unsigned stays = 0, creeps = 0, leaps = 0, repeats = 0;
    bool is_variable = false;
    bool is_on_stack = false;
    Motion motion = Motion::unknown;
  };

  own::Vector<Site> sites_;
};

}  // namespace akin::detail::sampler
