// Copies a thread's state at the start of a call, from which a walk can count the whole call.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <akin/detail/collect/call_watch.hpp>
#include <akin/detail/collect/openmp/queries.hpp>
#include <akin/detail/sampler/estimates/thread_hold.hpp>
#include <akin/detail/sampler/x86_64/openmp_calls.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

/// A thread's registers and stack at the start of a call.
struct CallState {
  // `saved` holds these callee-saved registers, then the thread pointer and the instruction
  // pointer.
  static constexpr std::array<std::size_t, 7> kept_registers{rbx, rsp, rbp, 12, 13, 14, 15};
  static constexpr std::size_t rsp_slot = 1;
  static constexpr std::size_t thread_slot = 7;
  static constexpr std::size_t ip_slot = 8;

  [[nodiscard]] ThreadSnapshot snapshot() const {
    Registers registers;
    registers[rax] = 1;  // makes `is_copy` true in `copy_thread`
    for (std::size_t i = 0; i < kept_registers.size(); ++i) registers[kept_registers[i]] = saved[i];
    return {saved[ip_slot],
            registers,
            {},
            saved[thread_slot],
            {saved[rsp_slot], stack.data(), stack_size}};
  }

  std::array<Address, 9> saved{};
  CallWatch::Call call{};
  TeamPlace team;
  std::array<unsigned char, 8192> stack{};
  std::size_t stack_size = 0;
};

class CallStart final : public CallWatch {
 public:
  bool takes_call() noexcept override { return calls_to_skip-- <= 0 && !hold.is_engine_busy(); }

  [[gnu::noinline]] bool copy_thread(Call call) noexcept override {
    // The callee-saved registers are stored, and all other integer registers are declared as
    // clobbered. So the code after the label needs only those stored, the stack and `is_copy`.
    std::uint64_t is_copy = 0;
    Address* saved = state_.saved.data();
    asm volatile(
        "mov %%rbx, (%1); mov %%rsp, 8(%1); mov %%rbp, 16(%1); mov %%r12, 24(%1);"
        "mov %%r13, 32(%1); mov %%r14, 40(%1); mov %%r15, 48(%1);"
        "mov %%fs:0, %%rcx; mov %%rcx, 56(%1); lea 1f(%%rip), %%rcx; mov %%rcx, 64(%1); 1:"
        : "+a"(is_copy), "+D"(saved)
        :
        : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "cc", "memory");
    if (is_copy != 0) return true;
    copy_context(call);
    return false;
  }

  [[nodiscard]] bool is_filled() const { return is_filled_.load(); }

  void clear() {
    is_filled_ = false;
    ticks = 0;
    calls_to_skip = 0;
    next = nullptr;
    hold.prepare(nullptr);
  }

  [[nodiscard]] const CallState& state() const { return state_; }

  /// Returns the seconds that have elapsed since the call began.
  [[nodiscard]] double age() const { return since_start_.seconds(); }

  /// The number of calls to skip before the watched one. The analysis may lower it meanwhile.
  std::atomic<int> calls_to_skip{0};
  ThreadHold hold;

 private:
  [[gnu::noinline]] void copy_context(Call call) noexcept {
    const KeepErrno keep_errno;
    state_.call = call;
    state_.team = {};
    if (in_parallel_region() && &weak_omp_get_team_size != nullptr &&
        &weak_omp_get_ancestor_thread_num != nullptr) {
      const int level = weak_omp_get_level();
      state_.team = {static_cast<std::uint64_t>(weak_omp_get_ancestor_thread_num(level)),
                     static_cast<std::uint64_t>(weak_omp_get_team_size(level))};
    }
    if (&weak_omp_get_max_threads != nullptr && !in_parallel_region())
      state_.team.size_of_new_teams = static_cast<std::uint64_t>(weak_omp_get_max_threads());
    state_.stack_size = read_memory(this_thread_id(), state_.saved[CallState::rsp_slot],
                                    state_.stack.data(), state_.stack.size());
    since_start_ = {};
    hold.wait_after([&] { is_filled_ = true; });
  }

  CallState state_;
  Stopwatch since_start_;
  std::atomic<bool> is_filled_{false};
};

}  // namespace akin::detail::sampler
