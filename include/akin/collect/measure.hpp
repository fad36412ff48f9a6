// The calls that reach the process's one collector. They go through an interface, so a file that
// makes them compiles none of the collector, and every shared library gets the same one.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>

#include <akin/model/error.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

namespace akin {

class Backend;

namespace detail {

/// A callable of any type.
struct Body {
  void* callable;
  void (*repeat)(void* callable, std::size_t times);
  const Body* reset = nullptr;  // to be called before each call of this one
};

class Service {
 public:
  virtual ~Service() = default;
  virtual Profile snapshot() = 0;
  virtual void reset() = 0;
  virtual Kernel measure(std::string_view name, Body body) = 0;
  virtual void add_backend(std::unique_ptr<Backend> backend) = 0;
  virtual void select_backends(std::string_view list) = 0;
  /// Whether the calling thread's innermost scope has this ticket and this name.
  virtual bool is_innermost(Ticket ticket, std::string_view name) noexcept = 0;
};

inline Service& service() {
  if (Service* found = current_service()) return *found;
  throw Error{"this program has no collector; include <akin/akin.hpp> in one of its source files"};
}

/// The barriers keep the compiler from merging the calls or dropping what they compute.
template <class Callable>
void repeat_call(void* erased, std::size_t times) {
  Callable& callable = *static_cast<Callable*>(erased);
  for (std::size_t i = 0; i < times; ++i) {
    if constexpr (std::is_void_v<decltype(callable())>) {
      callable();
      asm volatile("" : : : "memory");
    } else {
      const auto& result = callable();
      asm volatile("" : : "r"(std::addressof(result)) : "memory");
    }
  }
}

}  // namespace detail

/// The calls that have ended so far, on all threads, as a profile of one run.
[[nodiscard]] inline Profile snapshot() { return detail::service().snapshot(); }

/// Discards what was collected.
inline void reset() { detail::service().reset(); }

/// Warms `body` up and repeats it until its features are stable. The result holds all that the body
/// did, inner scopes included, and none of it shows in `snapshot()`. A value that the body returns
/// is kept from being optimised away.
template <class Callable>
[[nodiscard]] Kernel measure(std::string_view name, Callable&& body) {
  static_cast<void>(&detail::announce_this_file<Callable>);
  auto call = [&]() -> decltype(auto) { return body(); };
  return detail::service().measure(name, {&call, detail::repeat_call<decltype(call)>});
}

/// For a body that changes its own input, as a sort does. `reset` runs before each call, and
/// nothing that it does is timed, sampled or counted. Each call is timed alone, so its time
/// includes about half the cost of a scope.
template <class Callable, class Reset>
[[nodiscard]] Kernel measure(std::string_view name, Callable&& body, Reset&& reset) {
  static_cast<void>(&detail::announce_this_file<Callable>);
  auto call = [&]() -> decltype(auto) { return body(); };
  auto call_reset = [&] { static_cast<void>(reset()); };
  const detail::Body erased{&call_reset, detail::repeat_call<decltype(call_reset)>};
  return detail::service().measure(name, {&call, detail::repeat_call<decltype(call)>, &erased});
}

/// Chooses back ends as `AKIN_BACKEND` does, unless that is set: whoever runs the program has the
/// last word. Call it before the first scope.
inline void select_backends(std::string_view list) { detail::service().select_backends(list); }

}  // namespace akin
