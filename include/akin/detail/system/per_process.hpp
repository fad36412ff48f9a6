#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <new>

namespace akin::detail {

/// For what a forked child can neither use nor free. Holding on to it keeps leak checkers quiet.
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

  /// It takes no lock.
  [[nodiscard]] T* if_made() const noexcept { return made_; }

  /// For a forked child, where a thread that is gone may hold the lock.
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
