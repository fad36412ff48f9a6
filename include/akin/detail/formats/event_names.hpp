// Reduces the names that perf, PAPI, libpfm4 and LIKWID give to one hardware event to one key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// Returns an event's name without perf's modifiers, as in `cycles:u`, and without libpfm4's that
/// choose the privilege level, as in `:u=1:k=0`.
inline std::string_view without_modifiers(std::string_view name) {
  for (std::size_t colon = 0; (colon = name.rfind(':')) != std::string_view::npos;) {
    const std::string_view last = name.substr(colon + 1);
    const bool is_level = last.size() == 3 && last[1] == '=' && (last[0] == 'u' || last[0] == 'k');
    if (!is_level && last.find_first_not_of("ukhIGHpPSDWebR") != std::string_view::npos) break;
    if (last == "SB") break;  // This one is the mask of an event, RESOURCE_STALLS:SB.
    name = name.substr(0, colon);
  }
  return name;
}

/// Returns an event's name without Caliper's aggregations (`sum#papi.`), libpfm4's PMU (`bdw::`),
/// perf's PMU (`cpu_core/slots/`) or modifiers.
inline std::string_view bare_event(std::string_view name) {
  name = trimmed(name.substr(name.rfind('#') + 1));
  for (const std::string_view source : {"papi.", "libpfm.counter.", "perf.", "pmu."}) {
    if (starts_with(name, source)) name.remove_prefix(source.size());
  }
  if (const std::size_t pmu = name.find("::"); pmu != std::string_view::npos)
    name.remove_prefix(pmu + 2);
  const std::size_t first = name.find('/');
  const std::size_t last = name.rfind('/');
  if (first != last) name = name.substr(first + 1, last - first - 1);
  return without_modifiers(name);
}

/// Returns a key that is the same for all names of an event: the bare name's letters and digits in
/// lower case, or those of perf's generic name if there is one. perf's `cache-misses` keeps its own
/// key, since the level that it counts depends on the CPU.
inline std::string event_key(std::string_view name) {
  std::string key = lower_case(bare_event(name));
  const auto is_punctuation = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); };
  key.erase(std::remove_if(key.begin(), key.end(), is_punctuation), key.end());
  using Synonyms = std::pair<const char*, std::vector<std::string_view>>;
  static const std::vector<Synonyms> all_synonyms{
      {"cycles",
       {"cpucycles", "papitotcyc", "perfcounthwcpucycles", "unhaltedcorecycles", "cpuclkunhalted",
        "cpuclkunhaltedthread", "cpuclkunhaltedthreadp", "cpuclkunhaltedcore",
        "cpuclkunhaltedcorep", "cpuclkthreadunhalted", "cpuclkthreadunhaltedthreadp",
        "cpuclockunhaltedthreadp", "lsnothaltedcyc", "cyclesnotinhalt", "cpuclocksunhalted",
        "pmruncyc"}},
      {"instructions",
       {"papitotins", "perfcounthwinstructions", "instructionretired", "instructionsretired",
        "instretired", "instretiredany", "instretiredanyp", "instrretiredany", "exretinstr",
        "retiredinstructions", "pmruninstcmpl"}},
      {"branchmisses",
       {"papibrmsp", "perfcounthwbranchmisses", "mispredictedbranchretired",
        "brmispretiredallbranches", "exretbrnmisp", "retiredmispbranchinstr",
        "retiredbranchinstructionsmispredicted", "brmispred"}},
      {"llcmisses",
       {"papil3tcm", "longestlatcachemiss", "lastlevelcachemisses", "lsanyfillsfromsysdramioall"}},
      {"slots", {"topdownslots", "topdownslotsp"}},
      {"topdownretiring", {"perfmetricsretiring"}},
      {"topdownbadspec", {"perfmetricsbadspeculation"}},
      {"topdownfebound", {"perfmetricsfrontendbound"}},
      {"topdownbebound", {"perfmetricsbackendbound"}},
      {"topdownheavyops", {"perfmetricsheavyoperations", "r8400"}},
      {"topdownbrmispredict", {"perfmetricsbranchmispredicts", "topdownbrmispred", "r8500"}},
      {"topdownfetchlat", {"perfmetricsfetchlatency", "r8600"}},
      {"topdownmembound", {"perfmetricsmemorybound", "r8700"}},
      {"cpuclkunhaltedthreadany", {"cpuclkunhaltedthreadpany", "cpuclockunhaltedthreadpany"}},
      {"cpuclkunhaltedrefxclk", {"cpuclkthreadunhaltedrefxclk", "cpuclockunhaltedrefxclk"}},
      {"cpuclkunhaltedonethreadactive",
       {"cpuclkthreadunhaltedonethreadactive", "cpuclockunhaltedonethreadactive"}},
      {"cycleactivitystallsmemany", {"cycleactivitystallsldmpending"}},
      {"cycleactivitystallstotal", {"cycleactivitycyclesnoexecute"}},
      {"uopsexecutedcyclesge1uopexec", {"uopsexecutedcorecyclesge1"}},
      {"uopsexecutedcyclesge2uopsexec", {"uopsexecutedcorecyclesge2"}},
      {"uopsexecutedcyclesge3uopsexec", {"uopsexecutedcorecyclesge3"}},
      {"exretops", {"retiredops"}},
      {"desrcopdispall", {"opssourcedispatchedfromdecoderall"}},
      {"denodispatchperslotnoopsfromfrontend", {"dispatchstalls1fenoops"}},
      {"denodispatchperslotbackendstalls", {"dispatchstalls1bestalls"}},
      {"denodispatchperslotsmtcontention", {"dispatchstalls1smtcontention"}}};
  for (const Synonyms& synonyms : all_synonyms) {
    if (std::count(synonyms.second.begin(), synonyms.second.end(), key) > 0) return synonyms.first;
  }
  return key;
}

}  // namespace akin::detail
