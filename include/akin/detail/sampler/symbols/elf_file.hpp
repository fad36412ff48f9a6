// Reads an ELF file's segments and symbols, and finds its separate debug file.
#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/sampler/attribution/code_file.hpp>
#include <akin/detail/sampler/symbols/libdw.hpp>
#include <akin/detail/system/no_cancellation.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

/// Addresses here are those of the file, as `objdump` and `addr2line` have them.
class ElfFile {
 public:
  /// Returns null unless the file can be read and is in ELF format.
  static std::unique_ptr<ElfFile> open(const std::string& path) {
    auto file = std::make_unique<ElfFile>(path);
    if (file->elf_ == nullptr || libdw().elf_kind(file->elf_) != ELF_K_ELF) return nullptr;
    return file;
  }

  /// Maps the file, and keeps no descriptor that would count against the program's limit.
  explicit ElfFile(const std::string& path) : path_{path} {
    const NoCancellation no_cancellation;
    // TSan sees libelf use the descriptor. Unless it also saw it closed, it would report a race
    // with the next thread to get that number. So this is no `BareFile`.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    stamp_ = stamp_of("", descriptor);
    elf_ = libdw().elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
    libdw().elf_cntl(elf_, ELF_C_FDDONE);
    close(descriptor);
    std::size_t count = 0;
    libdw().elf_getphdrnum(elf_, &count);
    GElf_Phdr segment{};
    while (segments_.size() < count &&
           libdw().gelf_getphdr(elf_, static_cast<int>(segments_.size()), &segment) != nullptr)
      segments_.push_back(segment);
  }
  ~ElfFile() { libdw().elf_end(elf_); }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  [[nodiscard]] Elf* elf() const { return elf_; }
  [[nodiscard]] const std::optional<FileStamp>& stamp() const { return stamp_; }

  /// The file is mapped, so once it has been overwritten its contents are wrong or raise SIGBUS.
  /// Deleting it, or putting another in its place, does no harm.
  [[nodiscard]] bool is_overwritten() const {
    const std::optional<FileStamp> now = stamp_of(path_.c_str());
    return now && stamp_ && std::get<0>(*now) == std::get<0>(*stamp_) && now != stamp_;
  }

  [[nodiscard]] std::string_view contents() const {
    std::size_t size = 0;
    const char* bytes = libdw().elf_rawfile(elf_, &size);
    return {bytes, bytes != nullptr ? size : 0};
  }

  [[nodiscard]] Address address_of(std::uint64_t offset) const {
    for (const GElf_Phdr& segment : segments_) {
      if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
        return segment.p_vaddr + offset - segment.p_offset;
    }
    return offset;
  }

  /// Returns the bytes from `address` to the end of its segment.
  [[nodiscard]] std::string_view bytes_from(Address address) const {
    const std::string_view all = contents();
    for (const GElf_Phdr& segment : segments_) {
      const std::uint64_t skipped = address - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && skipped < segment.p_filesz &&
          segment.p_offset + skipped < all.size())
        return all.substr(segment.p_offset + skipped, segment.p_filesz - skipped);
    }
    return {};
  }

  [[nodiscard]] std::optional<Address> segment_of_type(std::uint32_t type) const {
    for (const GElf_Phdr& segment : segments_) {
      if (segment.p_type == type) return segment.p_vaddr;
    }
    return std::nullopt;
  }

  /// Whether the text is anywhere in what is loaded into memory.
  [[nodiscard]] bool loads_text(std::string_view text) const {
    return std::any_of(segments_.begin(), segments_.end(), [&](const GElf_Phdr& segment) {
      return segment.p_type == PT_LOAD && bytes_from(segment.p_vaddr).find(text) != text.npos;
    });
  }

  /// Calls `use(name, symbol)` for each entry of the symbol table of this type.
  template <class Use>
  void for_each_symbol(std::uint32_t table_type, Use use) const {
    for_each_section(table_type, [&](Elf_Data* data, std::size_t names) {
      GElf_Sym symbol{};
      for (int i = 0; libdw().gelf_getsym(data, i, &symbol) != nullptr; ++i) {
        const char* name = libdw().elf_strptr(elf_, names, symbol.st_name);
        if (name != nullptr && *name != '\0') use(std::string_view{name}, symbol);
      }
    });
  }

  /// Returns the places where the loader writes the address of another file's function.
  [[nodiscard]] std::vector<Address> slots_of_import(std::string_view function) const {
    std::optional<std::size_t> number;
    for_each_section(SHT_DYNSYM, [&](Elf_Data* data, std::size_t names) {
      GElf_Sym symbol{};
      for (int i = 0; !number && libdw().gelf_getsym(data, i, &symbol) != nullptr; ++i) {
        if (symbol.st_shndx != SHN_UNDEF) continue;
        const char* name = libdw().elf_strptr(elf_, names, symbol.st_name);
        if (name != nullptr && name == function) number = i;
      }
    });
    std::vector<Address> slots;
    if (!number) return slots;
    for_each_section(SHT_RELA, [&](Elf_Data* data, std::size_t) {
      if (data == nullptr || data->d_buf == nullptr) return;
      Elf64_Rela entry{};
      for (std::size_t at = 0; at + sizeof entry <= data->d_size; at += sizeof entry) {
        std::memcpy(&entry, static_cast<const char*>(data->d_buf) + at, sizeof entry);
        if (ELF64_R_SYM(entry.r_info) == number) slots.push_back(entry.r_offset);
      }
    });
    return slots;
  }

  [[nodiscard]] std::vector<std::string_view> needed_libraries() const {
    std::vector<std::string_view> libraries;
    for_each_section(SHT_DYNAMIC, [&](Elf_Data* data, std::size_t names) {
      GElf_Dyn entry{};
      for (int i = 0; libdw().gelf_getdyn(data, i, &entry) != nullptr; ++i) {
        if (entry.d_tag != DT_NEEDED) continue;
        if (const char* name = libdw().elf_strptr(elf_, names, entry.d_un.d_val))
          libraries.emplace_back(name);
      }
    });
    return libraries;
  }

  /// Looks where gdb does: by the build's id, and then by the name that the file itself gives.
  [[nodiscard]] std::unique_ptr<ElfFile> open_debug_file(const std::string& own_path) const {
    const std::string root = "/usr/lib/debug";
    const std::string id = build_id();
    if (id.size() > 2) {
      auto file =
          open(fmt::format("{}/.build-id/{}/{}.debug", root, id.substr(0, 2), id.substr(2)));
      if (file != nullptr) return file;
    }
    GElf_Word checksum = 0;
    const char* name = libdw().dwelf_elf_gnu_debuglink(elf_, &checksum);
    if (name == nullptr) return nullptr;
    const std::string folder = std::filesystem::path{own_path}.parent_path();
    for (const std::string& place : {folder, folder + "/.debug", root + folder}) {
      auto file = open(place + '/' + name);
      // A debug file that is left from another build would give wrong lines.
      if (file != nullptr && file->stamp_ != stamp_ && file->is_same_build(*this)) return file;
    }
    return nullptr;
  }

 private:
  /// Calls `use(data, names)`, where `names` is the number of the section that has its strings.
  template <class Use>
  void for_each_section(std::uint32_t type, Use use) const {
    GElf_Shdr header{};
    for (Elf_Scn* section = nullptr; (section = libdw().elf_nextscn(elf_, section)) != nullptr;) {
      if (libdw().gelf_getshdr(section, &header) != nullptr && header.sh_type == type)
        use(libdw().elf_getdata(section, nullptr), header.sh_link);
    }
  }

  [[nodiscard]] std::string build_id() const {
    const void* bytes = nullptr;
    const ssize_t size = libdw().dwelf_elf_gnu_build_id(elf_, &bytes);
    const auto* first = static_cast<const unsigned char*>(bytes);
    return size > 0 ? fmt::format("{:02x}", fmt::join(first, first + size, "")) : "";
  }

  /// Without an id, two builds are told apart by the sizes of their segments.
  [[nodiscard]] bool is_same_build(const ElfFile& other) const {
    const auto is_same = [](const GElf_Phdr& a, const GElf_Phdr& b) {
      return a.p_memsz == b.p_memsz;
    };
    if (!build_id().empty()) return build_id() == other.build_id();
    return std::equal(segments_.begin(), segments_.end(), other.segments_.begin(),
                      other.segments_.end(), is_same);
  }

  std::string path_;
  std::optional<FileStamp> stamp_;
  Elf* elf_ = nullptr;
  std::vector<GElf_Phdr> segments_;
};

}  // namespace akin::detail::sampler
