// Saves and loads profiles in akin's own file format, which is JSON.
#pragma once

#include <string>

#include <akin/io/json_profile.hpp>
#include <akin/model/profile.hpp>

#include <akin/detail/formats/json/reader.hpp>
#include <akin/detail/formats/json/writer.hpp>
#include <akin/detail/support/read_file.hpp>
#include <akin/detail/support/write_file.hpp>

namespace akin {

AKIN_API void save(const Profile& profile, const std::string& path) {
  const std::string text = detail::profile_json_text(profile.runs());
  try {
    detail::check_size(text.size());
    detail::check_json_limits(text);
  } catch (const Error& error) {  // such a file would replace one that can be read
    detail::fail("can't write '{}': {}", path, error.what());
  }
  detail::write_file(path, text);
}

AKIN_API Profile load(const std::string& path) {
  return Profile{detail::parse_file(path, [](const std::string& text) {
    if (detail::looks_like_caliper(text)) {
      throw Error{"it is a Caliper file; read it with akin::load_any from <akin/io/load_any.hpp>"};
    }
    if (!detail::looks_like_json(text)) {
      detail::fail("it is not an akin profile: {}", detail::beginning_of(text));
    }
    return detail::parse_json_profile(text);
  })};
}

}  // namespace akin
