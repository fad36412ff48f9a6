// Chooses the name under which a Kokkos kernel is recorded.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include <akin/detail/collect/tables/name_limit.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::kokkos {

/// Whether a name looks like the mangled name of a class. Trying to demangle it is not enough,
/// since the labels "f", "2mm" and "3DFT" are valid mangled types too.
inline bool may_be_functor(std::string_view name) {
  if (name.size() < 3 || name.find(' ') != std::string_view::npos) return false;
  const auto is_in = [](char c, char first, char last) { return c >= first && c <= last; };
  const bool is_nested = name[0] == 'N' || name[0] == 'Z';
  const bool is_camel_case = is_in(name[1], 'A', 'Z') && is_in(name[2], 'a', 'z');
  const bool is_long = name.size() > 8;
  return is_nested || (is_in(name[0], '1', '9') && (is_camel_case || is_long));
}

inline std::optional<std::string> demangled(std::string_view type) {
  const std::unique_ptr<char, void (*)(void*)> text{
      abi::__cxa_demangle(std::string{type}.c_str(), nullptr, nullptr, nullptr), std::free};
  return text != nullptr ? std::optional<std::string>{text.get()} : std::nullopt;
}

/// Demangles the name of a kernel without a label. Kokkos makes that of its functor's type, a slash
/// and its tag's type.
inline std::optional<std::string> demangled_kernel(std::string_view name) {
  const std::size_t slash = name.find('/');
  auto functor = demangled(name.substr(0, slash));
  if (!functor || slash == std::string_view::npos) return functor;
  const auto tag = demangled(name.substr(slash + 1));
  return tag ? std::optional{*functor + '/' + *tag} : std::nullopt;
}

inline std::string_view kernel_name(std::string_view given) {
  // Kokkos appends each View's label, which would make a kernel of every array.
  for (const std::string_view kind :
       {"Kokkos::View::initialization", "Kokkos::View::destruction"}) {
    if (starts_with(given, kind)) return kind;
  }
  if (!may_be_functor(given)) return given;

  struct Functors {
    std::mutex lock;
    std::map<std::string, std::string, std::less<>> names;
  };
  static Functors& known = *new Functors;  // static destructors may launch kernels
  const std::lock_guard<std::mutex> guard{known.lock};
  if (const auto found = known.names.find(given); found != known.names.end()) return found->second;
  if (known.names.size() == NameLimit::most) return given;
  const std::string name = demangled_kernel(given).value_or(std::string{given});
  return known.names.emplace(given, name).first->second;
}

}  // namespace akin::detail::kokkos
