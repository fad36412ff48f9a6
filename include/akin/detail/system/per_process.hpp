// Objects that a forked child must replace with its own.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <new>

namespace akin::detail {

/// Keeps a pointer to an object that a forked child can neither use nor free, so that leak checkers
/// don't report it.
inline void abandon(const void* inherited) {
  struct Abandoned {
    const void* object;
    const Abandoned* earlier;
  };
  static const Abandoned* volatile latest = nullptr;
  latest = new Abandoned{inherited, latest};
}

/// An object that each process makes for itself on first use.
template <class T>
class PerProcess {
 public:
  template <class Make>
  T& get(Make make) {
    const std::lock_guard<std::mutex> guard{lock_};
    if (object_ == nullptr) object_ = make();
    made_ = object_.get();
    return *object_;
  }

  /// Returns the object, or null if it has not been made. It takes no lock.
  [[nodiscard]] T* if_made() const noexcept { return made_; }

  /// Abandons the parent's object in a forked child, where a thread of the parent may have held the
  /// lock.
  void forget() {
    new (&lock_) std::mutex;
    made_ = nullptr;
    abandon(object_.release());
  }

 private:
  std::mutex lock_;
  std::unique_ptr<T> object_;
  std::atomic<T*> made_{nullptr};
};

}  // namespace akin::detail
