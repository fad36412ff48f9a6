// The hot spots and parts in the HTML report: their tables, and their lists on a kernel's card.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/detail/page/neighbours.hpp>
#include <akin/detail/show/hotspot_words.hpp>

namespace akin::detail::html {

/// Returns a line of source without its folders, which its tooltip has.
inline Markup line_with_tooltip(const Hotspot& spot) {
  return element("span", brief_source_line(spot),
                 fmt::format(R"( title="{}")", escaped(source_line(spot))));
}

/// Tabulates the first few hot spots of each kernel, and of the time outside them.
inline Table hotspot_table(const KernelIndex& index) {
  Table table{{"kernel", "#share", "function", "line"}};
  const auto add = [&](const Markup& owner, const std::vector<Hotspot>& spots) {
    for (const Hotspot& spot : first_hotspots(spots)) {
      table.add_row({{owner},
                     share_cell(spot.share),
                     {name_of_kernel(spot.function)},
                     {line_with_tooltip(spot)}});
    }
  };
  for (const Kernel* kernel : index.kernels()) add(link_to(index, kernel->name), kernel->hotspots);
  if (const WholeRun& whole = index.whole(); whole.outside)
    add(fmt::format("({})", whole.outside_name), whole.outside->hotspots);
  return table;
}

inline Table part_table(const KernelIndex& index) {
  Table table{{"kernel", "#share", "part", "hottest line", "beside the other parts"}};
  for (const Kernel* kernel : index.kernels()) {
    const PartDescriber describer{kernel->parts};
    for (const Kernel& part : kernel->parts) {
      table.add_row({{link_to(index, kernel->name)},
                     share_cell(share_of_part(part, kernel->seconds)),
                     {name_of_kernel(part.name)},
                     {name_of_kernel(hottest_line(part))},
                     {describer.words(part)}});
    }
  }
  return table;
}

/// Lists a kernel's largest hot spots and parts. A card has little room, so the tables have more.
inline Markup hotspots_and_parts_of(const Kernel& kernel) {
  constexpr std::size_t most = 3;
  Markup spots;
  for (const Hotspot& spot : first_hotspots(kernel.hotspots, most)) {
    const Markup line = spot.file.empty() ? Markup{} : ", " + line_with_tooltip(spot);
    spots = spots +
            element("li", percent_text(spot.share) + " " + name_of_kernel(spot.function) + line);
  }
  Markup parts;
  for (std::size_t i = 0; i < most && i < kernel.parts.size(); ++i) {
    const Kernel& part = kernel.parts[i];
    parts = parts + element("li", percent_text(share_of_part(part, kernel.seconds)) + " " +
                                      name_of_kernel(part.name));
  }
  const auto list = [](const char* title, const Markup& items) {
    return items.html.empty() ? items : element("p", title) + element("ul", items);
  };
  return list("Its hottest lines:", spots) + list("Its largest parts:", parts);
}

}  // namespace akin::detail::html
