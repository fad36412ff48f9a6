// Names sites from within the program that was sampled, and leaves that program as it was.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include <akin/detail/sampler/hotspots/describer.hpp>
#include <akin/detail/sampler/hotspots/site_namer.hpp>
#include <akin/detail/sampler/x86_64/float_arithmetic.hpp>
#include <akin/detail/system/keep_errno.hpp>
#include <akin/detail/system/large_stack.hpp>
#include <akin/detail/system/no_cancellation.hpp>
#include <akin/detail/system/thread_sanitizer.hpp>

namespace akin::detail::sampler {

class LibdwNamer final : public SiteNamer {
 public:
  [[nodiscard]] bool load_library() const override {
    bool is_loaded = false;
    run_safely([&] { is_loaded = Libdw::get() != nullptr; });
    return is_loaded;
  }

  std::vector<Hotspot> describe(Run& run, const own::Vector<Sites>& of_kernels,
                                const Sites& outside) const override {
    std::vector<Hotspot> of_outside;
    with_symbols([&](Symbols& symbols) {
      Describer describer{symbols};
      for (std::size_t i = 0; i < of_kernels.size(); ++i)
        describer.describe(run.kernels[i], of_kernels[i]);
      of_outside = describer.hotspots_of(outside, outside.seconds());
      describer.note_modules(outside);
      // Scopes name their kernels, so a stripped file is not worth a warning at every exit.
      if (auto missing = describer.missing_code()) run.warnings.push_back(std::move(*missing));
    });
    return of_outside;
  }

 private:
  /// libdw takes over 100 KB of stack to read a table of lines.
  template <class Task>
  static void run_safely(Task task) noexcept {
    const KeepErrno keep_errno;
    const NoCancellation no_cancellation;
    const QuietFloatingPoint quiet;
    run_on_large_stack([&]() noexcept {
      try {
        task();
      } catch (const std::exception&) {  // without memory, the counts matter more than the names
      }
    });
  }

  /// The symbols are kept, since a program may take a snapshot at every step. They are taken out
  /// while in use, and a second thread starts without them. So there is no lock that a forked child
  /// could find held.
  template <class Task>
  static void with_symbols(Task task) noexcept {
    run_safely([&] {
      std::unique_ptr<Symbols> symbols{kept.exchange(nullptr)};
      tell_tsan_of_lock(&kept);
      if (symbols == nullptr) symbols = std::make_unique<Symbols>();
      task(*symbols);
      tell_tsan_of_unlock(&kept);
      symbols.reset(kept.exchange(symbols.release()));
      tell_tsan_of_lock(&kept);
    });
  }

  static inline std::atomic<Symbols*> kept{nullptr};
};

}  // namespace akin::detail::sampler
