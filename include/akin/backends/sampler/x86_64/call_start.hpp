// A copy of a thread's state at the start of one call, from which a walk counts the whole call.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <akin/backends/sampler/x86_64/openmp_calls.hpp>
#include <akin/collect/call_watch.hpp>
#include <akin/collect/keep_errno.hpp>
#include <akin/collect/threads.hpp>

namespace akin::detail::sampler {

class CallStart final : public CallWatch {
 public:
  [[gnu::noinline]] bool copy_thread(Call call) noexcept override {
    // The registers that a function has to keep are saved, and all others are declared lost. So the
    // code after the label needs only these, the stack and `is_copy`.
    std::uint64_t is_copy = 0;
    Address* saved = saved_.data();
    asm volatile(
        "mov %%rbx, (%1); mov %%rsp, 8(%1); mov %%rbp, 16(%1); mov %%r12, 24(%1);"
        "mov %%r13, 32(%1); mov %%r14, 40(%1); mov %%r15, 48(%1);"
        "mov %%fs:0, %%rcx; mov %%rcx, 56(%1); lea 1f(%%rip), %%rcx; mov %%rcx, 64(%1); 1:"
        : "+a"(is_copy), "+D"(saved)
        :
        : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "cc", "memory");
    if (is_copy != 0) return true;
    copy_surroundings(call);
    return false;
  }

  [[nodiscard]] bool is_filled() const { return is_filled_.load(); }

  void clear() {
    is_filled_ = false;
    ticks = 0;
    calls_to_pass = 0;
  }

  [[nodiscard]] ThreadSnapshot snapshot() const {
    const auto [b, stack_pointer, frame_pointer, twelve, thirteen, fourteen, fifteen, thread, ip] =
        saved_;
    return {ip,
            {1,
             {},
             {},
             b,
             stack_pointer,
             frame_pointer,
             {},
             {},
             {},
             {},
             {},
             {},
             twelve,
             thirteen,
             fourteen,
             fifteen},
            {},
            thread,
            {stack_pointer, stack_.data(), stack_size_}};
  }

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] const TeamPlace& team() const { return team_; }

 private:
  [[gnu::noinline]] void copy_surroundings(Call call) noexcept {
    const KeepErrno keep_errno;
    call_ = call;
    team_ = {};
    if (in_parallel_region() && &weak_omp_get_team_size != nullptr &&
        &weak_omp_get_ancestor_thread_num != nullptr) {
      const int level = weak_omp_get_level();
      team_ = {static_cast<std::uint64_t>(weak_omp_get_ancestor_thread_num(level)),
               static_cast<std::uint64_t>(weak_omp_get_team_size(level))};
    }
    stack_size_ = read_memory(this_thread_id(), saved_[1], stack_.data(), stack_.size());
    is_filled_ = true;
  }

  std::array<Address, 9> saved_{};
  Call call_{};
  TeamPlace team_;
  std::array<unsigned char, 8192> stack_{};
  std::size_t stack_size_ = 0;
  std::atomic<bool> is_filled_{false};
};

}  // namespace akin::detail::sampler
