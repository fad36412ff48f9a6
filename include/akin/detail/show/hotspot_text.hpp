// Hot spots and parts as tables of text.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/profile/parts.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/detail/show/hotspot_words.hpp>

namespace akin::detail {

/// `whose` completes the title, as in "hot spots of 'solve'". The text is empty without hot spots.
inline std::string hotspot_table(const std::string& whose, const std::vector<Hotspot>& spots) {
  if (spots.empty()) return {};
  Table table = table_of({}, {"share"});
  for (const char* heading : {"function", "line"}) table.add_column(heading, Align::left);
  for (const Hotspot& spot : spots)
    table.add_row({percent_text(spot.share), spot.function, source_line(spot)});
  table.drop_empty_columns(2);
  return fmt::format("hot spots {}:\n{}", printable(whose), table.text());
}

/// `seconds` is the time of the kernel that has the parts. The text is empty without parts.
inline std::string part_table(const std::string& whose, const std::vector<Kernel>& parts,
                              double seconds) {
  if (parts.empty()) return {};
  const PartDescriber describer{parts};
  Table table = table_of({}, {"share"});
  for (const char* heading : {"part", "hottest line", "beside the other parts"})
    table.add_column(heading, Align::left);
  for (const Kernel& part : parts) {
    table.add_row({percent_text(share_of_part(part, seconds)), part.name, hottest_line(part),
                   describer.words(part)});
  }
  table.drop_empty_columns(2);
  return fmt::format("parts {}:\n{}", printable(whose), table.text());
}

}  // namespace akin::detail
