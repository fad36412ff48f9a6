// Chooses PAPI's events, and puts them into sets that this machine really runs. PAPI lists events
// that can't count, so each is added, started and read.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/counters/meter.hpp>
#include <akin/detail/counters/papi/library.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::papi {

using Names = std::vector<std::string>;

/// Adds events to a set. Returns PAPI_OK, or PAPI's code for the first event that fails.
inline int fill_set(int set, const Names& events) {
  for (const std::string& event : events) {
    if (const int code = PAPI_add_named_event(set, event.c_str()); code != PAPI_OK) return code;
  }
  return PAPI_OK;
}

class Plan {
 public:
  /// Adds the default presets. Of each list of alternatives, it takes the first that the machine
  /// has.
  void add_defaults(unsigned cache_levels) {
    const char* last_level_misses = cache_levels == 2 ? "PAPI_L2_TCM,PAPI_L2_DCM" : "PAPI_L3_TCM";
    const std::array<std::string_view, 6> choices{
        "PAPI_TOT_CYC", "PAPI_TOT_INS", last_level_misses, "PAPI_BR_MSP", "PAPI_DP_OPS,PAPI_FP_OPS",
        "PAPI_SP_OPS"};
    for (const std::string_view choice : choices) {
      for (const std::string& preset : list_items(choice)) {
        if (add(preset) == PAPI_OK) break;
      }
    }
  }

  /// Adds the named events. Returns a text that says which are left out, and why.
  std::string add_named(const Names& events) {
    std::string left_out;
    for (const std::string& event : events) {
      const int code = event.size() < PAPI_HUGE_STR_LEN / 2 ? add(event) : PAPI_ENOEVNT;
      if (code == PAPI_OK) continue;
      append_item(left_out, fmt::format("{} is left out ({})", event, error_text(code)), "; ");
    }
    return left_out;
  }

  [[nodiscard]] const counting::Layout& layout() const { return layout_; }

 private:
  int add(const std::string& event) {
    for (counting::GroupLayout& group : layout_) {
      group.events.push_back(event);
      if (try_set(group.events) == PAPI_OK) return PAPI_OK;
      group.events.pop_back();
    }
    const int code = try_set({event});
    if (code == PAPI_OK) layout_.push_back({{event}});
    return code;
  }

  [[nodiscard]] int try_set(const Names& events) const {
    std::vector<long long> values(events.size());
    int code = fill_set(trial_set_, events);
    if (code == PAPI_OK) code = PAPI_start(trial_set_);
    if (code == PAPI_OK) {
      code = PAPI_read(trial_set_, values.data());
      PAPI_stop(trial_set_, nullptr);
    }
    PAPI_cleanup_eventset(trial_set_);
    return code;
  }

  int trial_set_ = make_event_sets(1).front();
  counting::Layout layout_;
};

}  // namespace akin::detail::papi
