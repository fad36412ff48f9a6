// Samples the main thread's instruction pointer alone. It needs no thread to drain it, sends no
// signal and keeps no descriptor, so it can run before the sampler has started.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/sources/ring_source.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class AddressRing {
 public:
  static constexpr std::chrono::nanoseconds period{9'970'000};

  /// Starts to sample, if perf allows that.
  void open() {
    if (is_open() || !is_survivable({SYS_perf_event_open})) return;
    perf_event_attr request = TaskClock::request_for(period);
    request.sample_type = PERF_SAMPLE_IP;
    request.sample_regs_user = 0;
    request.sample_stack_user = 0;
    request.disabled = 0;
    request.mmap = 1;  // to learn of libraries that take the place of others
    process_ = getpid();
    const TaskClock event{request, process_};
    void* pages = event.descriptor >= 0 ? map_event(event.descriptor, mapped_size) : MAP_FAILED;
    page_ = pages != MAP_FAILED ? static_cast<perf_event_mmap_page*>(pages) : nullptr;
  }

  void close() noexcept {
    if (is_open()) munmap(page_, mapped_size);
    page_ = nullptr;
  }

  /// Returns the number of new samples at each address. Those in code that has since been mapped
  /// over are at address zero. A ring that has filled up has the first 40 s or so.
  own::Map<Address, double> take_samples() {
    own::Map<Address, double> samples;
    if (!is_open()) return samples;
    const std::uint64_t head = __atomic_load_n(&page_->data_head, __ATOMIC_ACQUIRE);
    for (std::uint64_t position = page_->data_tail; position < head;) {
      Record record{};
      copy_from_ring(reinterpret_cast<const char*>(page_) + Ring::page_size, data_size, position,
                     &record, sizeof record);
      if (record.header.type == PERF_RECORD_SAMPLE) ++samples[record.ip];
      if (record.header.type == PERF_RECORD_MMAP) forget_code(samples, record);
      position = record.header.size > 0 ? position + record.header.size : head;
    }
    __atomic_store_n(&page_->data_tail, head, __ATOMIC_RELEASE);
    return samples;
  }

 private:
  static constexpr std::size_t data_size = 16 * Ring::page_size;
  static constexpr std::size_t mapped_size = Ring::page_size + data_size;

  /// The start of a sample, which has only `ip`, or of a new mapping, which has ids in its place.
  struct Record {
    perf_event_header header;
    Address ip;
    Address mapped_at;
    std::uint64_t mapped_bytes;
  };

  static void forget_code(own::Map<Address, double>& samples, const Record& mapping) {
    const auto first = samples.lower_bound(mapping.mapped_at);
    const auto last = samples.lower_bound(mapping.mapped_at + mapping.mapped_bytes);
    double count = 0;
    for (auto entry = first; entry != last; ++entry) count += entry->second;
    samples.erase(first, last);
    if (count > 0) samples[0] += count;
  }

  /// A forked child doesn't inherit the mapping.
  [[nodiscard]] bool is_open() const noexcept { return page_ != nullptr && process_ == getpid(); }

  perf_event_mmap_page* page_ = nullptr;
  pid_t process_ = 0;
};

}  // namespace akin::detail::sampler
