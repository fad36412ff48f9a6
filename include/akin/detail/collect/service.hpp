// The interface through which the public calls reach the process's one collector. A file that makes
// them thus compiles none of the collector, and every shared library gets the same one.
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

/// A type-erased reference to a callable, with a function that calls it a number of times.
struct Body {
  void* callable;
  void (*repeat)(void* callable, std::size_t times);
  const Body* reset = nullptr;  // if there is one, it is called before each call of this body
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

/// Calls a `Callable` `times` times. The barriers keep the compiler from merging the calls or
/// dropping what they compute.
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
}  // namespace akin
