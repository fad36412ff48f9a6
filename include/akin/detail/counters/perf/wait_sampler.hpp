// Samples a thread's instruction pointer at intervals of its CPU time, which takes no hardware
// counter and keeps no descriptor open.
#pragma once

#include <cstddef>
#include <cstdint>

#include <akin/detail/counters/perf/system.hpp>
#include <akin/detail/counters/waiting.hpp>

namespace akin::detail::perf {

/// A perf ring buffer of one thread's instruction pointers. If it can't be opened, it stays empty.
class InstructionPointerRing {
 public:
  InstructionPointerRing(System& system, pid_t thread, std::uint64_t period_nanoseconds)
      : system_{system}, period_seconds_{1e-9 * static_cast<double>(period_nanoseconds)} {
    perf_event_attr request{};
    request.size = sizeof request;
    request.type = PERF_TYPE_SOFTWARE;
    request.config = PERF_COUNT_SW_TASK_CLOCK;
    request.sample_period = period_nanoseconds;
    request.sample_type = PERF_SAMPLE_IP;
    request.exclude_kernel = 1;
    request.exclude_hv = 1;
    const int descriptor = system.open(request, -1, thread);
    if (descriptor < 0) return;
    page_ = system.map(descriptor, pages);
    system.close(descriptor);
  }

  ~InstructionPointerRing() {
    if (page_ != nullptr) system_.unmap(page_, pages);
  }

  InstructionPointerRing(const InstructionPointerRing&) = delete;
  InstructionPointerRing& operator=(const InstructionPointerRing&) = delete;

  /// A full ring covers only the start of the time since it was last emptied.
  [[nodiscard]] bool is_full() const {
    constexpr std::uint64_t room_for_a_few_samples = 64;
    return page_ != nullptr &&
           head() - page_->data_tail + room_for_a_few_samples > page_->data_size;
  }

  counting::Activity take(const OpenMpRuntime& runtime) {
    counting::Activity activity;
    if (page_ == nullptr) return activity;
    activity.is_sampled = true;
    const std::uint64_t end = head();
    for (std::uint64_t position = page_->data_tail; position < end;) {
      const auto header = at<perf_event_header>(position);
      if (header.size == 0) break;
      if (header.type == PERF_RECORD_SAMPLE) {
        const bool waits = runtime.holds(at<Address>(position + sizeof header));
        (waits ? activity.waiting_seconds : activity.working_seconds) += period_seconds_;
        if (!waits) ++activity.working_samples;
      }
      position += header.size;
    }
    __atomic_store_n(&page_->data_tail, end, __ATOMIC_RELEASE);
    return activity;
  }

 private:
  static constexpr std::size_t pages = 4;  // for 1,024 samples or more

  [[nodiscard]] std::uint64_t head() const {
    return __atomic_load_n(&page_->data_head, __ATOMIC_ACQUIRE);
  }

  /// Records consist of whole words, so no word wraps around the ring's end.
  template <class Word>
  [[nodiscard]] Word at(std::uint64_t position) const {
    const char* ring = reinterpret_cast<const char*>(page_) + page_->data_offset;
    return *reinterpret_cast<const Word*>(ring + position % page_->data_size);
  }

  System& system_;
  double period_seconds_;
  perf_event_mmap_page* page_ = nullptr;
};

/// Nothing empties a ring during a call, and threads mostly wait at a call's end, which a full ring
/// would miss. So a second, slower ring serves calls of more than a second.
class PerfWaitSampler final : public counting::WaitSampler {
 public:
  PerfWaitSampler(System& system, pid_t thread)
      : fast_{system, thread, 1'000'000}, slow_{system, thread, 100'000'000} {}

  counting::Activity take(const OpenMpRuntime& runtime) override {
    const bool is_long = fast_.is_full();
    const counting::Activity fine = fast_.take(runtime);
    const counting::Activity coarse = slow_.take(runtime);
    return is_long ? coarse : fine;
  }

 private:
  InstructionPointerRing fast_;
  InstructionPointerRing slow_;
};

}  // namespace akin::detail::perf
