// The signal that the signal source uses, and its handler.
//
// It is the signal that glibc reserves for `setuid`. A program can't block it, wait for it or
// handle it, so it never interferes with the program's own signals. Linux drops a timer's pending
// signals at an `exec`. The sanitizers don't know of this handler, so it calls nothing that they
// would instrument.
#pragma once

#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ctime>

#include <akin/detail/sampler/sources/ring_layout.hpp>

namespace akin::detail::sampler {

/// What a reader in another process shares with all that write samples for it.
struct OutsideReader {
  /// Returns a number that is higher than all before it. This is no atomic built-in, since Clang's
  /// TSan instruments those even in the handler.
  [[gnu::always_inline]] std::uint64_t take_sequence() noexcept {
    std::uint64_t step = 1;
    asm volatile("lock xaddq %0, %1" : "+r"(step), "+m"(next_sequence) : : "memory");
    return step;
  }

  /// The reader sets this to zero when it wants no more samples.
  volatile pid_t process = 0;
  volatile std::uint64_t next_sequence = 1;
};

/// What the handler knows about a thread. Each timer's signal carries a pointer to one. A program's
/// own copy of the handler also serves the preloaded library, which may be of another release, so
/// this layout and the handler's use of it must not change.
struct SignalTarget {
  /// Whether a signal frame could overflow the program's alternate stack while a handler is running
  /// on it.
  [[nodiscard, gnu::always_inline]] bool is_too_small(std::size_t size) const noexcept {
    return size != 0 && size < least_host_stack;
  }

  perf_event_mmap_page* ring = nullptr;
  pid_t thread = 0;
  char* stack = nullptr;
  std::size_t least_host_stack = 0;
  /// The program's own SA_ONSTACK handlers will run on akin's alternate signal stack too, so that
  /// is as large as a thread's usual stack.
  std::size_t stack_size = std::size_t{8} << 20U;
  OutsideReader* reader = nullptr;
  // The handler sets these two.
  volatile bool uses_stack = false;
  volatile bool has_small_stack = false;
};

class TimerSignal {
 public:
  static constexpr int number = 33;

  /// Installs the handler, unless it is in place. glibc installs its own when the first thread is
  /// created, and that one ignores a timer's signals. This handler replaces it, and forwards the
  /// signals that are meant for it. Another copy of akin's handler is left in place, since two
  /// copies that replaced each other would forward a signal in a circle.
  static void keep_handler() noexcept {
    constexpr unsigned long has_restorer = 0x0400'0000;  // SA_RESTORER
    // All signals are masked, since a handler of the program that interrupted this one and jumped
    // away would leave this signal blocked.
    const Action own{on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | has_restorer, restore, ~0UL};
    Action other{};
    for (const Action* next : {static_cast<const Action*>(nullptr), &own}) {
      syscall(SYS_rt_sigaction, number, next, &other, sizeof other.mask);
      if (other.is_akins()) {
        // The other copy got there between the two calls, and may be alone in knowing glibc's.
        if (next != nullptr && other.handler != on_signal)
          syscall(SYS_rt_sigaction, number, &other, nullptr, sizeof other.mask);
        return;
      }
      if ((other.flags & SA_SIGINFO) != 0) glibcs_handler = other.handler;
    }
  }

  /// Unblocks the signal, which the parent process may have left blocked.
  static void unblock() noexcept {
    const std::uint64_t mask = std::uint64_t{1} << (number - 1U);
    syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, nullptr, sizeof mask);
  }

 private:
  using Handler = void (*)(int, siginfo_t*, void*);

  /// Linux's own `struct sigaction`, which is needed because glibc's function refuses this signal.
  struct Action {
    /// glibc's handler masks nothing, and Linux takes these two signals out of any mask.
    [[nodiscard]] bool is_akins() const noexcept {
      return (flags & SA_SIGINFO) != 0 && ~mask == (1UL << (SIGKILL - 1U) | 1UL << (SIGSTOP - 1U));
    }

    Handler handler;
    unsigned long flags;
    void (*restorer)();
    unsigned long mask;
  };

  /// Calls `rt_sigreturn`. Debuggers and unwinders recognise a signal frame by exactly these bytes.
  [[gnu::naked]] static void restore() { asm("movq $15, %rax; syscall"); }

  /// Makes a system call without changing `errno`, unlike `syscall`. The sixth argument is zero.
  template <class Second = long, class Third = long>
  [[gnu::always_inline]] static long system_call(long call, long first = 0, Second second = 0,
                                                 Third third = 0, const void* fourth = nullptr,
                                                 long fifth = 0) noexcept {
    asm volatile("mov %4, %%r10; mov %5, %%r8; xor %%r9d, %%r9d; syscall"
                 : "+a"(call)
                 : "D"(first), "S"(second), "d"(third), "r"(fourth), "r"(fifth)
                 : "rcx", "r8", "r9", "r10", "r11", "memory");
    return call;
  }

  __attribute__((no_sanitize("address", "thread", "undefined"))) static void on_signal(
      int signal, siginfo_t* info, void* erased) noexcept {
    if (info->si_code != SI_TIMER) {
      if (const Handler handler = glibcs_handler) handler(signal, info, erased);
      return;
    }
    auto& target = *static_cast<SignalTarget*>(info->si_value.sival_ptr);
    auto& context = *static_cast<ucontext_t*>(erased);
    if (target.thread != system_call(SYS_gettid)) return;
    const itimerspec never{};
    if (has_lost_reader(target)) {
      system_call(SYS_timer_settime, info->si_timerid, 0L, &never);
      return;
    }
    if (target.is_too_small(context.uc_stack.ss_size)) {
      system_call(SYS_timer_settime, info->si_timerid, 0L, &never);
      target.has_small_stack = true;
    } else if (context.uc_stack.ss_size == 0) {
      // A thread that another thread armed has no signal stack yet, and gets it when this handler
      // returns.
      context.uc_stack = {target.stack, 0, target.stack_size};
      target.uses_stack = true;
    }
    write_sample(target, context.uc_mcontext.gregs);
  }

  [[gnu::always_inline]] static bool is_full(const volatile perf_event_mmap_page& page) noexcept {
    return page.data_head - page.data_tail == RingLayout::data_size;
  }

  /// Whether a reader in another process has stopped or died. A full ring is the sign of its death.
  [[gnu::always_inline]] static bool has_lost_reader(const SignalTarget& target) noexcept {
    if (target.reader == nullptr) return false;
    const pid_t process = target.reader->process;
    return process == 0 || (is_full(*target.ring) && system_call(SYS_kill, process) == -ESRCH);
  }

  /// Writes a sample to the ring, unless the ring is full.
  [[gnu::always_inline]] static void write_sample(const SignalTarget& target,
                                                  const greg_t* registers) noexcept {
    volatile perf_event_mmap_page& page = *target.ring;
    const std::uint64_t start = page.data_head;
    if (is_full(page)) return;
    char* place = reinterpret_cast<char*>(target.ring) + RingLayout::page_size +
                  start % RingLayout::data_size;
    auto& record = *reinterpret_cast<SignalRecord*>(place);
    record.thread = target.thread;
    if (target.reader != nullptr) record.sequence = target.reader->take_sequence();
    Sample& sample = record.sample;
    sample.header = {PERF_RECORD_SAMPLE, 0, RingLayout::slot_size};
    // NOLINTNEXTLINE(*-avoid-c-arrays): a sanitizer would instrument the functions of std::array
    static constexpr int in_order[]{REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_RIP, REG_EFL, REG_R8,  REG_R9,
                                    REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    auto* word = reinterpret_cast<greg_t*>(place + offsetof(Sample, rax));
    for (const int name : in_order) *word++ = registers[name];
    const iovec room{place + offsetof(Sample, stack), Sample::stack_capacity};
    const iovec stack{reinterpret_cast<void*>(sample.rsp), room.iov_len};  // NOLINT(*-int-to-ptr)
    const long size = system_call(SYS_process_vm_readv, target.thread, &room, 1L, &stack, 1);
    sample.stack_size = size > 0 ? static_cast<std::uint64_t>(size) : 0;
    asm volatile("" : : : "memory");
    page.data_head = start + RingLayout::slot_size;
  }

  static inline volatile Handler glibcs_handler = nullptr;
};

}  // namespace akin::detail::sampler
