// Counts what a trace does to data. Loop counters, address arithmetic, spills and moves are left
// out, and a vector instruction counts once per word, so that unrolling, vectorising and the style
// of the source change little.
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

struct Tally {
  // Operations.
  double loads = 0, stores = 0;
  double fp_adds = 0, fp_multiplies = 0, divides = 0, roots = 0, conversions = 0;
  double integer_ops = 0, integer_multiplies = 0, decisions = 0, calls = 0, atomics = 0;
  // Parts of those.
  double vector_words = 0, branches = 0;
  double narrow = 0, strided = 0, gathers = 0, scatters = 0, updates = 0, subnormals = 0;
  /// Loads of a word that was just used. They are no part of `loads`: another compiler would have
  /// kept the word in a register.
  double reuses = 0;
  double fresh_share = 1;     // of the bytes
  double leaping_stores = 0;  // that are strided or scattered
  double turnabouts = 0;      // of branches on data
  // What one more pass would add to the longest chains.
  double chain_cycles = 0, chain_loads = 0, chain_cycles_with_counters = 0;
  /// What the thread was most likely waiting for when the sample was taken.
  enum class Wait { other, memory, divide, branch } wait = Wait::other;
  /// The access that it waited for, and whether a prefetcher can foresee it.
  Value awaited;
  bool awaits_stream = false;
  own::Vector<Address> addresses;

  [[nodiscard]] double accesses() const { return loads + stores; }
  [[nodiscard]] double operations() const {
    return accesses() + fp_adds + fp_multiplies + divides + roots + conversions + integer_ops +
           integer_multiplies + decisions + calls + atomics;
  }
};

class Tallier {
 public:
  const Tally& tally(const Trace& trace) {
    tally_ = {};
    history_.clear();
    if (trace.steps.front().instruction->kind == Kind::block_move) {
      count_block_move(trace.steps.front());
      return tally_;
    }
    strides_.observe(trace);
    tally_.fresh_share = share_of_fresh_bytes(trace, strides_);
    flow_.start();
    if (trace.is_cycle) {  // a first pass finds out which registers hold data at the start
      for (const Step& step : trace.steps) flow_.follow(step, strides_.motion(step));
      flow_.forget_elements();
    }
    const Lineage before = flow_.longest();
    seen_.assign(trace.sites, 0);
    last_addresses_.assign(trace.sites, {});
    decides_on_data_.assign(trace.sites, 0);
    for (const Step& step : trace.steps) count(step);
    if (tally_.wait == Tally::Wait::memory && trace.last_address)
      tally_.awaited = trace.last_address;
    if (!trace.is_cycle) {
      tally_.wait = Tally::Wait::other;
      tally_.awaited = {};
    }
    tally_.chain_cycles = flow_.longest().cycles - before.cycles;
    tally_.chain_loads = flow_.longest().loads - before.loads;
    tally_.chain_cycles_with_counters = flow_.longest().all_cycles - before.all_cycles;
    extend_patterns();
    count_turnabouts(trace);
    return tally_;
  }

 private:
  struct Access {
    Address address;
    Address bytes;
    bool loads;
  };

  struct Neighbours {
    double shared = 0;  // the part of the access's bytes that was just used
    bool same_loaded = false;
    bool adjacent = false;
  };

  void count_block_move(const Step& step) {
    tally_.loads = step.instruction->memory.loads ? 1 : 0;
    tally_.stores = step.instruction->memory.stores ? 1 : 0;
    tally_.vector_words = tally_.accesses();
    tally_.wait = Tally::Wait::memory;
    tally_.awaited = step.address;
    tally_.awaits_stream = true;
    if (step.address) tally_.addresses.push_back(*step.address);
  }

  void count(const Step& step) {
    const Instruction& instruction = *step.instruction;
    const Motion motion = strides_.motion(step);
    const Dataflow::Flow flow = flow_.follow(step, motion);
    const double before = tally_.operations();
    const bool moves_data = instruction.memory.happens() && motion != Motion::fixed;
    if (step.address) last_addresses_[step.site] = step.address;
    tally_.awaited = moves_data ? last_addresses_[step.site] : Value{};
    if (moves_data) count_access(step, motion, flow.address_from_data);
    if (step.meets_subnormal) tally_.subnormals += instruction.words;
    if (flow.on_data) count_operation(instruction);
    if (instruction.kind == Kind::call) ++tally_.calls;
    if (instruction.atomic) ++tally_.atomics;
    const bool is_wide = instruction.packed || instruction.memory.bytes > 8;
    if (is_wide) tally_.vector_words += tally_.operations() - before;
    seen_[step.site] = 1;
    // A sample shows the instruction after the one that held the thread up.
    tally_.wait = moves_data ? Tally::Wait::memory : Tally::Wait::other;
    if (instruction.kind == Kind::divide || instruction.kind == Kind::root) {
      tally_.wait = Tally::Wait::divide;
    }
    if (instruction.kind == Kind::branch && flow.on_data) tally_.wait = Tally::Wait::branch;
    decides_on_data_[step.site] = flow.on_data ? 1 : 0;
  }

  void count_operation(const Instruction& instruction) {
    const double words = instruction.words;
    switch (instruction.kind) {
      case Kind::integer:
      case Kind::bit_mixing:
        tally_.integer_ops += words;
        break;
      case Kind::integer_multiply:
        tally_.integer_multiplies += words;
        break;
      case Kind::fp_fused:
        tally_.fp_multiplies += words;
        [[fallthrough]];
      case Kind::fp_add:
        tally_.fp_adds += words;
        break;
      case Kind::fp_multiply:
        tally_.fp_multiplies += words;
        break;
      case Kind::divide:
        tally_.divides += words;
        break;
      case Kind::root:
        tally_.roots += words;
        break;
      case Kind::convert:
        tally_.conversions += words;
        break;
      case Kind::compare:
      case Kind::select:
        tally_.decisions += words;
        break;
      case Kind::jump:
      case Kind::branch:
        ++tally_.branches;
        break;
      default:
        break;
    }
  }

  void count_access(const Step& step, Motion motion, bool address_from_data) {
    const MemoryAccess& access = step.instruction->memory;
    const bool is_vector_of_addresses = (only(access.index) >> first_vector_register) != 0;
    const double words =
        is_vector_of_addresses ? step.instruction->words : std::max(1, access.bytes / 8);
    const double loads = access.loads ? words : 0;
    const double stores = access.stores ? words : 0;
    tally_.loads += loads;
    tally_.stores += stores;
    if (access.bytes < 4) tally_.narrow += loads + stores;
    const Neighbours near = step.address ? remember(*step.address, access) : Neighbours{};
    if (access.stores && (access.loads || near.same_loaded)) tally_.updates += stores;
    // Its neighbours decide, and not its own steps, which depend on how the loop was unrolled.
    const bool may_leap =
        motion == Motion::erratic || (motion != Motion::even && address_from_data);
    const bool is_too_early = motion == Motion::creeping && seen_[step.site] == 0;
    if (may_leap && !near.adjacent && !is_too_early) {
      tally_.gathers += loads;
      tally_.scatters += stores;
    }
    tally_.awaits_stream = motion == Motion::creeping || near.adjacent;
    if (seen_[step.site] == 0) return;  // on its first pass, an access has no neighbours yet
    later_accesses_ += loads + stores;
    tally_.reuses += near.shared * loads;
    if (motion == Motion::even && !near.adjacent) tally_.strided += loads + stores;
    if (motion != Motion::creeping && motion != Motion::unknown && !near.adjacent)
      tally_.leaping_stores += stores;
  }

  /// A bit for each byte of `access` that `other` has too. The vectors of a stencil overlap in
  /// part.
  static std::uint64_t bytes_in_common(const Access& access, const Access& other) {
    const Address first = std::max(access.address, other.address);
    const Address end = std::min(access.address + access.bytes, other.address + other.bytes);
    return first < end ? ~std::uint64_t{0} >> (64 - (end - first)) << (first - access.address) : 0;
  }

  /// An unrolled stream takes large steps at each instruction, but leaves no holes.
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
    tally_.addresses.push_back(address);
    return near;
  }

  /// A branch on data that goes another way than it did one and two passes ago is hard to predict.
  /// The end of a loop that keeps its length is not.
  void count_turnabouts(const Trace& trace) {
    ways_.assign(trace.sites, {});
    for (std::size_t i = 0; i + 1 < trace.steps.size(); ++i) {
      const Step& step = trace.steps[i];
      const Kind kind = step.instruction->kind;
      if (kind < Kind::branch || kind > Kind::call || decides_on_data_[step.site] == 0) continue;
      if (step.tests_steady_loop) continue;
      auto& [last, before_last] = ways_[step.site];
      const Instruction* way = trace.steps[i + 1].instruction;
      if (last != nullptr && way != last && way != before_last) ++tally_.turnabouts;
      before_last = std::exchange(last, way);
    }
  }

  /// From the accesses that could show a pattern, to all of them.
  void extend_patterns() {
    const double factor = tally_.accesses() / std::max(later_accesses_, 1.0);
    tally_.reuses = std::min(tally_.reuses * factor, tally_.loads);
    tally_.loads -= tally_.reuses;
    tally_.gathers = std::min(tally_.gathers, tally_.loads);
    tally_.strided *= factor;
    later_accesses_ = 0;
  }

  Strides strides_;
  Dataflow flow_;
  Tally tally_;
  own::Vector<Access> history_;
  // These four have an entry for each site.
  own::Vector<char> seen_;
  own::Vector<Value> last_addresses_;
  own::Vector<char> decides_on_data_;
  own::Vector<std::array<const Instruction*, 2>> ways_;
  double later_accesses_ = 0;
};

}  // namespace akin::detail::sampler
