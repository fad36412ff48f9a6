// Measures a piece of code, and reads or clears what the program's scopes have recorded. Each call
// throws `Error` unless one source file of the program includes <akin/akin.hpp>.
#pragma once

#include <string_view>

#include <akin/detail/collect/service.hpp>
#include <akin/model/error.hpp>
#include <akin/model/profile.hpp>
#include <akin/scope.hpp>

namespace akin {

/// Returns a profile of one run, with the calls that have ended so far on all threads.
[[nodiscard]] inline Profile snapshot() { return detail::service().snapshot(); }

/// Discards what has been recorded so far, on all threads.
inline void reset() { detail::service().reset(); }

/// Warms `body` up, repeats it until its features are stable, and returns it as a kernel called
/// `name`. The result holds all that the body did, inner scopes included, and none of it shows in
/// `snapshot()`. A value that the body returns is kept from being optimised away. Throws `Error` if
/// it is called inside a measured body.
template <class Callable>
[[nodiscard]] Kernel measure(std::string_view name, Callable&& body) {
  static_cast<void>(&detail::announce_this_file<Callable>);
  auto call = [&]() -> decltype(auto) { return body(); };
  return detail::service().measure(name, {&call, detail::repeat_call<decltype(call)>});
}

/// Measures a body that changes its own input, as a sort does. `reset` runs before each call, and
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

/// Chooses back ends from a list such as "sampler,perf", as `AKIN_BACKEND` does. If that variable
/// is set, this does nothing: whoever runs the program has the last word. Otherwise it throws
/// `Error` if it is called after the first scope.
inline void select_backends(std::string_view list) { detail::service().select_backends(list); }

}  // namespace akin
