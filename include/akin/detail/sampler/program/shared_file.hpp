// The reader's side of the file in memory through which the preloaded library passes samples.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <map>
#include <new>
#include <set>
#include <string>
#include <vector>

#include <akin/detail/sampler/program/preloadable.hpp>
#include <akin/detail/sampler/program/shared_layout.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/system/with_file.hpp>

namespace akin::detail::sampler {

/// A stray write of the program may reach the file, so no size or index in it is trusted.
class SharedFile {
 public:
  /// What one member has written, in order of sequence numbers.
  struct Output {
    std::vector<SignalRecord> records;
    std::map<std::uint64_t, std::string> maps;
  };

  explicit SharedFile(std::chrono::nanoseconds period) : SharedFile{} {
    const auto size = static_cast<off_t>(SharedTable::ring_offset(rings_.size()));
    void* start = file_ >= 0 && ftruncate(file_, size) == 0
                      ? map_shared(file_, 0, sizeof(SharedTable))
                      : nullptr;
    if (start == nullptr)
      fail("can't share memory with the program: {}; allow perf", std::strerror(errno));
    table_ = new (start) SharedTable{};
    table_->reader.process = getpid();
    table_->period = period;
    table_->process_namespace = status_of("/proc/self/ns/pid").st_ino;
    table_->slot_count = rings_.size();
    require_presence();
  }

  ~SharedFile() {
    if (table_ != nullptr) table_->reader.process = 0;
    unmap_shared(table_, sizeof(SharedTable));
    for (char* ring : rings_) unmap_shared(ring, RingLayout::mapped_size);
    if (file_ >= 0) close(file_);
  }
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  /// Returns the value for `shared_file_variable`.
  [[nodiscard]] std::string address() const {
    return fmt::format("{}:{}", status_of(path().c_str()).st_ino, path());
  }

  /// Returns the members that had joined when this call began, and that have a slot.
  [[nodiscard]] std::set<Member> members() const {
    const std::uint64_t now = table_->reader.next_sequence;
    std::set<Member> found;
    for (const Slot& slot : table_->slots) {
      const Member owner = slot.owner;
      if (owner != 0 && sequence_of(owner) < now) found.insert(owner);
    }
    return found;
  }

  [[nodiscard]] bool is_present(Member member) const { return sampler::is_present(file_, member); }

  [[nodiscard]] bool has_occurred(Obstacle obstacle) const {
    return (table_->obstacles & bit_of(obstacle)) != 0;
  }

  std::map<Member, Output> take_output(const std::set<Member>& members) {
    std::map<Member, Output> outputs;
    for_each_slot(members,
                  [&](Slot& slot, char* ring) { take_records(ring, outputs[slot.owner]); });
    // The mappings come second, so that none is missing whose library has gone since its samples.
    for_each_slot(members, [&](Slot& slot, const char* ring) {
      if (slot.maps_sequence == 0) return;
      const char* text = ring + RingLayout::page_size;
      outputs[slot.owner].maps[slot.maps_sequence].assign(text,
                                                          strnlen(text, RingLayout::data_size));
      free_slot(slot);
    });
    for (auto& entry : outputs) {
      std::vector<SignalRecord>& records = entry.second.records;
      std::sort(records.begin(), records.end(),
                [](const auto& a, const auto& b) { return a.sequence < b.sequence; });
    }
    return outputs;
  }

  void free_slots(Member member) {
    for (std::size_t i = 0; i < slots_used_; ++i) {
      if (table_->slots[i].owner == member) free_slot(table_->slots[i]);
    }
  }

 private:
  // Older headers lack these two.
  static constexpr long memfd_create_call = 319;
  static constexpr long close_on_exec = 1;  // MFD_CLOEXEC

  /// The other constructor starts with this one, so that the destructor runs if it throws.
  SharedFile()
      : rings_(slots_that_fit()),
        file_{static_cast<int>(syscall(memfd_create_call, "akin-samples", close_on_exec))} {}

  /// The file is sparse, but Linux would still send SIGXFSZ for one that is over the limit.
  static std::size_t slots_that_fit() {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    std::size_t slots = SharedTable::most_slots;
    while (slots > 0 && SharedTable::ring_offset(slots) > limit.rlim_cur) --slots;
    if (slots == 0) throw Error{"there is no room for the program's samples; raise `ulimit -f`"};
    return slots;
  }

  [[nodiscard]] std::string path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_); }

  /// Joins and leaves as a program would. A sandbox that imitates Linux may not allow it.
  void require_presence() const {
    const Member member = member_of(table_->reader.take_sequence(), getpid());
    void* mapping = nullptr;
    with_file(path().c_str(), O_RDWR, [&](int file) {
      if (become_present(file, member)) mapping = map_shared(file, 0, RingLayout::page_size);
    });
    const bool was_present = mapping != nullptr && is_present(member);
    unmap_shared(mapping, RingLayout::page_size);
    if (!was_present) fail("can't open and lock {}; mount /proc, or allow perf", path());
  }

  /// Calls `use(slot, ring)`. A ring is mapped at its first use, to spare address space.
  template <class Use>
  void for_each_slot(const std::set<Member>& members, Use use) {
    for (std::size_t i = 0; i < rings_.size(); ++i) {
      const Member owner = table_->slots[i].owner;
      if (owner == 0 || members.count(owner) == 0) continue;
      slots_used_ = std::max(slots_used_, i + 1);
      if (rings_[i] == nullptr) {
        rings_[i] = static_cast<char*>(
            map_shared(file_, SharedTable::ring_offset(i), RingLayout::mapped_size));
      }
      if (rings_[i] == nullptr) fail("can't map the program's samples; raise `ulimit -v`");
      use(table_->slots[i], rings_[i]);
    }
  }

  static void take_records(char* ring, Output& output) {
    auto& page = *reinterpret_cast<perf_event_mmap_page*>(ring);
    const std::uint64_t head = __atomic_load_n(&page.data_head, __ATOMIC_ACQUIRE);
    const std::uint64_t tail = page.data_tail;
    const bool is_intact =
        head - tail <= RingLayout::data_size && (head | tail) % RingLayout::slot_size == 0;
    for (std::uint64_t at = tail; is_intact && at != head; at += RingLayout::slot_size) {
      SignalRecord& record = output.records.emplace_back();
      std::memcpy(&record, ring + RingLayout::page_size + at % RingLayout::data_size,
                  sizeof record);
      record.sample.stack_size = std::min(record.sample.stack_size, Sample::stack_capacity);
    }
    __atomic_store_n(&page.data_tail, head, __ATOMIC_RELEASE);
  }

  static void free_slot(Slot& slot) {
    slot.maps_sequence = 0;
    slot.owner = 0;
  }

  std::vector<char*> rings_;
  int file_;
  SharedTable* table_ = nullptr;
  std::size_t slots_used_ = 0;
};

}  // namespace akin::detail::sampler
