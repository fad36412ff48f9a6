// Tells from a program's file whether scopes or Kokkos kernels could come into play when it runs.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/collect/settings.hpp>
#include <akin/detail/sampler/attribution/libraries.hpp>
#include <akin/detail/sampler/program/program_path.hpp>
#include <akin/detail/sampler/symbols/elf_file.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail::sampler {

/// Returns false only for a binary that reads none of akin's or Kokkos's variables, links nothing
/// but its language's libraries, and has no means to start a program or load a plugin.
inline bool may_have_scopes(const std::string& program) {
  const std::unique_ptr<ElfFile> file = ElfFile::open(path_of_program(program));
  if (file == nullptr || !environment_view("LD_PRELOAD").empty()) return true;
  if (file->loads_text(output_variable) || file->loads_text("KOKKOS_")) return true;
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
