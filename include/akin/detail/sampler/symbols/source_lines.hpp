// Finds the line of source at an address, and the functions that were inlined there, from DWARF.
#pragma once

#include <dwarf.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/sampler/symbols/elf_file.hpp>
#include <akin/detail/sampler/symbols/function_names.hpp>
#include <akin/detail/sampler/symbols/names.hpp>

namespace akin::detail::sampler {

struct SourceLine {
  std::string inlined_function;  // empty if the line is in the function of the symbol itself
  std::string file;
  std::size_t line = 0;
  std::size_t depth = 0;  // the number of inlined calls that lead to the line
};

class SourceLines {
 public:
  /// `debug_file` may be null. Only the list of units is read here, and a unit when it is needed.
  SourceLines(const ElfFile& file, const ElfFile* debug_file, FunctionNames& names)
      : names_{names} {
    for (const ElfFile* one : {debug_file, &file}) {
      if (one != nullptr && dwarf_ == nullptr)
        dwarf_ = call_.dwarf_begin_elf(one->elf(), DWARF_C_READ, nullptr);
    }
    Dwarf_CU* next = nullptr;
    std::uint8_t type = 0;
    for (Unit unit; dwarf_ != nullptr && call_.dwarf_get_units(dwarf_, next, &next, nullptr, &type,
                                                               &unit.lines, &unit.entries) == 0;) {
      // With -gsplit-dwarf, all but the lines is in a .dwo file, which may be missing.
      if (type != DW_UT_skeleton || unit.entries.cu == nullptr) unit.entries = unit.lines;
      for_each_range(unit.lines,
                     [&](Span code) { unit_ranges_.emplace_back(code, units_.size()); });
      units_.push_back(unit);
    }
  }
  ~SourceLines() { call_.dwarf_end(dwarf_); }
  SourceLines(const SourceLines&) = delete;
  SourceLines& operator=(const SourceLines&) = delete;

  /// Returns the innermost line outside the compiler's own headers, since a line of `std::vector`
  /// or of an intrinsic tells the program's author nothing.
  SourceLine at(Address address) {
    Unit* unit = unit_at(address);
    if (unit == nullptr) return {};
    address = last_address_with_line(*unit, past_scope_code(*unit, address));
    Dwarf_Line* row = call_.dwarf_getsrc_die(&unit->lines, address);
    int number = 0;
    if (row == nullptr || call_.dwarf_lineno(row, &number) != 0) return {};
    const char* file = call_.dwarf_linesrc(row, nullptr, nullptr);
    std::size_t line = static_cast<std::uint32_t>(number);
    std::vector<Dwarf_Die> calls = inlined_calls(*unit, address);
    for (; !calls.empty() && is_of_compiler(file); calls.pop_back()) {
      file = file_numbered(*unit, number_in(calls.back(), DW_AT_call_file));
      line = static_cast<std::uint32_t>(number_in(calls.back(), DW_AT_call_line));
    }
    SourceLine found{{}, whole_path(*unit, file), line, calls.size()};
    if (calls.empty()) return found;
    const std::string_view symbol = symbol_of(calls.back());
    if (!is_anonymous_region(symbol)) found.inlined_function = names_.of(symbol);
    return found;
  }

  /// Returns the symbol of the function in whose source an anonymous OpenMP region lies: the last
  /// one that begins before it in the same file. It is empty without debug information.
  std::string_view function_around_region(Address address) {
    Unit* unit = unit_at(address);
    Dwarf_Die* region = unit != nullptr ? function_at(*unit, address) : nullptr;
    if (region == nullptr) return {};
    const auto [file, line] = declaration_of(*region);
    std::pair<int, std::string_view> last;
    for (Dwarf_Die& function : unit->functions) {
      const auto [its_file, its_line] = declaration_of(function);
      if (its_file != file || its_line > line || its_line <= last.first) continue;
      const std::string_view symbol = symbol_of(function);
      if (!is_anonymous_region(symbol)) last = {its_line, symbol};
    }
    return last.second;
  }

 private:
  /// A compilation unit.
  struct Unit {
    enum class Search { not_begun, shallow, deep };
    Dwarf_Die lines{};
    Dwarf_Die entries{};
    Search search = Search::not_begun;
    std::vector<Dwarf_Die> functions;
    std::vector<std::pair<Span, std::size_t>> function_ranges;
  };

  template <class Use>
  void for_each_range(Dwarf_Die& entry, Use use) const {
    Dwarf_Addr base = 0;
    Span code;
    for (std::ptrdiff_t at = 0;
         (at = call_.dwarf_ranges(&entry, at, &base, &code.begin, &code.end)) > 0;) {
      // Linkers put the code that they have discarded at 0 or 1.
      if (code.begin > 1) use(code);
    }
  }

  template <class Use>
  void for_each_child(Dwarf_Die& parent, Use use) const {
    Dwarf_Die child{};
    for (int status = call_.dwarf_child(&parent, &child); status == 0;
         status = call_.dwarf_siblingof(&child, &child))
      use(child);
  }

  template <class Item>
  static Item* item_at(std::vector<Item>& items,
                       const std::vector<std::pair<Span, std::size_t>>& ranges, Address address) {
    for (const auto& [code, index] : ranges) {
      if (code.holds(address)) return &items[index];
    }
    return nullptr;
  }

  Unit* unit_at(Address address) { return item_at(units_, unit_ranges_, address); }

  /// Clang gives line 0 to code that it has merged from several lines, which may be a third of a
  /// vectorised loop. As in gdb, that code counts for the line before it.
  Address last_address_with_line(Unit& unit, Address address) const {
    constexpr Address farthest = 1024;
    for (Address back = 0; back < farthest; ++back) {
      int number = 0;
      Dwarf_Line* row = call_.dwarf_getsrc_die(&unit.lines, address - back);
      if (row == nullptr || call_.dwarf_lineno(row, &number) != 0) break;
      if (number != 0) return address - back;
    }
    return address;
  }

  /// An instruction that the compiler has made up gets the line of the one before it. In a kernel's
  /// first loop, that may be the inlined code of its scope. So the next line after that is taken.
  Address past_scope_code(Unit& unit, Address address) const {
    constexpr Address farthest = 256;
    for (Address ahead = 0; ahead < farthest; ++ahead) {
      Dwarf_Line* row = call_.dwarf_getsrc_die(&unit.lines, address + ahead);
      const char* file = row != nullptr ? call_.dwarf_linesrc(row, nullptr, nullptr) : nullptr;
      if (file == nullptr) break;
      if (!ends_with(file, "akin/scope.hpp") &&
          !ends_with(file, "akin/detail/marking/optimiser.hpp"))
        return address + ahead;
    }
    return address;
  }

  /// Most functions are in a namespace or a module. Only if the one at `address` is not, the whole
  /// unit is searched, as for a lambda or a procedure that another contains.
  Dwarf_Die* function_at(Unit& unit, Address address) {
    Dwarf_Die* function = item_at(unit.functions, unit.function_ranges, address);
    if (function != nullptr || unit.search == Unit::Search::deep) return function;
    unit.search =
        unit.search == Unit::Search::not_begun ? Unit::Search::shallow : Unit::Search::deep;
    unit.functions.clear();
    unit.function_ranges.clear();
    add_functions(unit, unit.entries, 0);
    return function_at(unit, address);
  }

  void add_functions(Unit& unit, Dwarf_Die& parent, int depth) {
    constexpr int deepest = 64;
    for_each_child(parent, [&](Dwarf_Die& entry) {
      const int tag = call_.dwarf_tag(&entry);
      if (tag == DW_TAG_subprogram) {
        for_each_range(entry, [&](Span code) {
          unit.function_ranges.emplace_back(code, unit.functions.size());
        });
        unit.functions.push_back(entry);
      }
      const bool is_searched = unit.search == Unit::Search::deep
                                   ? tag != DW_TAG_inlined_subroutine
                                   : tag == DW_TAG_namespace || tag == DW_TAG_module;
      if (is_searched && depth < deepest) add_functions(unit, entry, depth + 1);
    });
  }

  /// Returns the inlined calls that the address lies in, outermost first.
  std::vector<Dwarf_Die> inlined_calls(Unit& unit, Address address) {
    std::vector<Dwarf_Die> calls;
    std::optional<Dwarf_Die> inner;
    if (const Dwarf_Die* function = function_at(unit, address)) inner = *function;
    while (inner) {
      Dwarf_Die outer = *std::exchange(inner, std::nullopt);
      for_each_child(outer, [&](Dwarf_Die& entry) {
        if (!inner && call_.dwarf_haspc(&entry, address) > 0) inner = entry;
      });
      if (inner && call_.dwarf_tag(&*inner) == DW_TAG_inlined_subroutine) calls.push_back(*inner);
    }
    return calls;
  }

  static bool is_of_compiler(const char* file) {
    const std::string_view path = file != nullptr ? file : "";
    const auto has = [&](std::string_view part) { return path.find(part) != path.npos; };
    return has("/include/c++/") || has("/lib/gcc/") || has("/lib/clang/") ||
           (has("/usr/include/") && has("/bits/"));
  }

  std::size_t number_in(Dwarf_Die& entry, unsigned name) const {
    Dwarf_Attribute attribute{};
    Dwarf_Word number = 0;
    call_.dwarf_formudata(call_.dwarf_attr(&entry, name, &attribute), &number);
    return number;
  }

  std::string_view text_in(Dwarf_Die& entry, unsigned name) const {
    Dwarf_Attribute attribute{};
    const char* text = call_.dwarf_formstring(call_.dwarf_attr_integrate(&entry, name, &attribute));
    return text != nullptr ? text : "";
  }

  std::string_view symbol_of(Dwarf_Die& function) const {
    const std::string_view mangled = text_in(function, DW_AT_linkage_name);
    return !mangled.empty() ? mangled : text_in(function, DW_AT_name);
  }

  std::pair<std::size_t, int> declaration_of(Dwarf_Die& function) const {
    Dwarf_Attribute attribute{};
    Dwarf_Word file = 0;
    call_.dwarf_formudata(call_.dwarf_attr_integrate(&function, DW_AT_decl_file, &attribute),
                          &file);
    int line = 0;
    call_.dwarf_decl_line(&function, &line);
    return {file, line};
  }

  const char* file_numbered(Unit& unit, std::size_t number) const {
    Dwarf_Files* files = nullptr;
    if (call_.dwarf_getsrcfiles(&unit.lines, &files, nullptr) != 0) return nullptr;
    return call_.dwarf_filesrc(files, number, nullptr, nullptr);
  }

  /// A relative folder of compilation, as in a distribution's packages, adds nothing to a path.
  std::string whole_path(Unit& unit, const char* file) const {
    if (file == nullptr) return {};
    const std::filesystem::path folder{text_in(unit.lines, DW_AT_comp_dir)};
    return printable((folder.is_absolute() ? folder / file : file).lexically_normal().native());
  }

  FunctionNames& names_;
  const Libdw& call_ = libdw();
  Dwarf* dwarf_ = nullptr;
  std::vector<Unit> units_;
  std::vector<std::pair<Span, std::size_t>> unit_ranges_;
};

}  // namespace akin::detail::sampler
