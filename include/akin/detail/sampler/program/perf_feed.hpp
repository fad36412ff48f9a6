// Samples another program with perf's task clock. The program's threads and children inherit the
// events, so nothing is loaded into it and nothing is signalled.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/sampler/program/feed.hpp>
#include <akin/detail/sampler/sources/ring_source.hpp>

namespace akin::detail::sampler {

class PerfFeed final : public Feed {
 public:
  static constexpr const char* no_room =
      "perf's buffers don't fit into the memory that may be locked; raise `ulimit -l`";

  /// Returns null if the buffers don't fit into `most_bytes`, or into the memory that may still be
  /// locked. They are reserved now, since another feed must be chosen before the program starts.
  static std::unique_ptr<PerfFeed> reserve(std::chrono::nanoseconds period,
                                           std::size_t most_bytes) {
    constexpr std::size_t for_all_cpus = std::size_t{8} << 20U;
    auto feed = std::make_unique<PerfFeed>(period);
    const auto cpus = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN));
    std::size_t& size = feed->size_;
    while (size > least_size && size * cpus > for_all_cpus) size /= 2;
    while (size >= least_size && (Ring::page_size + size) * cpus > most_bytes) size /= 2;
    return feed->open_largest_buffers(TaskClock::request_for(period), 0) ? std::move(feed)
                                                                         : nullptr;
  }

  explicit PerfFeed(std::chrono::nanoseconds period) : period_{period} {}
  ~PerfFeed() override { close_buffers(); }
  PerfFeed(const PerfFeed&) = delete;
  PerfFeed& operator=(const PerfFeed&) = delete;

  [[nodiscard]] std::chrono::nanoseconds period() const override { return period_; }

  [[nodiscard]] std::chrono::nanoseconds time_to_fill() const override {
    return period_ * static_cast<long>(size_ / sample_size);
  }

  /// Returns how many records found their buffer full. Nearly all of them are samples.
  [[nodiscard]] std::uint64_t lost_records() const { return lost_records_; }

  /// Linux reports a loss only with the buffer's next record, which may never come.
  [[nodiscard]] bool has_uncounted_losses() const { return !full_buffers_.empty(); }

  void attach(pid_t child) override {
    perf_event_attr request = TaskClock::request_for(period_);
    request.sample_type |= PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    request.inherit = request.enable_on_exec = request.sample_id_all = 1;
    request.mmap = request.mmap2 = request.comm = request.task = 1;
    close_buffers();
    if (!open_largest_buffers(request, child)) throw Error{no_room};
    threads_[child] = 1;
  }

  void read(FeedListener& listener) override {
    std::vector<Record> records;
    std::vector<std::uint64_t> ends;
    ends.reserve(buffers_.size());
    for (const perf_event_mmap_page* buffer : buffers_)
      ends.push_back(find_records(*buffer, records));
    std::stable_sort(records.begin(), records.end(),
                     [](const Record& a, const Record& b) { return a.time < b.time; });
    for (const Record& record : records) pass_on(record, listener);
    for (std::size_t i = 0; i < ends.size(); ++i)
      __atomic_store_n(&buffers_[i]->data_tail, ends[i], __ATOMIC_RELEASE);
  }

 private:
  static constexpr std::size_t least_size = 4 * Ring::page_size;
  static constexpr std::size_t sample_size = sizeof(Sample) + 16;  // with its ids and its time

  /// A record that is still in its buffer.
  struct Record {
    /// Returns the value that starts `offset` bytes after the header, or zero if there is none.
    template <class Value>
    [[nodiscard]] Value at(std::size_t offset) const {
      Value value{};
      if (sizeof header + offset + sizeof value <= header.size) copy(offset, &value, sizeof value);
      return value;
    }

    [[nodiscard]] std::string text_at(std::size_t offset) const {
      std::string text(header.size - sizeof header - offset, '\0');
      copy(offset, text.data(), text.size());
      return text.substr(0, text.find('\0'));
    }

    void copy(std::size_t offset, void* to, std::size_t size) const {
      copy_from_ring(ring.data(), ring.size(), position + sizeof header + offset, to, size);
    }

    std::string_view ring;
    std::uint64_t position;
    perf_event_header header{};
    std::uint64_t time = 0;
  };

  /// Shrinks the buffers until they fit. Returns false if even the smallest don't.
  bool open_largest_buffers(const perf_event_attr& request, pid_t process) {
    for (; size_ >= least_size; size_ /= 2) {
      if (open_buffers(request, process)) return true;
      close_buffers();
    }
    return false;
  }

  /// Linux maps an inherited event only if it is tied to a CPU, so each CPU gets one. A mapping
  /// keeps its event alive. Returns false if there is too little lockable memory.
  bool open_buffers(const perf_event_attr& request, pid_t process) {
    const auto cpus = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF));
    for (std::size_t cpu = 0; cpu < cpus; ++cpu) {
      const TaskClock event{request, process, static_cast<int>(cpu)};
      if (event.descriptor < 0 && (errno == ENODEV || errno == EINVAL) && cpu > 0)
        continue;  // offline
      if (event.descriptor < 0) fail("perf_event_open failed: {}", std::strerror(errno));
      void* buffer = map_event(event.descriptor, Ring::page_size + size_);
      if (buffer == MAP_FAILED) return false;
      buffers_.push_back(static_cast<perf_event_mmap_page*>(buffer));
    }
    return true;
  }

  void close_buffers() {
    for (perf_event_mmap_page* buffer : buffers_) munmap(buffer, Ring::page_size + size_);
    buffers_.clear();
  }

  /// Returns the position at which they end.
  std::uint64_t find_records(const perf_event_mmap_page& buffer, std::vector<Record>& records) {
    const char* data = reinterpret_cast<const char*>(&buffer) + Ring::page_size;
    const std::uint64_t head = __atomic_load_n(&buffer.data_head, __ATOMIC_ACQUIRE);
    if (head != buffer.data_tail) full_buffers_.erase(&buffer);
    if (head - buffer.data_tail + sample_size >= size_) full_buffers_.insert(&buffer);
    for (std::uint64_t position = buffer.data_tail; position < head;) {
      Record& record = records.emplace_back(Record{{data, size_}, position});
      copy_from_ring(data, size_, position, &record.header, sizeof record.header);
      const std::size_t size = std::max<std::size_t>(record.header.size, 16);
      // A sample has its time after its process and thread, and any other record at its end.
      const bool is_sample = record.header.type == PERF_RECORD_SAMPLE;
      record.time = record.at<std::uint64_t>(is_sample ? 8 : size - sizeof record.header - 8);
      position += size;
    }
    return head;
  }

  /// The layouts are those of perf_event_open(2). All but a loss begin with their process.
  void pass_on(const Record& record, FeedListener& listener) {
    const auto process = record.at<pid_t>(0);
    switch (record.header.type) {
      case PERF_RECORD_SAMPLE: {
        // From the registers on, the record is laid out as a `Sample`, so the time takes the place
        // of the header. A 32-bit program's code can't be walked.
        const auto sample = record.at<Sample>(8);
        if (sample.abi == PERF_SAMPLE_REGS_ABI_64)
          listener.on_sample(process, record.at<pid_t>(4), sample);
        break;
      }
      case PERF_RECORD_MMAP2: {
        const auto start = record.at<Address>(8);
        listener.on_mapping(process, {{start, start + record.at<Address>(16)},
                                      record.at<std::uint64_t>(24),
                                      record.at<std::uint64_t>(40),
                                      record.text_at(64)});
        break;
      }
      case PERF_RECORD_LOST:
        lost_records_ += record.at<std::uint64_t>(8);
        break;
      case PERF_RECORD_COMM:
        if ((record.header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) listener.on_end(process);
        break;
      case PERF_RECORD_FORK:
        ++threads_[process];
        if (const auto parent = record.at<pid_t>(4); parent != process)
          listener.on_fork(parent, process);
        break;
      case PERF_RECORD_EXIT:
        if (--threads_[process] > 0) break;
        threads_.erase(process);
        listener.on_end(process);
        break;
      default:
        break;
    }
  }

  std::chrono::nanoseconds period_;
  std::size_t size_ = 128 * Ring::page_size;  // of the data in each buffer
  std::vector<perf_event_mmap_page*> buffers_;
  std::set<const perf_event_mmap_page*> full_buffers_;  // when they last had records
  std::uint64_t lost_records_ = 0;
  std::map<pid_t, long> threads_;  // the number that each process has
};

}  // namespace akin::detail::sampler
