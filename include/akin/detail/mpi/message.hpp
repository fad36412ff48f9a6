// Encodes the sums that a rank sends to its parent in the reduction tree.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/formats/json/reader.hpp>
#include <akin/detail/merge/ranks/sum.hpp>
#include <akin/model/features.hpp>

namespace akin::detail {

inline Json values_json(const RankValues& values) {
  return Json::array({values.count, values.buckets, values.lowest, values.highest});
}

inline RankValues read_values(const Json& json) {
  return {json.at(0), json.at(1), json.at(2), json.at(3)};
}

inline Json kernel_sum_json(const KernelSum& kernel) {
  Json features(Json::value_t::object);
  for (const auto& [name, values] : kernel.features) features[name] = values_json(values);
  return Json::array({kernel_json(kernel.total), kernel.first_seen, kernel.ranks,
                      values_json(kernel.seconds), std::move(features)});
}

inline KernelSum read_kernel_sum(const Json& json) {
  KernelSum kernel{
      read_kernel(JsonValue{json.at(0)}), json.at(1), json.at(2), read_values(json.at(3)), {}};
  for (const auto& entry : json.at(4).items())
    kernel.features[entry.key()] = read_values(entry.value());
  return kernel;
}

inline Json rank_sum_json(const RankSum& sum) {
  Json kernels(Json::value_t::array);
  for (const auto& entry : sum.kernels) kernels.push_back(kernel_sum_json(entry.second));
  return Json::array({run_json(sum.run), sum.events, values_json(sum.idle), std::move(kernels)});
}

inline RankSum read_rank_sum(const Json& json) {
  RankSum sum{read_run(JsonValue{json.at(0)}), json.at(1), read_values(json.at(2)), {}};
  for (const Json& entry : json.at(3)) {
    KernelSum kernel = read_kernel_sum(entry);
    const std::string name = kernel.total.name;
    sum.kernels[name] = std::move(kernel);
  }
  return sum;
}

/// The sums of the ranks of a subtree. There is one, unless the ranks differ in labels or events.
struct Subtree {
  std::vector<RankSum> sums;

  void add(RankSum more) {
    const auto same = std::find_if(sums.begin(), sums.end(),
                                   [&](const RankSum& sum) { return sum.can_be_same_job(more); });
    if (same == sums.end()) {
      sums.push_back(std::move(more));
    } else {
      same->add(std::move(more));
    }
  }

  /// Encodes the sums as CBOR, which keeps a name's bytes even if they aren't UTF-8.
  [[nodiscard]] std::string message() const {
    std::string bytes;
    Json::to_cbor(array_json(sums, rank_sum_json), bytes);
    return bytes;
  }

  void add_message(const std::string& bytes) {
    for (const Json& sum : Json::from_cbor(bytes)) add(read_rank_sum(sum));
  }
};

}  // namespace akin::detail
