// Finds a loop's induction variables: the registers and memory words that each iteration changes by
// the same amount. With them, a walk can jump to any later iteration.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <akin/detail/sampler/x86_64/emulator.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// Keeps a walk's latest stores of integers.
class StoreLog {
 public:
  struct Store {
    Address address;
    std::size_t bytes;
    Value value;
  };

  void clear() { size_ = 0; }
  void add(const Store& store) { stores_[size_++ % capacity] = store; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Visits the stores from position `first` up to `end` that are still in the log, oldest first.
  template <class Visit>
  void for_each(std::uint64_t first, std::uint64_t end, Visit visit) const {
    const std::uint64_t oldest = size_ - std::min(size_, capacity);
    for (std::uint64_t i = std::max(first, oldest); i < end; ++i) visit(stores_[i % capacity]);
  }

 private:
  static constexpr std::uint64_t capacity = 8192;
  own::Vector<Store> stores_ = own::Vector<Store>(capacity);
  std::uint64_t size_ = 0;
};

/// A walk's registers and stores at one execution of a branch.
struct Checkpoint {
  Registers registers;
  std::uint64_t stores = 0;  // the size of the `StoreLog` at that time
};

class Induction {
 public:
  /// A word of memory that the loop stores to. Its stride is unknown if it changes irregularly.
  struct Variable {
    Address address;
    std::size_t bytes;
    Value stride;
    /// Whether the previous iteration stored to it too, as to a sum and unlike an array element.
    bool is_carried;
  };

  /// Finds the strides from three consecutive executions of the loop's test.
  Induction(const Checkpoint& first, const Checkpoint& second, const Checkpoint& third,
            const StoreLog& log)
      : start_{third.registers} {
    for (std::size_t i = 0; i < strides.size(); ++i) {
      strides[i] = stride_of({first.registers[i], second.registers[i], third.registers[i]}, 8);
    }
    struct History {
      std::size_t bytes;
      std::array<Value, 3> values;
    };
    own::HashMap<Address, History> stored;
    log.for_each(second.stores, third.stores, [&](const StoreLog::Store& store) {
      stored[store.address] = {store.bytes, {Value{}, Value{}, store.value}};
    });
    if (stored.empty()) return;
    const auto look_back = [&](std::uint64_t begin, std::uint64_t end, std::size_t execution) {
      log.for_each(begin, end, [&](const StoreLog::Store& store) {
        if (const auto found = stored.find(store.address); found != stored.end()) {
          found->second.values[execution] = store.value;
        }
      });
    };
    const std::uint64_t two_iterations = third.stores - first.stores;
    look_back(first.stores - std::min(first.stores, two_iterations), first.stores, 0);
    look_back(first.stores, second.stores, 1);
    for (const auto& [address, history] : stored) {
      variables.push_back({address, history.bytes, stride_of(history.values, history.bytes),
                           static_cast<bool>(history.values[1])});
      lacks_an_iteration = lacks_an_iteration || (!history.values[0] && history.values[1]);
    }
  }

  /// Advances the induction variables by `iterations`. Everything else keeps its value, which for
  /// data is as good as any other.
  void advance(Emulator& emulator, StoreLog& log, std::int64_t iterations) const {
    const auto times = static_cast<std::uint64_t>(iterations);
    for (std::size_t i = 0; i < strides.size(); ++i) {
      emulator.registers[i] += times * strides[i].or_zero();
    }
    for (const Variable& variable : variables) {
      if (variable.stride.or_zero() == 0) continue;
      Value value = emulator.memory.load(variable.address, variable.bytes);
      if (value) value = (*value + times * *variable.stride) & low_bytes(variable.bytes);
      emulator.memory.store(variable.address, variable.bytes, value);
      log.add({variable.address, variable.bytes, value});
    }
  }

  /// Makes the loop's results unknown, at the end of a loop that had `iterations` left. A count or
  /// a sum that lacks the skipped iterations would mislead the code after the loop.
  void forget_results(Emulator& emulator, std::int64_t iterations) const {
    for (std::size_t i = 0; i < strides.size(); ++i) {
      const Value stride = strides[i];
      const std::uint64_t expected =
          start_[i].or_zero() + static_cast<std::uint64_t>(iterations) * stride.or_zero();
      // Only the low halves are compared, since a 32-bit counter that passes zero differs in the
      // upper one.
      const bool is_as_expected =
          ((emulator.registers[i].or_zero() ^ expected) & low_bytes(4)) == 0;
      if (!stride || !is_as_expected) emulator.registers[i] = {};
    }
    for (const Variable& variable : variables) {
      if (variable.is_carried && !variable.stride)
        emulator.memory.store(variable.address, variable.bytes, {});
    }
  }

  /// Whether some variable's stride is `change`, or a whole multiple or divisor of it.
  [[nodiscard]] bool explains(std::int64_t change) const {
    const auto fits = [&](Value stride) {
      const std::uint64_t step = magnitude(sign_extended(stride.or_zero(), 4));
      const std::uint64_t wanted = magnitude(sign_extended(static_cast<std::uint64_t>(change), 4));
      return step != 0 && (wanted % step == 0 || (wanted != 0 && step % wanted == 0));
    };
    return std::any_of(strides.begin(), strides.end(), fits) ||
           std::any_of(variables.begin(), variables.end(),
                       [&](const Variable& variable) { return fits(variable.stride); });
  }

  std::array<Value, integer_registers> strides;
  own::Vector<Variable> variables;
  /// Whether the walk began within the first iteration, and so missed that iteration's earlier
  /// stores.
  bool lacks_an_iteration = false;

 private:
  static std::uint64_t magnitude(std::uint64_t value) {
    return is_negative(value, 8) ? -value : value;
  }

  static Value stride_of(const std::array<Value, 3>& values, std::size_t bytes) {
    const auto& [first, second, third] = values;
    if (!first || !second || !third) return {};
    const std::uint64_t stride = (*third - *second) & low_bytes(bytes);
    return ((*second - *first) & low_bytes(bytes)) == stride ? stride : Value{};
  }

  Registers start_;
};

}  // namespace akin::detail::sampler
