// The tree of a Caliper file's regions, among which are calls of MPI, CUDA and HIP.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/metrics.hpp>
#include <akin/detail/support/file_limits.hpp>

namespace akin::detail::caliper {

inline bool is_gpu_api_attribute(std::string_view attribute) {
  return is_one_of(attribute, {"cupti.runtimeAPI", "cupti.driverAPI", "rocm.api"});
}

/// Returns whether CUDA or HIP has functions that are named like this. The prefix alone doesn't
/// tell, since programs give their own regions names such as `cudaSetup` and `cudaStreamTriad`.
inline bool is_named_like_gpu_api(std::string_view name) {
  if (starts_with(name, "__hip") || starts_with(name, "__cuda") || starts_with(name, "hsa_"))
    return true;
  for (const std::string_view prefix : {"cuda", "hip", "cu"}) {
    if (!starts_with(name, prefix)) continue;
    name.remove_prefix(prefix.size());
    const std::initializer_list<std::string_view> families{
        "Bind",          "Configure", "Create",      "Ctx",          "Destroy",
        "Device",        "Driver",    "Event",       "Ext",          "Free",
        "Func",          "Get",       "Graph",       "HccModule",    "Host",
        "InitDevice",    "Ipc",       "Launch",      "Library",      "Malloc",
        "Mem",           "Memcpy",    "Memset",      "Module",       "Occupancy",
        "Peek",          "Pointer",   "Profiler",    "Runtime",      "Set",
        "SetupArgument", "StreamAdd", "StreamBegin", "StreamCreate", "StreamDestroy",
        "StreamEnd",     "StreamGet", "StreamIs",    "StreamQuery",  "StreamSynchronize",
        "StreamWait",    "Thread"};
    const auto is_first_word = [&](std::string_view family) {
      if (!starts_with(name, family)) return false;
      return name == family || name[family.size()] < 'a' || name[family.size()] > 'z';
    };
    return name == "Init" || std::any_of(families.begin(), families.end(), is_first_word);
  }
  return false;
}

struct Region {
  std::string name;
  std::size_t parent = 0;
  std::size_t depth = 0;
  bool is_marked_as_gpu_api = false;
};

class RegionTree {
 public:
  /// The index of the root, which represents everything outside all regions. Every other region has
  /// a higher index than its parent.
  static constexpr std::size_t root = 0;

  [[nodiscard]] const Region& operator[](std::size_t index) const { return regions_[index]; }
  [[nodiscard]] std::size_t size() const { return regions_.size(); }

  /// Returns the index of the region `name` inside `parent`, and creates it if it is new.
  std::size_t child(std::size_t parent, const std::string& name, bool is_gpu_api = false) {
    const auto [place, is_new] = children_.emplace(std::pair{parent, name}, regions_.size());
    if (!is_new) return place->second;
    limits::region_depth.check(regions_[parent].depth + 1);
    limits::regions.check(regions_.size());
    regions_.push_back({name, parent, regions_[parent].depth + 1, is_gpu_api});
    has_marked_gpu_api_ = has_marked_gpu_api_ || is_gpu_api;
    return place->second;
  }

  /// Appends the path of `inner` to that of `outer`, and returns the resulting region. A record has
  /// one path for the process's regions and one for the thread's.
  std::size_t graft(std::size_t outer, std::size_t inner) {
    if (outer == root) return inner;
    std::vector<Region> path;
    for (; inner != root; inner = regions_[inner].parent) path.push_back(regions_[inner]);
    for (auto step = path.rbegin(); step != path.rend(); ++step)
      outer = child(outer, step->name, step->is_marked_as_gpu_api);
    return outer;
  }

  /// Returns whether the region is a call of CUDA or HIP. Not all formats mark such calls, so in a
  /// profile of a GPU without any marks they are known by name.
  [[nodiscard]] bool is_gpu_api(std::size_t index, bool has_gpu_times) const {
    if (has_marked_gpu_api_) return regions_[index].is_marked_as_gpu_api;
    return has_gpu_times && is_named_like_gpu_api(regions_[index].name);
  }

  [[nodiscard]] bool is_within_itself(std::size_t index) const {
    for (std::size_t at = regions_[index].parent; at != root; at = regions_[at].parent) {
      if (regions_[at].name == regions_[index].name) return true;
    }
    return false;
  }

 private:
  std::vector<Region> regions_{Region{}};
  std::map<std::pair<std::size_t, std::string>, std::size_t> children_;
  bool has_marked_gpu_api_ = false;
};

}  // namespace akin::detail::caliper
