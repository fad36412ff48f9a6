// Finds the function that the program would have called without this library.
#pragma once

#include <dlfcn.h>

#include <atomic>

namespace akin::preload {

template <class Function>
class Next {
 public:
  constexpr explicit Next(const char* name) : name_{name} {}

  /// Returns null if libc lacks the function. Only the first call is unsafe after `vfork` or in a
  /// signal handler.
  Function* find() {
    Function* function = function_.load(std::memory_order_relaxed);
    if (function != nullptr || is_missing_) return function;
    function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name_));
    if (function == nullptr) {
      dlerror();
      is_missing_ = true;
    }
    function_.store(function, std::memory_order_relaxed);
    return function;
  }

 private:
  const char* name_;
  std::atomic<Function*> function_{nullptr};
  std::atomic<bool> is_missing_{false};
};

}  // namespace akin::preload
