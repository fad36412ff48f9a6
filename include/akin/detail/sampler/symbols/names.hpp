// Turns a symbol into the name of its function in the source. The name depends on the symbol alone,
// so it stays the same when other code is edited.
#pragma once

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/support/format.hpp>
#include <akin/detail/support/printable.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::sampler {

/// Returns a symbol without the suffix of a clone or of an OpenMP region, such as ".constprop.0" or
/// "._omp_fn.1".
inline std::string_view stem_of(std::string_view symbol) {
  return symbol.substr(0, symbol.find('.', 1));
}

/// Whether the symbol is that of an OpenMP region or task which doesn't name its function, as with
/// Clang before version 17.
inline bool is_anonymous_region(std::string_view symbol) { return starts_with(symbol, ".omp"); }

/// Returns the last position in `text` that has `wanted` outside all brackets, or `npos`.
inline std::size_t last_outside_brackets(std::string_view text, char wanted) {
  int parentheses = 0;
  int angles = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    const char c = text[i];
    parentheses += (c == ')' ? 1 : 0) - (c == '(' ? 1 : 0);
    if (parentheses == 0) angles += (c == '>' ? 1 : 0) - (c == '<' ? 1 : 0);
    if (c == wanted && parentheses == 0 && angles == 0) return i;
  }
  return std::string_view::npos;
}

/// Returns a C++ function's name without its parameters and its return type.
inline std::string name_in_signature(std::string name) {
  for (const std::string_view noise : {"(anonymous namespace)::", "[abi:cxx11]"}) {
    for (std::size_t at = 0; (at = name.find(noise, at)) != std::string::npos;)
      name.erase(at, noise.size());
  }
  name.resize(std::min(name.size(), last_outside_brackets(name, '(')));
  // Only the symbol of a template has a return type. The blank in "operator< <T>" follows none.
  const std::size_t blank = ends_with(name, ">") ? last_outside_brackets(name, ' ') : name.npos;
  return blank != name.npos && name[blank + 1] != '<' ? name.substr(blank + 1) : name;
}

/// Returns an empty string if the demangler refuses the symbol.
inline std::string signature_of(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> signature{
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
  return signature != nullptr ? signature.get() : "";
}

/// Whether a symbol is too costly to demangle. Each reference to an earlier type, such as "S3_" or
/// "T_", may double the signature's length, and the demangler can't be stopped. So all references
/// are first pointed at the earliest types, which are short, and then restored a few at a time.
inline bool has_vast_signature(const std::string& symbol) {
  constexpr std::size_t references_per_step = 12;
  constexpr std::size_t longest = 1U << 16U;
  std::string trial = symbol;
  std::vector<std::size_t> references;
  for (std::size_t at = 0; (at = symbol.find_first_of("ST", at)) != std::string::npos; ++at) {
    const std::size_t end = symbol.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at);
    if (end == std::string::npos || symbol[end] != '_' || end - at > 3) continue;
    references.push_back(at);
    trial.replace(at, end - at, std::string{"S00"}, 0, end - at);
  }
  for (std::size_t i = references_per_step; i < references.size(); i += references_per_step) {
    trial.replace(0, references[i], symbol, 0, references[i]);
    if (signature_of(trial).size() > longest) return true;
  }
  return false;
}

/// Adds a hash of `whole` to a part of it, which keeps the instances of a template apart.
inline std::string with_hash(std::string_view part, std::string_view whole) {
  std::uint32_t hash = 2'166'136'261;  // FNV-1a, which unlike std::hash is the same everywhere
  for (const char c : whole) hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619U;
  return fmt::format("{} #{:06x}", part, hash >> 8U);
}

/// Names a C++ symbol that can't be demangled by its identifiers up to the first template.
inline std::string outline_of_mangled(const std::string& symbol) {
  std::string outline;
  const char* const end = symbol.data() + symbol.size();
  const char* next = symbol.data() + std::min(symbol.find_first_not_of("_ZNKL"), symbol.size());
  for (std::size_t length = 0;; next += length) {
    const auto [start, error] = std::from_chars(next, end, length);
    if (error != std::errc{} || length > static_cast<std::size_t>(end - start)) break;
    outline += (outline.empty() ? "" : "::") + std::string{start, length};
    next = start;
  }
  return outline.empty() ? symbol : with_hash(outline + (*next == 'I' ? "<...>" : ""), symbol);
}

inline std::string demangled_name(const std::string& symbol) {
  if (starts_with(symbol, "_Z")) {
    // GCC's demangler refuses longer symbols. With the limit here, all builds give the same names.
    constexpr std::size_t longest = 1024;
    const bool is_too_long = symbol.size() > longest || has_vast_signature(symbol);
    const std::string signature = is_too_long ? "" : signature_of(symbol);
    return !signature.empty() ? name_in_signature(signature) : outline_of_mangled(symbol);
  }
  // gfortran calls a module's procedure __MODULE_MOD_NAME, and any other procedure NAME_.
  const std::size_t mark = symbol.find("_MOD_");
  if (starts_with(symbol, "__") && mark != std::string::npos && mark > 2)
    return symbol.substr(2, mark - 2) + "::" + symbol.substr(mark + 5);
  const bool is_fortran = symbol.size() > 1 && ends_with(symbol, "_") && !ends_with(symbol, "__");
  return is_fortran ? symbol.substr(0, symbol.size() - 1) : symbol;
}

inline std::string shortened(std::string name) {
  constexpr std::size_t longest = 100;
  if (name.size() <= longest) return name;
  // The arguments of a class template would hide the name of its member.
  std::string outline;
  int depth = 0;
  for (const char c : name) {
    if (c == '>' && depth > 0 && --depth == 0) outline += "...";
    if (depth == 0) outline += c;
    if (c == '<') ++depth;
  }
  return with_hash(outline.substr(0, longest), name);
}

inline std::string full_name(std::string_view symbol) {
  return demangled_name(std::string{stem_of(symbol)});
}

inline std::string display_name(std::string name) { return printable(shortened(std::move(name))); }

inline std::string source_name(std::string_view symbol) { return display_name(full_name(symbol)); }

/// Whether the symbol is one of OpenMP's runtime or of MPI, for a program that links them
/// statically. Other code has some of MPI's prefixes too, such as that for the OPAL opacities.
inline bool is_waiting_symbol(std::string_view symbol, bool does_file_contain_mpi) {
  return starts_with_any(symbol, {"GOMP_", "gomp_", "omp_get_", "__kmp"}) ||
         (does_file_contain_mpi &&
          starts_with_any(symbol, {"PMPI_", "MPID", "MPIR_", "ompi_", "opal_", "mca_"}));
}

/// The same for the routines of the C, maths and Fortran libraries, most of which have internal
/// names such as "__exp_fma".
inline bool is_runtime_symbol(std::string_view symbol) {
  const std::string_view stem = stem_of(symbol);
  if (stem.find("_MOD_") != std::string_view::npos) return false;
  return starts_with_any(stem, {"__mem",   "__str",    "__ieee754_", "__sin",     "__cos",
                                "__tan",   "__atan",   "__exp",      "__log",     "__pow",
                                "__fmod",  "__random", "__libm_",    "__svml_",   "__intel_",
                                "_intel_", "_int_",    "_IO_",       "_gfortran", "_ZGV"}) ||
         is_one_of(stem,
                   {"malloc", "calloc", "realloc", "free", "malloc_consolidate", "unlink_chunk",
                    "memcpy", "memmove", "memset", "rand", "random", "random_r"});
}

}  // namespace akin::detail::sampler
