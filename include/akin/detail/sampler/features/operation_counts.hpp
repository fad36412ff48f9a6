// Counts the operations that a trace does on data. Loop counters, address arithmetic, spills and
// moves are left out, and a vector instruction counts once per 8-byte word. So unrolling,
// vectorising and the style of the source change the counts little.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <akin/detail/sampler/features/dataflow.hpp>
#include <akin/detail/sampler/features/fresh_bytes.hpp>
#include <akin/detail/sampler/features/strides.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

struct OperationCounts {
  // The operations, by kind.
  double loads = 0, stores = 0;
  double fp_adds = 0, fp_multiplies = 0, divides = 0, roots = 0, conversions = 0;
  double integer_ops = 0, integer_multiplies = 0, decisions = 0, calls = 0, atomics = 0;
  // Properties that some of those operations have, and the branches on data.
  double vector_words = 0, branches = 0;
  double narrow = 0, strided = 0, gathers = 0, scatters = 0, updates = 0, subnormals = 0;
  /// Loads of a word that was just used. They are not included in `loads`, since another compiler
  /// would have kept the word in a register.
  double reuses = 0;
  double fresh_share = 1;           // the share of the bytes that are new data
  double nonsequential_stores = 0;  // stores that are strided or scattered
  double direction_changes = 0;     // hard-to-predict changes at branches on data
  // What one more run of the trace would add to the longest dependence chains.
  double chain_cycles = 0, chain_loads = 0, chain_cycles_with_counters = 0;
  /// What the thread was most likely waiting for when the sample was taken.
  enum class Wait { other, memory, divide, branch } wait = Wait::other;
  /// The address that the thread was waiting for, and whether a prefetcher can predict it.
  Value awaited;
  bool awaits_stream = false;
  own::Vector<Address> addresses;

  [[nodiscard]] double accesses() const { return loads + stores; }
  [[nodiscard]] double operations() const {
    return accesses() + fp_adds + fp_multiplies + divides + roots + conversions + integer_ops +
           integer_multiplies + decisions + calls + atomics;
  }
};

class OperationCounter {
 public:
  const OperationCounts& count(const Trace& trace) {
    counts_ = {};
    history_.clear();
    if (trace.steps.front().instruction->kind == Kind::block_move) {
      count_block_move(trace.steps.front());
      return counts_;
    }
    strides_.observe(trace);
    counts_.fresh_share = share_of_fresh_bytes(trace, strides_);
    flow_.start(trace.is_cycle);
    // A first pass over a loop finds out which registers hold data at its start.
    if (trace.is_cycle) {
      for (const Step& step : trace.steps) flow_.follow(step, strides_.pattern(step));
      flow_.forget_elements();
    }
    const Dependences before = flow_.longest();
    seen_.assign(trace.sites, 0);
    last_addresses_.assign(trace.sites, {});
    decides_on_data_.assign(trace.sites, 0);
    for (const Step& step : trace.steps) count_step(step);
    if (counts_.wait == OperationCounts::Wait::memory && trace.last_address)
      counts_.awaited = trace.last_address;
    if (!trace.is_cycle) {
      counts_.wait = OperationCounts::Wait::other;
      counts_.awaited = {};
    }
    counts_.chain_cycles = flow_.longest().cycles - before.cycles;
    counts_.chain_loads = flow_.longest().loads - before.loads;
    counts_.chain_cycles_with_counters = flow_.longest().all_cycles - before.all_cycles;
    extend_patterns();
    count_direction_changes(trace);
    return counts_;
  }

 private:
  struct Access {
    Address address;
    Address bytes;
    bool loads;
  };

  struct Neighbours {
    double shared = 0;  // the share of the access's bytes that were just used
    bool same_loaded = false;
    bool adjacent = false;
  };

  void count_block_move(const Step& step) {
    counts_.loads = step.instruction->memory.loads ? 1 : 0;
    counts_.stores = step.instruction->memory.stores ? 1 : 0;
    counts_.vector_words = counts_.accesses();
    counts_.wait = OperationCounts::Wait::memory;
    counts_.awaited = step.address;
    counts_.awaits_stream = true;
    if (step.address) counts_.addresses.push_back(*step.address);
  }

  void count_step(const Step& step) {
    const Instruction& instruction = *step.instruction;
    const AccessPattern pattern = strides_.pattern(step);
    const Dataflow::Flow flow = flow_.follow(step, pattern);
    const double before = counts_.operations();
    const bool moves_data = instruction.memory.happens() && pattern != AccessPattern::fixed;
    if (step.address && !SpilledPointers::is_invented(*step.address))
      last_addresses_[step.site] = step.address;
    counts_.awaited = moves_data ? last_addresses_[step.site] : Value{};
    if (moves_data) count_access(step, pattern, flow.address_from_data);
    if (step.meets_subnormal) counts_.subnormals += instruction.words;
    if (flow.on_data) count_operation(instruction);
    if (instruction.kind == Kind::call) ++counts_.calls;
    if (instruction.atomic) ++counts_.atomics;
    const bool is_wide = instruction.packed || instruction.memory.bytes > 8;
    if (is_wide) counts_.vector_words += counts_.operations() - before;
    seen_[step.site] = 1;
    // A sample points to the instruction after the one that stalled. In a loop, that one is the
    // trace's last step, whose value of `wait` remains.
    counts_.wait = moves_data ? OperationCounts::Wait::memory : OperationCounts::Wait::other;
    if (instruction.kind == Kind::divide || instruction.kind == Kind::root) {
      counts_.wait = OperationCounts::Wait::divide;
    }
    if (instruction.kind == Kind::branch && flow.on_data)
      counts_.wait = OperationCounts::Wait::branch;
    decides_on_data_[step.site] = flow.on_data ? 1 : 0;
  }

  void count_operation(const Instruction& instruction) {
    const double words = instruction.words;
    switch (instruction.kind) {
      case Kind::integer:
      case Kind::bit_mixing:
        counts_.integer_ops += words;
        break;
      case Kind::integer_multiply:
        counts_.integer_multiplies += words;
        break;
      case Kind::fp_fused:
        counts_.fp_multiplies += words;
        [[fallthrough]];
      case Kind::fp_add:
        counts_.fp_adds += words;
        break;
      case Kind::fp_multiply:
        counts_.fp_multiplies += words;
        break;
      case Kind::divide:
        counts_.divides += words;
        break;
      case Kind::root:
        counts_.roots += words;
        break;
      case Kind::convert:
        counts_.conversions += words;
        break;
      case Kind::compare:
      case Kind::select:
        counts_.decisions += words;
        break;
      case Kind::jump:
      case Kind::branch:
        ++counts_.branches;
        break;
      default:
        break;
    }
  }

  void count_access(const Step& step, AccessPattern pattern, bool address_from_data) {
    const MemoryAccess& access = step.instruction->memory;
    const bool is_vector_of_addresses = (only(access.index) >> first_vector_register) != 0;
    const double words =
        is_vector_of_addresses ? step.instruction->words : std::max(1, access.bytes / 8);
    const double loads = access.loads ? words : 0;
    const double stores = access.stores ? words : 0;
    counts_.loads += loads;
    counts_.stores += stores;
    if (access.bytes < 4) counts_.narrow += loads + stores;
    const Neighbours near = step.address ? remember(*step.address, access) : Neighbours{};
    if (access.stores && (access.loads || near.same_loaded)) counts_.updates += stores;
    // Nearby accesses decide whether this is a gather or scatter. Its own strides can't, since they
    // depend on how the loop was unrolled.
    const bool may_be_irregular = pattern == AccessPattern::irregular ||
                                  (pattern != AccessPattern::strided && address_from_data);
    const bool is_too_early = pattern == AccessPattern::sequential && seen_[step.site] == 0;
    if (may_be_irregular && !near.adjacent && !is_too_early) {
      counts_.gathers += loads;
      counts_.scatters += stores;
    }
    counts_.awaits_stream = pattern == AccessPattern::sequential || near.adjacent;
    // At its first execution, an access has no neighbours yet.
    if (seen_[step.site] == 0) return;
    later_accesses_ += loads + stores;
    counts_.reuses += near.shared * loads;
    if (pattern == AccessPattern::strided && !near.adjacent) counts_.strided += loads + stores;
    if (pattern != AccessPattern::sequential && pattern != AccessPattern::unknown && !near.adjacent)
      counts_.nonsequential_stores += stores;
  }

  /// Returns a bit for each byte of `access` that `other` covers too. The vectors of a stencil
  /// overlap in part.
  static std::uint64_t bytes_in_common(const Access& access, const Access& other) {
    const Address first = std::max(access.address, other.address);
    const Address end = std::min(access.address + access.bytes, other.address + other.bytes);
    if (first >= end) return 0;
    const std::uint64_t bit_per_byte = ~std::uint64_t{0} >> (64 - (end - first));
    return bit_per_byte << (first - access.address);
  }

  /// Records an access, and relates it to the recent ones. In an unrolled sequential loop each
  /// instruction takes large steps, but together they leave no holes.
  Neighbours remember(Address address, const MemoryAccess& access) {
    constexpr std::size_t recent = 48;
    Neighbours near;
    std::uint64_t shared_bytes = 0;
    const std::size_t oldest = history_.size() - std::min(history_.size(), recent);
    for (std::size_t i = oldest; i < history_.size(); ++i) {
      const Access& earlier = history_[i];
      const Address distance = gap(address, earlier.address);
      const Address width = std::max<Address>(earlier.bytes, access.bytes);
      if (distance > 2 * width) continue;
      near.adjacent = true;
      const std::uint64_t overlap = bytes_in_common({address, access.bytes, false}, earlier);
      shared_bytes |= overlap;
      near.same_loaded = near.same_loaded || (overlap != 0 && earlier.loads);
    }
    near.shared = static_cast<double>(__builtin_popcountll(shared_bytes)) / access.bytes;
    history_.push_back({address, access.bytes, access.loads});
    if (!SpilledPointers::is_invented(address)) counts_.addresses.push_back(address);
    return near;
  }

  /// Counts the branches on data that go another way than in both of their last two executions,
  /// which is hard to predict. The end of a loop that keeps its length doesn't count.
  void count_direction_changes(const Trace& trace) {
    ways_.assign(trace.sites, {});
    for (std::size_t i = 0; i + 1 < trace.steps.size(); ++i) {
      const Step& step = trace.steps[i];
      const Kind kind = step.instruction->kind;
      if (kind < Kind::branch || kind > Kind::call || decides_on_data_[step.site] == 0) continue;
      if (step.tests_steady_loop) continue;
      auto& [last, before_last] = ways_[step.site];
      const Instruction* way = trace.steps[i + 1].instruction;
      if (last != nullptr && way != last && way != before_last) ++counts_.direction_changes;
      before_last = std::exchange(last, way);
    }
  }

  /// Scales the patterns up from the accesses that could show one to all accesses.
  void extend_patterns() {
    const double factor = counts_.accesses() / std::max(later_accesses_, 1.0);
    counts_.reuses = std::min(counts_.reuses * factor, counts_.loads);
    counts_.loads -= counts_.reuses;
    counts_.gathers = std::min(counts_.gathers, counts_.loads);
    counts_.strided *= factor;
    later_accesses_ = 0;
  }

  Strides strides_;
  Dataflow flow_;
  OperationCounts counts_;
  own::Vector<Access> history_;
  // These four have an entry for each distinct instruction of the trace.
  own::Vector<char> seen_;
  own::Vector<Value> last_addresses_;
  own::Vector<char> decides_on_data_;
  own::Vector<std::array<const Instruction*, 2>> ways_;
  double later_accesses_ = 0;
};

}  // namespace akin::detail::sampler
