// Names the sites of samples, in whichever file they lie.
#pragma once

#include <map>
#include <string>

#include <akin/detail/sampler/hotspots/sites.hpp>
#include <akin/detail/sampler/symbols/module.hpp>
#include <akin/model/hotspot.hpp>

namespace akin::detail::sampler {

/// What is known about one site.
struct SiteFacts {
  Hotspot line;  // without a share
  const Function* function;
  const Module* module;               // null if the code lies in no file
  const std::string* nest = nullptr;  // null until it is asked for
};

/// Keeps each file mapped from its first use on. It requires that libdw could be loaded.
class Symbols {
 public:
  /// Requires a place in a file.
  Module& module_of(CodePlace place) {
    return modules_.try_emplace(place.file, *place.file).first->second;
  }

  const Function& function_at(CodePlace place) {
    return place.file != nullptr ? module_of(place).function_at(place.offset) : outside_files_;
  }

  /// Returns the name of the loop nest that a site works for, or else that of its function.
  const std::string& nest_at(const Site& site) {
    const bool is_callee =
        function_at(site.code).role != Role::kernel && site.caller.file != nullptr;
    const CodePlace place = is_callee ? site.caller : site.code;
    return place.file != nullptr ? module_of(place).nest_at(place.offset) : outside_files_.name;
  }

  /// Remembers its result, so it suits a site that is asked about again. The nest is found only
  /// `with_nest`, since that takes longer.
  const SiteFacts& facts_at(const Site& site, bool with_nest = false) {
    auto known = facts_.find(site);
    if (known == facts_.end()) {
      const Module* module = site.code.file != nullptr ? &module_of(site.code) : nullptr;
      known =
          facts_.emplace(site, SiteFacts{hotspot_at(site), &function_at(site.code), module}).first;
    }
    if (with_nest && known->second.nest == nullptr) known->second.nest = &nest_at(site);
    return known->second;
  }

 private:
  Hotspot hotspot_at(const Site& site) {
    const Function& function = function_at(site.code);
    const bool is_routine = function.role == Role::runtime;
    const CodePlace place = is_routine ? site.caller : site.code;
    if (place.file == nullptr) return {function.name, {}, 0, 0};
    const SourceLine line = module_of(place).line_at(place.offset);
    const bool is_inlined = !is_routine && !line.inlined_function.empty();
    return {is_inlined ? line.inlined_function : function.name, line.file, line.line, 0};
  }

  std::map<Site, SiteFacts> facts_;
  std::map<const CodeFile*, Module> modules_;
  Function outside_files_{{}, "(generated or unloaded code)"};
};

}  // namespace akin::detail::sampler
