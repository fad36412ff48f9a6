// The raw results of the trials of `akin doctor --check`, and the file that keeps them.
#pragma once

#include <map>
#include <regex>
#include <string>
#include <vector>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/formats/json/reader.hpp>
#include <akin/detail/formats/json/writer.hpp>

namespace akin::check {

/// What one trial's process reported.
struct Reading {
  std::string failure;  ///< Why the trial didn't finish, or empty if it did.
  Run run;
  Counts known;  ///< What the trial knows without akin, such as the times of CUDA's events.
};

/// The readings by the name of their trial. That of `doctor_trial` holds only what `doctor` says of
/// each back end.
using Readings = std::map<std::string, Reading>;

inline constexpr const char* doctor_trial = "doctor";

inline BackendStatus status_in(const Reading& reading, const std::string& backend) {
  for (const BackendStatus& status : reading.run.origin.backends) {
    if (status.name == backend) return status;
  }
  return {backend, false, "this program has no such back end"};
}

inline detail::Json json_of(const Reading& reading) {
  return {{"failure", reading.failure},
          {"known", reading.known},
          {"profile", detail::Json::parse(detail::profile_json_text({reading.run}))}};
}

/// Features are derived again from the counts, so a saved reading tests the current formulas.
inline Reading reading_of(const detail::Json& json) {
  Reading reading{json.at("failure"), detail::parse_json_profile(json.at("profile").dump()).front(),
                  json.at("known").get<Counts>()};
  detail::derive_features(reading.run);
  return reading;
}

/// Removes the folders from the paths in an error's text. Readings are meant to be shared, and only
/// such a path could name a user or a machine.
inline std::string without_folders(const std::string& text) {
  static const std::regex folders{R"((^|[ ('"])/(?!proc/|sys/)[^ :]*/)"};
  return std::regex_replace(text, folders, "$1");
}

inline std::string text_of(Readings readings) {
  detail::Json json{{"format", "akin-check"}, {"version", 1}};
  for (auto& [trial, reading] : readings) {
    reading.failure = without_folders(reading.failure);
    for (BackendStatus& status : reading.run.origin.backends) {
      status.reason = without_folders(status.reason);
    }
    json["readings"][trial] = json_of(reading);
  }
  return json.dump(-1, ' ', false, detail::Json::error_handler_t::replace) + '\n';
}

inline Readings parse_readings(const std::string& text) {
  const detail::Json json = detail::Json::parse(text);
  Readings readings;
  for (const auto& entry : json.at("readings").items()) {
    readings[entry.key()] = reading_of(entry.value());
  }
  return readings;
}

}  // namespace akin::check
