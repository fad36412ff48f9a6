// Says what is at an offset in one executable or shared library: which function, loop and line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/sampler/attribution/libraries.hpp>
#include <akin/detail/sampler/symbols/function_names.hpp>
#include <akin/detail/sampler/symbols/function_table.hpp>
#include <akin/detail/sampler/symbols/loop_nests.hpp>
#include <akin/detail/sampler/symbols/yield_loops.hpp>
#include <akin/detail/sampler/x86_64/unwinder.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// Whose time a function's samples are.
enum class Role {
  kernel,    // its own
  straight,  // its own or, if kernels are loops, its caller's: it is long, but has only short loops
  small,     // its caller's: it is short, and so are any loops in it
  runtime,   // its caller's: it is a routine such as `exp` or `memcpy`
  waiting    // nobody's: it is part of OpenMP's runtime or of MPI
};

/// The machine code of one symbol. A function of the source may have several, all with its name.
struct Function {
  Symbol symbol;
  std::string name;
  Role role = Role::kernel;
  std::optional<LoopTree> loops = {};
  /// For each of those loops, the name of its nest, or an empty string if it has none.
  std::optional<std::vector<std::string>> nests = {};
};

class Module {
 public:
  explicit Module(const CodeFile& code) : path_{code.path.data(), code.path.size()} {
    whole_.name = printable(file_name_in(path_));
    if (is_runtime_library(name())) whole_.role = Role::runtime;
    if (is_mpi_library(name()) || OpenMpRuntime::is_runtime(name())) whole_.role = Role::waiting;
    // The running program's own file can still be read after a build has replaced it.
    for (const char* path : {code.route.c_str(), "/proc/self/exe"}) {
      if (file_ == nullptr && code.stamp && stamp_of(path) == code.stamp)
        file_ = ElfFile::open(path);
    }
    if (file_ == nullptr || whole_.role == Role::waiting) return;
    debug_file_ = file_->open_debug_file(path_);
    table_.emplace(*file_, debug_file_.get());
    names_.emplace(table_->symbols());
    unwind_tables_.emplace(*file_);
    yield_loops_.emplace(*file_, *table_);
  }

  /// Returns the file's name, without its folder.
  [[nodiscard]] const std::string& name() const { return whole_.name; }
  [[nodiscard]] bool is_missing() const { return file_ == nullptr || is_overwritten_; }
  [[nodiscard]] bool is_stripped() const { return table_ && table_->is_stripped(); }

  Function& function_at(std::uint64_t offset) {
    return is_readable() ? function_of(table_->at(file_->address_of(offset))) : whole_;
  }

  /// Returns the name of the loop nest at the offset, or else that of its function.
  const std::string& nest_at(std::uint64_t offset) {
    Function& function = function_at(offset);
    if (!is_readable()) return function.name;
    const std::optional<std::size_t> loop = loops_of(function).loop_at(file_->address_of(offset));
    if (loop && !function.nests) name_nests(function);
    return loop && !(*function.nests)[*loop].empty() ? (*function.nests)[*loop] : function.name;
  }

  /// Whether the offset is in a loop that only waits, though the rest of its function may work.
  bool is_in_waiting_loop(std::uint64_t offset) {
    Function& function = function_at(offset);
    return is_readable() && yield_loops_->holds(loops_of(function), file_->address_of(offset));
  }

  /// Returns the bytes from the offset to the end of its segment, if they can be read.
  std::string_view code_from(std::uint64_t offset) {
    return is_readable() ? file_->bytes_from(file_->address_of(offset)) : std::string_view{};
  }

  SourceLine line_at(std::uint64_t offset) {
    return is_readable() ? lines().at(file_->address_of(offset)) : SourceLine{};
  }

  [[nodiscard]] bool is_start_of(const Function& function, std::uint64_t offset) const {
    return file_ != nullptr && file_->address_of(offset) == function.symbol.code.begin;
  }

  std::optional<FrameRule> frame_rule_at(std::uint64_t offset) {
    return is_readable() ? unwind_tables_->rule_at(file_->address_of(offset)) : std::nullopt;
  }

 private:
  /// A look at the file costs more than most questions about it, so it serves for a moment.
  bool is_readable() {
    constexpr double moment = 0.0005;
    if (table_ && !is_overwritten_ && since_look_.seconds() > moment) {
      is_overwritten_ =
          file_->is_overwritten() || (debug_file_ != nullptr && debug_file_->is_overwritten());
      since_look_ = {};
    }
    return table_ && !is_overwritten_;
  }

  Function& function_of(const Symbol& symbol) {
    const auto [entry, is_new] = functions_.try_emplace(symbol.code.begin);
    Function& function = entry->second;
    if (!is_new) return function;
    function.symbol = symbol;
    function.name = name_of(symbol);
    function.role = role_of(function);
    return function;
  }

  SourceLines& lines() {
    if (!lines_) lines_.emplace(*file_, debug_file_.get(), *names_);
    return *lines_;
  }

  const LoopTree& loops_of(Function& function) {
    constexpr std::size_t most_bytes = 1U << 20U;
    const Span code = function.symbol.code;
    const std::size_t size = std::min<std::size_t>(code.end - code.begin, most_bytes);
    if (!function.loops)
      function.loops.emplace(FlowGraph{code.begin, file_->bytes_from(code.begin).substr(0, size)});
    return *function.loops;
  }

  std::string name_of(const Symbol& symbol) {
    // The line of the call says more about an unnamed routine of the runtime than its offset does.
    if (symbol.name.empty() && whole_.role == Role::runtime) return name();
    if (symbol.name.empty()) return fmt::format("{}+{:#x}", name(), symbol.code.begin);
    if (!is_anonymous_region(symbol.name)) return names_->of(symbol.name);
    const std::string_view around = lines().function_around_region(symbol.code.begin);
    if (!around.empty()) return names_->of(around);
    // Clang puts a region's code right after that of its function.
    std::string_view before = symbol.name;
    for (const Symbol& other : table_->symbols()) {
      if (other.code.begin < symbol.code.begin && !is_anonymous_region(other.name))
        before = other.name;
    }
    return names_->of(before);
  }

  /// The role depends on the code alone, and not on the samples, so that every run has the same
  /// kernels.
  Role role_of(Function& function) {
    constexpr Address most_bytes_of_small = 2048;
    const Symbol& symbol = function.symbol;
    if (is_waiting_symbol(symbol.name, table_->contains_mpi())) return Role::waiting;
    const LoopTree& tree = loops_of(function);
    // A recursion, as in `qsort`, is too deep for its caller to be found.
    if (tree.graph.calls_itself) return Role::kernel;
    if (whole_.role == Role::runtime || is_runtime_symbol(symbol.name)) return Role::runtime;
    // If the caller's address lies beyond a sample's copy of the stack, only the samples at the
    // function's edges could go to the caller. Saved registers and alignment take some room too.
    if (tree.graph.frame_size + 128 > Sample::stack_capacity) return Role::kernel;
    const auto has = [&](std::string_view part) { return symbol.name.find(part) != part.npos; };
    // The caller of an OpenMP region is the runtime, and a cold part has none.
    const bool is_outlined = has("._omp_fn") || has(".omp") || has(".cold");
    const auto is_short = [](const Loop& loop) { return loop.is_short; };
    if (is_outlined || !std::all_of(tree.loops.begin(), tree.loops.end(), is_short))
      return Role::kernel;
    return symbol.code.end - symbol.code.begin <= most_bytes_of_small ? Role::small
                                                                      : Role::straight;
  }

  /// Returns the symbols that have the code of one source function, such as its clones and its
  /// OpenMP regions.
  std::vector<Function*> family_of(Function& function) {
    constexpr Address near = 1U << 17U;
    std::vector<Function*> family{&function};
    const Symbol own = function.symbol;
    if (own.name.empty()) return family;
    for (const Symbol& other : table_->symbols()) {
      const bool may_belong = is_anonymous_region(other.name) || is_anonymous_region(own.name)
                                  ? gap(other.code.begin, own.code.begin) < near
                                  : stem_of(other.name) == stem_of(own.name);
      if (may_belong && other.code.begin != own.code.begin && name_of(other) == function.name)
        family.push_back(&function_of(other));
    }
    return family;
  }

  void name_nests(Function& function) {
    const std::vector<Function*> family = family_of(function);
    std::vector<std::vector<std::optional<LoopPlace>>> nests;
    std::set<LoopPlace> places;
    for (Function* member : family) {
      for (const auto& place :
           nests.emplace_back(nests_of(loops_of(*member), member->name, lines()))) {
        if (place) places.insert(*place);
      }
    }
    const std::map<LoopPlace, std::string> names = names_of_nests(places);
    for (std::size_t i = 0; i < family.size(); ++i) {
      if (family[i]->nests) continue;
      std::vector<std::string>& own = family[i]->nests.emplace();
      for (const auto& place : nests[i]) own.push_back(place ? names.at(*place) : "");
    }
  }

  std::string path_;
  /// Stands for all the file's functions if they can't be told apart, or need not be.
  Function whole_;
  Stopwatch since_look_;
  bool is_overwritten_ = false;
  std::unique_ptr<ElfFile> file_;
  std::unique_ptr<ElfFile> debug_file_;
  std::optional<FunctionTable> table_;
  std::optional<FunctionNames> names_;
  std::optional<UnwindTables> unwind_tables_;
  std::optional<YieldLoops> yield_loops_;
  std::optional<SourceLines> lines_;
  std::map<Address, Function> functions_;
};

}  // namespace akin::detail::sampler
