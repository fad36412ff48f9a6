// Finds the function at an address of an ELF file, with or without symbols.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <tuple>
#include <vector>

#include <akin/detail/sampler/symbols/elf_file.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail::sampler {

struct Symbol {
  Span code;
  std::string_view name;  // empty if the file was stripped of it
};

class FunctionTable {
 public:
  /// The table refers to the files' contents. `debug_file` may be null.
  FunctionTable(const ElfFile& file, const ElfFile* debug_file) {
    add_symbols(file, SHT_SYMTAB);
    if (symbols_.empty() && debug_file != nullptr) add_symbols(*debug_file, SHT_SYMTAB);
    is_stripped_ = symbols_.empty();
    add_symbols(file, SHT_DYNSYM);
    // Of several names for one address, the plainest is kept, such as `malloc` for `__libc_malloc`.
    const auto rank = [](const Symbol& one) {
      return std::tuple{one.code.begin, one.name.find_first_not_of('_'), one.name.size(), one.name};
    };
    std::sort(symbols_.begin(), symbols_.end(), [&](const Symbol& a, const Symbol& b) {
      return a.code.begin != b.code.begin ? a.code.begin < b.code.begin : rank(a) < rank(b);
    });
    const auto are_aliases = [](const Symbol& a, const Symbol& b) {
      return a.code.begin == b.code.begin;
    };
    symbols_.erase(std::unique(symbols_.begin(), symbols_.end(), are_aliases), symbols_.end());
    add_unwind_entries(file);
  }

  /// Returns the symbols in order of address.
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  [[nodiscard]] bool is_stripped() const { return is_stripped_; }
  /// Whether MPI's library is linked into the file.
  [[nodiscard]] bool contains_mpi() const { return contains_mpi_; }

  /// Without a symbol, the function reaches from the last start before `address` to the next one.
  [[nodiscard]] Symbol at(Address address) const {
    const auto next =
        std::partition_point(symbols_.begin(), symbols_.end(),
                             [&](const Symbol& one) { return one.code.begin <= address; });
    if (next != symbols_.begin() && next[-1].code.holds(address)) return next[-1];
    const auto later = std::upper_bound(starts_.begin(), starts_.end(), address);
    Span code{later != starts_.begin() ? later[-1] : 0,
              later != starts_.end() ? *later : ~Address{0}};
    if (next != symbols_.end()) code.end = std::min(code.end, next->code.begin);
    if (next == symbols_.begin()) return {code, {}};
    // A function in assembly language may have a symbol without a size.
    const Symbol& last = next[-1];
    if (last.code.begin == last.code.end && last.code.begin >= code.begin)
      return {{last.code.begin, code.end}, last.name};
    code.begin = std::max(code.begin, last.code.end);
    return {code, {}};
  }

 private:
  void add_symbols(const ElfFile& file, std::uint32_t table_type) {
    file.for_each_symbol(table_type, [&](std::string_view name, const GElf_Sym& symbol) {
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) return;
      contains_mpi_ = contains_mpi_ || starts_with(name, "PMPI_");
      // A version such as "@GLIBC_2.29" is no part of the name.
      symbols_.push_back({{symbol.st_value, symbol.st_value + symbol.st_size},
                          name.substr(0, name.find("@GLIBC"))});
    });
  }

  /// Reads where functions start from the index of the unwind tables, which `strip` leaves in.
  void add_unwind_entries(const ElfFile& file) {
    // The version and the encodings that all linkers use. Two words follow, the second of which is
    // the number of entries. Each entry begins with its function's distance from the index.
    constexpr std::string_view usual_start = "\x01\x1b\x03\x3b";
    const std::optional<Address> index = file.segment_of_type(PT_GNU_EH_FRAME);
    const std::string_view bytes = index ? file.bytes_from(*index) : std::string_view{};
    if (!starts_with(bytes, usual_start) || bytes.size() < 12) return;
    const auto word_at = [&](std::size_t offset) {
      std::int32_t word = 0;
      std::memcpy(&word, &bytes[offset], sizeof word);
      return static_cast<Address>(word);
    };
    const std::size_t entries = std::min<std::size_t>(word_at(8), (bytes.size() - 12) / 8);
    for (std::size_t i = 0; i < entries; ++i) starts_.push_back(*index + word_at(12 + 8 * i));
    std::sort(starts_.begin(), starts_.end());
  }

  std::vector<Symbol> symbols_;
  std::vector<Address> starts_;
  bool is_stripped_ = false;
  bool contains_mpi_ = false;
};

}  // namespace akin::detail::sampler
