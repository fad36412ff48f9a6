// Decides which CPU kernel each GPU kernel belongs to.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/function_name.hpp>
#include <akin/model/join.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

class Pairing {
 public:
  /// The user's pairs take priority, then kernels with equal names, and then GPU kernels whose
  /// function has the name of a CPU kernel.
  Pairing(const Profile& cpu, const Profile& gpu, const std::vector<KernelPair>& given) {
    for (const Kernel& kernel : gpu.kernels()) {
      by_function_[function_name(kernel.name)].push_back(kernel.name);
      by_name_[kernel.name].push_back(kernel.name);
    }
    for (const KernelPair& pair : given) add_given(cpu, pair);
    for (const Index* index : {&by_name_, &by_function_}) {
      for (const Kernel& kernel : cpu.kernels()) {
        const auto entry = index->find(kernel.name);
        if (entry == index->end() || entry->second.size() > 1 || has_gpu_part(kernel.name))
          continue;
        add(kernel.name, entry->second.front());
      }
    }
  }

  /// Returns the name of a GPU kernel's partner, or null if it has none.
  [[nodiscard]] const std::string* cpu_name(const std::string& gpu) const {
    const auto found = cpu_by_gpu_.find(gpu);
    return found != cpu_by_gpu_.end() ? &found->second : nullptr;
  }

  [[nodiscard]] bool has_gpu_part(const std::string& cpu) const { return paired_.count(cpu) != 0; }

 private:
  using Index = std::map<std::string, std::vector<std::string>>;

  /// Pairs two kernels unless the GPU kernel already has a partner. Returns its partner in either
  /// case.
  const std::string& add(const std::string& cpu, const std::string& gpu) {
    const std::string& owner = cpu_by_gpu_.emplace(gpu, cpu).first->second;
    paired_.insert(owner);
    return owner;
  }

  void add_given(const Profile& cpu, const KernelPair& pair) {
    try {
      static_cast<void>(cpu[pair.cpu]);
    } catch (const Error& error) {
      fail("in the CPU profile, {}", error.what());
    }
    const std::string& gpu = gpu_name(pair.gpu);
    if (const std::string& owner = add(pair.cpu, gpu); owner != pair.cpu) {
      fail("the GPU kernel '{}' is paired with both '{}' and '{}'", gpu, owner, pair.cpu);
    }
  }

  [[nodiscard]] const std::string& gpu_name(const std::string& given) const {
    std::vector<std::string_view> known;
    for (const Index* index : {&by_name_, &by_function_}) {
      const auto entry = index->find(given);
      if (entry == index->end()) continue;
      if (entry->second.size() == 1) return entry->second.front();
      fail("several GPU kernels are called '{}'; give the whole name of each that is meant: {}",
           given, joined(entry->second, "; "));
    }
    for (const auto& entry : by_function_) known.emplace_back(entry.first);
    fail("in the GPU profile, no kernel is named '{}'; {}", given, suggest(given, known));
  }

  Index by_name_;
  Index by_function_;
  std::map<std::string, std::string> cpu_by_gpu_;
  std::set<std::string> paired_;
};

}  // namespace akin::detail
