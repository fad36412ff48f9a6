// Decides which kernel a sample of an unmodified program belongs to: the function or the loop nest
// at its address or, in a small function, at the address that called it.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/sampler/attribution/code_map.hpp>
#include <akin/detail/sampler/symbols/symbols.hpp>
#include <akin/detail/sampler/walk/other_program.hpp>
#include <akin/detail/sampler/x86_64/spinning.hpp>

namespace akin::detail::sampler {

class CodeAttribution {
 public:
  /// `kernel` is zero if the sample shows waiting.
  struct Owner {
    KernelNumber kernel;
    Site site;
  };

  CodeAttribution(Symbols& symbols, bool are_kernels_loops)
      : symbols_{symbols}, are_kernels_loops_{are_kernels_loops} {}

  [[nodiscard]] const std::string& name_of(KernelNumber kernel) const { return names_[kernel - 1]; }

  Owner owner_of(const Sample& sample, CodeMap& map) {
    constexpr int most_frames = 32;
    const CodePlace own = map.place_of(sample.ip);
    CodePlace place = own;
    StackFrame frame{sample.ip, sample.rsp, sample.rbp, sample.rbx};
    for (int i = 0; i < most_frames && works_for_caller(facts_at(place).role); ++i) {
      const std::optional<StackFrame> caller = caller_of(frame, place, sample, map);
      // A return address may lie in the next line or function, so the byte before it is used.
      const CodePlace call = caller ? map.place_of(caller->ip - 1) : CodePlace{};
      if (call.file == nullptr) break;
      // A small function that a runtime calls, such as a task or a thread's body, stands alone.
      const bool is_of_program = facts_at(place).role != Role::runtime;
      const Role role = facts_at(call).role;
      if (is_of_program && (role == Role::waiting || role == Role::runtime)) break;
      frame = *caller;
      place = call;
    }
    if (facts_at(place).role == Role::waiting) return {0, {own, {}}};
    const bool is_callee = frame.rsp != sample.rsp;
    return {number_at(place), {own, is_callee ? place : CodePlace{}}};
  }

  /// Returns zero if the code works for its caller.
  KernelNumber kernel_at(CodePlace place) {
    return works_for_caller(facts_at(place).role) ? 0 : number_at(place);
  }

  /// Whether the code is `sched_yield`, or a loop that only calls it.
  bool yields_at(CodePlace place) { return facts_at(place).yields; }

  /// Whether a thread that was sampled at this place, and at `ip` in its process, was spinning.
  bool spins_at(CodePlace place, pid_t reader, Address ip) {
    const std::optional<bool> in_file = facts_at(place).spins;
    return in_file ? *in_file : is_spinning(reader, ip);
  }

  /// Returns what `OtherProgram::own_copy_of` does.
  Address own_copy_of(CodePlace place) { return facts_at(place).own_copy; }

 private:
  /// What is known about one instruction.
  struct Facts {
    Role role;
    Address own_copy;
    bool yields;
    std::optional<bool> spins;  // absent unless its file can be read
    KernelNumber kernel = 0;    // zero until it is needed
    bool has_sought_rule = false;
    std::optional<FrameRule> rule = {};
  };

  [[nodiscard]] bool works_for_caller(Role role) const {
    return role == Role::small || role == Role::runtime ||
           (role == Role::straight && are_kernels_loops_);
  }

  /// Returns this process's address of a function that walks recognise, or zero for any other.
  static Address own_function(std::string_view symbol) {
    const auto address = [](auto* function) { return reinterpret_cast<Address>(function); };
    static const std::map<std::string_view, Address> known{
        {"malloc", address(&std::malloc)},
        {"free", address(&std::free)},
        {"clock_gettime", address(&clock_gettime)},
        {"abort", address(&std::abort)},
        {"exit", address(&std::exit)},
        {"__cxa_allocate_exception", address(&abi::__cxa_allocate_exception)},
        {"__cxa_throw", address(&abi::__cxa_throw)}};
    const auto found = known.find(symbol);
    return found != known.end() ? found->second : 0;
  }

  std::optional<bool> spins_in_file(CodePlace place) {
    if (place.file == nullptr) return std::nullopt;
    const std::string_view code = symbols_.module_of(place).code_from(place.offset - spin_lead);
    return code.size() >= spin_window ? std::optional{shows_spinning(code)} : std::nullopt;
  }

  Facts& facts_at(CodePlace place) {
    const auto known = facts_.find(place);
    if (known != facts_.end()) return known->second;
    const Function& function = symbols_.function_at(place);
    const bool is_start = function.role == Role::runtime &&
                          symbols_.module_of(place).is_start_of(function, place.offset);
    const bool waits =
        place.file != nullptr && symbols_.module_of(place).is_in_waiting_loop(place.offset);
    const Facts facts{waits ? Role::waiting : function.role,
                      is_start ? own_function(function.symbol.name) : 0,
                      waits || function.symbol.name == "sched_yield", spins_in_file(place)};
    return facts_.emplace(place, facts).first->second;
  }

  KernelNumber number_at(CodePlace place) {
    KernelNumber& number = facts_at(place).kernel;
    if (number != 0) return number;
    const std::string& name =
        are_kernels_loops_ ? symbols_.nest_at({place}) : symbols_.function_at(place).name;
    const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size() + 1);
    if (is_new) names_.push_back(name);
    return number = entry->second;
  }

  /// Without a rule, as in the vDSO or a linker's stub, the nearest likely caller is taken.
  std::optional<StackFrame> caller_of(const StackFrame& frame, CodePlace place,
                                      const Sample& sample, const CodeMap& map) {
    Facts& facts = facts_at(place);
    if (!std::exchange(facts.has_sought_rule, true))
      facts.rule = symbols_.module_of(place).frame_rule_at(place.offset);
    if (facts.rule) return facts.rule->caller_of(frame, sample);
    const std::optional<Address> slot = map.slot_of_likely_caller(sample, frame.rsp);
    if (!slot) return std::nullopt;
    return StackFrame{sample.stack_word(*slot).value_or(0), *slot + sizeof(Address), frame.rbp,
                      frame.rbx};
  }

  Symbols& symbols_;
  bool are_kernels_loops_;
  std::map<CodePlace, Facts> facts_;
  std::map<std::string, KernelNumber> numbers_;
  std::vector<std::string> names_;
};

}  // namespace akin::detail::sampler
