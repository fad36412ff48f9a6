// Loads elfutils' libdw when the first address is named. So no program has to link it, and one that
// was built on a login node still starts on a compute node that lacks it.
#pragma once

#include <dlfcn.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <sys/auxv.h>

#include <atomic>
#include <memory>
#include <optional>

namespace akin::detail::sampler {

// libdwfl is not among these, since its search for debug files may ask a server on the network.
// clang-format off
#define AKIN_DETAIL_LIBDW_CALLS(X) \
  X(elf_version) X(elf_begin) X(elf_end) X(elf_cntl) X(elf_kind) X(elf_rawfile) X(elf_nextscn) X(elf_getdata) \
  X(elf_strptr) X(elf_getphdrnum) X(gelf_getphdr) X(gelf_getshdr) X(gelf_getsym) \
  X(gelf_getdyn) \
  X(dwelf_elf_gnu_build_id) X(dwelf_elf_gnu_debuglink) \
  X(dwarf_begin_elf) X(dwarf_end) X(dwarf_get_units) X(dwarf_ranges) X(dwarf_haspc) \
  X(dwarf_child) X(dwarf_siblingof) X(dwarf_tag) X(dwarf_attr) X(dwarf_attr_integrate) \
  X(dwarf_formstring) X(dwarf_formudata) X(dwarf_decl_line) \
  X(dwarf_getsrc_die) X(dwarf_lineno) X(dwarf_linesrc) X(dwarf_getsrcfiles) X(dwarf_filesrc) \
  X(dwarf_getcfi_elf) X(dwarf_cfi_end) X(dwarf_cfi_addrframe) X(dwarf_frame_cfa) \
  X(dwarf_frame_register)
// clang-format on

/// Pointers to the functions of libdw and libelf, under their own names.
struct Libdw {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define AKIN_DETAIL_DECLARE(name) decltype(&::name) name = nullptr;
  AKIN_DETAIL_LIBDW_CALLS(AKIN_DETAIL_DECLARE)
#undef AKIN_DETAIL_DECLARE

  /// Returns null if the library can't be loaded. A static program doesn't try, since it would get
  /// a second C library.
  static const Libdw* get() {
    // The guard of a static variable could be held at a fork. This way, two threads both load it.
    static std::atomic<const std::optional<Libdw>*> known{nullptr};
    const std::optional<Libdw>* loaded = known;
    if (loaded == nullptr) {
      auto own =
          std::make_unique<std::optional<Libdw>>(getauxval(AT_BASE) != 0 ? load() : std::nullopt);
      if (known.compare_exchange_strong(loaded, own.get())) loaded = own.release();
    }
    return *loaded ? &**loaded : nullptr;
  }

 private:
  static std::optional<Libdw> load() {
    void* library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) {
      dlerror();  // The program must not find akin's error there.
      return std::nullopt;
    }
    Libdw calls;
    bool has_all = true;
#define AKIN_DETAIL_FIND(name)                                                \
  calls.name = reinterpret_cast<decltype(calls.name)>(dlsym(library, #name)); \
  has_all = has_all && calls.name != nullptr;
    AKIN_DETAIL_LIBDW_CALLS(AKIN_DETAIL_FIND)
#undef AKIN_DETAIL_FIND
    if (!has_all) return std::nullopt;
    calls.elf_version(EV_CURRENT);
    return calls;
  }
};
#undef AKIN_DETAIL_LIBDW_CALLS

/// Requires that the library could be loaded.
inline const Libdw& libdw() { return *Libdw::get(); }

}  // namespace akin::detail::sampler
