// Tells from a program's file whether scopes or Kokkos kernels could come into play when it runs.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/sampler/attribution/libraries.hpp>
#include <akin/detail/sampler/symbols/elf_file.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail::sampler {

/// Returns the file that `execvp` would run, or an empty string.
inline std::string file_of_program(const std::string& program) {
  if (program.find('/') != std::string::npos) return program;
  for (std::string_view rest = environment_view("PATH"); !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    std::string path = fmt::format("{}/{}", folder.empty() ? "." : folder, program);
    if (access(path.c_str(), X_OK) == 0) return path;
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
  }
  return {};
}

/// Returns false only for a binary that reads none of akin's or Kokkos's variables, links nothing
/// but its language's libraries, and has no means to start a program or load a plugin.
inline bool may_have_scopes(const std::string& program) {
  const std::unique_ptr<ElfFile> file = ElfFile::open(file_of_program(program));
  if (file == nullptr || !environment_view("LD_PRELOAD").empty()) return true;
  if (file->loads_text("AKIN_OUTPUT") || file->loads_text("KOKKOS_")) return true;
  for (const std::string_view library : file->needed_libraries()) {
    if (!is_runtime_library(library) && !OpenMpRuntime::is_runtime(library)) return true;
  }
  bool has_symbols = false;
  bool has_means = false;
  const bool is_static = !file->segment_of_type(PT_INTERP);
  file->for_each_symbol(
      is_static ? SHT_SYMTAB : SHT_DYNSYM, [&](std::string_view name, const GElf_Sym&) {
        has_symbols = true;
        has_means =
            has_means || is_one_of(name, {"system", "popen", "fexecve", "syscall", "dlmopen"}) ||
            (name == "dlopen" && !is_static) ||
            starts_with_any(name, {"execv", "execl", "posix_spawn", "_gfortran_system_sub",
                                   "_gfortran_execute_command_line", "for_execute", "for_system"});
      });
  return has_means || !has_symbols;
}

}  // namespace akin::detail::sampler
